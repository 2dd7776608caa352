// The text around a flame graph's frames, as HTML, which wraps at any width. It is made here, so
// that a viewer without scripts shows no dead controls.
"use strict";

const graph = document.documentElement;
const frameArea = /** @type {Element} */ (document.querySelector("#frames"));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function addHtml(parent, tag, properties) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  const typed = /** @type {HTMLElementTagNameMap[Tag]} */ (element);
  return parent.appendChild(Object.assign(typed, properties));
}

/** As wide as the frames, and as high as its content. */
function makeHolder() {
  const holder = document.createElementNS("http://www.w3.org/2000/svg", "foreignObject");
  holder.setAttribute("x", "1%");
  holder.setAttribute("width", "98%");
  return holder;
}

/**
 * Moves the frames below the head, and tells a report that shows the graph how high it is.
 * @param {Element} holder
 * @param {HTMLElement} head
 */
function followHeight(holder, head) {
  const below = Number(graph.getAttribute("height")) - Number(frameArea.getAttribute("y"));
  const follow = () => {
    const height = head.offsetHeight + below;
    holder.setAttribute("height", `${head.offsetHeight}`);
    frameArea.setAttribute("y", `${head.offsetHeight}`);
    graph.setAttribute("height", `${height}`);
    parent.postMessage({ height }, "*");
  };
  new ResizeObserver(follow).observe(head);
  follow();
}

/** Replaces the drawn heading and legend, and gives the controls. */
function addHead() {
  const drawn = /** @type {Element} */ (document.querySelector("#head"));
  const [heading, subtitle] = Array.from(drawn.children, (text) => text.textContent ?? "");
  const holder = makeHolder();
  const head = addHtml(holder, "div", { id: "head" });
  document.title = heading;
  addHtml(head, "div", { className: "heading", textContent: heading });
  addHtml(head, "div", { className: "quiet", textContent: subtitle });
  const legend = addHtml(head, "div", { className: "row quiet" });
  for (const key of drawn.querySelectorAll(".key")) {
    const textContent = key.nextElementSibling?.textContent ?? "";
    const item = addHtml(legend, "span", { className: "key", textContent });
    item.style.borderColor = key.getAttribute("fill") ?? "";
  }
  const bar = addHtml(head, "div", { className: "row" });
  const controls = {
    field: addHtml(bar, "input", {
      id: "search",
      type: "search",
      placeholder: "Search",
      ariaLabel: "Search the frames",
    }),
    reset: addHtml(bar, "button", { id: "reset", textContent: "Reset zoom" }),
    matched: addHtml(bar, "output", { id: "matched" }),
    details: addHtml(head, "div", { id: "details", className: "quiet" }),
  };
  drawn.replaceWith(holder);
  followHeight(holder, head);
  return controls;
}

/**
 * A note just above a frame, where it hides only callers. The head can be far out of view.
 * @returns {(text: string, top: number) => void} shows it, or hides it if the text is empty
 */
function addTip() {
  const holder = makeHolder();
  const tip = addHtml(holder, "div", { id: "tip", ariaHidden: "true" });
  holder.classList.add("over");
  frameArea.after(holder);
  return (text, top) => {
    tip.textContent = text;
    const y = Number(frameArea.getAttribute("y")) + top - tip.offsetHeight - 2;
    holder.setAttribute("y", `${Math.max(0, y)}`);
    holder.setAttribute("height", `${tip.offsetHeight}`);
  };
}
