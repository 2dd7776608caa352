// The page's one tooltip. It goes away as soon as what it describes has moved.
"use strict";

const TOOLTIP_GAP = 8;

const tooltip = html("div", { class: "tooltip", role: "tooltip", hidden: "" });
/** @type {{element: Element, box: DOMRect, onHide?: () => void} | null} */
let tooltipOwner = null;

function hideTooltip() {
  tooltip.hidden = true;
  tooltipOwner?.onHide?.();
  tooltipOwner = null;
}

/**
 * @param {Element} element What it describes.
 * @param {{left: number, right: number, top: number}} near It goes on the side that has room.
 * @param {Node[]} content
 * @param {() => void} [onHide] Removes what the caller draws along with it.
 */
function showTooltip(element, near, content, onHide) {
  if (tooltipOwner?.element !== element) hideTooltip();
  tooltipOwner = { element, box: element.getBoundingClientRect(), onHide };
  tooltip.replaceChildren(...content);
  tooltip.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsRight = near.right + width + 2 * TOOLTIP_GAP < innerWidth;
  const left = fitsRight ? near.right + TOOLTIP_GAP : near.left - width - TOOLTIP_GAP;
  const top = Math.min(near.top, innerHeight - height - TOOLTIP_GAP);
  tooltip.style.left = `${Math.max(TOOLTIP_GAP, left)}px`;
  tooltip.style.top = `${Math.max(TOOLTIP_GAP, top)}px`;
}

/**
 * Calls show() when the keyboard reaches the element, and hides the tooltip when it is left.
 * @param {HTMLElement | SVGElement} element
 * @param {() => void} show
 */
function watchTooltipTarget(element, show) {
  const hide = () => tooltipOwner?.element === element && hideTooltip();
  element.addEventListener("focus", () => {
    if (!element.matches(":focus-visible")) return;
    // The browser would scroll to it a moment later, which would hide the tooltip again.
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
    show();
  });
  element.addEventListener("blur", hide);
  // A finger leaves as it lifts, and its tap should still show the values.
  element.addEventListener("pointerleave", (event) => {
    if (/** @type {PointerEvent} */ (event).pointerType !== "touch") hide();
  });
}

function hideTooltipIfMoved() {
  if (!tooltipOwner) return;
  const { x, y } = tooltipOwner.element.getBoundingClientRect();
  if (x !== tooltipOwner.box.x || y !== tooltipOwner.box.y) hideTooltip();
}

document.body.append(tooltip);
// Capturing also hears a chart that scrolls sideways inside its frame.
addEventListener("scroll", hideTooltipIfMoved, { capture: true, passive: true });
addEventListener("resize", hideTooltipIfMoved);
addEventListener("pointerdown", hideTooltip, { capture: true });
addEventListener("beforeprint", hideTooltip);
addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
