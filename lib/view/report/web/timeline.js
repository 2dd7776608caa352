// Adds to the timelines that the page already shows: hover for values, and drag to zoom.
"use strict";

const TIMELINE_TICKS = 12;
const TIMELINE_LEAST_DRAG = 4;
const TIMELINE_MOST_ZOOM = 1000;

/**
 * A stretch of a timeline's axis, in ms.
 * @typedef {{ start: number, length: number }} Stretch
 */

/**
 * In seconds, with the decimals that tell apart a thousandth of a stretch of that length.
 * @param {number} ms
 * @param {number} length
 */
function timelineSeconds(ms, length) {
  const decimals = Math.min(6, Math.max(0, Math.ceil(6 - Math.log10(length))));
  return String(Number((ms / 1000).toFixed(decimals)));
}

/**
 * As timeline_canvas.c chooses them, but in seconds, which is what --range takes.
 * @param {Stretch} shown
 * @param {boolean} hasLabels
 */
function timelineTicks({ start, length }, hasLabels) {
  const least = length / TIMELINE_TICKS;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((digit) => digit * power >= least) ?? 10);
  const ticks = [];
  for (let i = Math.ceil(start / step); i * step <= start + length; i++) {
    const percent = ((i * step - start) / length) * 100;
    const x = `${percent}%`;
    ticks.push(svg("line", { x1: x, x2: x, y2: "100%", stroke: "currentColor", opacity: 0.14 }));
    if (!hasLabels || percent > 95) continue;
    const look = { class: i % 2 || percent > 87 ? "wide" : "", x, dx: 4, y: 14, opacity: 0.75 };
    ticks.push(svg("text", look, `${timelineSeconds(i * step, length)} s`));
  }
  return ticks;
}

/**
 * The machine's figure in one column of a plot, and then its layers' as the legend has them.
 * @param {HTMLElement} plot
 * @param {number} column
 */
function timelineRows(plot, column) {
  const [machine, ...layers] = findAll("path", plot);
  return [machine, ...layers.reverse()].flatMap((path) => {
    const text = path.dataset.values?.split(",")[column];
    if (path !== machine && !Number(text)) return [];
    const swatch = html("i");
    if (path !== machine) swatch.style.backgroundColor = path.getAttribute("fill") ?? "";
    const figure = text ? Number(text).toLocaleString("en", { maximumSignificantDigits: 9 }) : "";
    const value = html("b", {}, figure ? `${figure} ${plot.dataset.unit}` : "not known");
    return [html("p", {}, swatch, html("span", {}, path.dataset.name ?? "All"), value)];
  });
}

/** @param {HTMLElement} figure */
function timelineEnable(figure) {
  const whole = { start: Number(figure.dataset.startMs), length: Number(figure.dataset.lengthMs) };
  const wholeTicks = findAll(".ticks", figure).map((group) => ({
    group,
    nodes: [...group.children],
  }));
  const [axis] = findAll(".timeline-axis", figure);
  const tools = html("p", { class: "timeline-tools", "aria-live": "polite" });
  const cursor = html("div", { class: "timeline-cursor", hidden: "" });
  const tip = html("div", { class: "tooltip timeline-tip", role: "tooltip", hidden: "" });
  let shown = whole;
  /** @type {number | null} */
  let dragFrom = null;

  /** @param {number} x in the window */
  const timeAt = (x) => {
    const { left, width } = axis.getBoundingClientRect();
    return shown.start + Math.min(Math.max((x - left) / width, 0), 1) * shown.length;
  };

  /** @param {Stretch} stretch */
  const show = (stretch) => {
    shown = stretch;
    for (const time of findAll(".time", figure)) {
      time.setAttribute("x", `${((whole.start - shown.start) / shown.length) * 100}%`);
      time.setAttribute("width", `${(whole.length / shown.length) * 100}%`);
    }
    for (const { group, nodes } of wholeTicks) {
      const hasLabels = Boolean(group.closest(".timeline-axis"));
      group.replaceChildren(...(shown === whole ? nodes : timelineTicks(shown, hasLabels)));
    }
    if (shown === whole) return tools.replaceChildren("Hover for values, and drag to zoom.");
    const [from, to] = [shown.start, shown.start + shown.length].map(
      (ms) => `${figure.dataset.prefix}${timelineSeconds(ms, shown.length)}`,
    );
    const reset = button("Show all", () => show(whole));
    tools.replaceChildren(
      "For only this time, add",
      html("code", {}, `--range ${from} ${to}`),
      reset,
    );
  };

  /**
   * @param {number} from
   * @param {number} to
   */
  const placeCursor = (from, to) => {
    const box = axis.getBoundingClientRect();
    const [left, right] = [Math.min(from, to), Math.max(from, to)].map((x) =>
      Math.min(Math.max(x, box.left), box.right),
    );
    cursor.style.left = `${left - figure.getBoundingClientRect().left - figure.clientLeft}px`;
    cursor.style.width = `${right - left}px`;
    cursor.hidden = false;
  };

  /**
   * @param {HTMLElement} strip
   * @param {PointerEvent} event
   */
  const placeTip = (strip, { clientX, clientY }) => {
    const [plot] = findAll(".plot", strip);
    const columnMs = Number(plot?.dataset.columnMs);
    const columns = Number(plot?.getAttribute("viewBox")?.split(" ")[2]);
    const place = (timeAt(clientX) - whole.start) / columnMs;
    tip.hidden = !(place < columns) || dragFrom !== null;
    if (tip.hidden) return;
    const column = Math.floor(place);
    const [from, to] = [column, Math.min(column + 1, columns)].map((edge) =>
      timelineSeconds(whole.start + edge * columnMs, columnMs * 100),
    );
    const heading = html("b", {}, `${strip.ariaLabel}, ${from} to ${to} s`);
    tip.replaceChildren(heading, ...timelineRows(plot, column));
    const { offsetWidth: width, offsetHeight: height } = tip;
    const left = clientX + width + 24 < innerWidth ? clientX + 14 : clientX - width - 14;
    tip.style.left = `${Math.max(8, left)}px`;
    tip.style.top = `${Math.max(8, Math.min(clientY + 14, innerHeight - height - 8))}px`;
  };

  const leave = () => {
    dragFrom = null;
    cursor.hidden = tip.hidden = true;
  };

  for (const strip of findAll(".timeline-strip", figure)) {
    strip.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      dragFrom = event.clientX;
      strip.setPointerCapture(event.pointerId);
    });
    strip.addEventListener("pointermove", (event) => {
      placeCursor(dragFrom ?? event.clientX, event.clientX);
      placeTip(strip, event);
    });
    strip.addEventListener("pointerup", (event) => {
      const from = dragFrom ?? event.clientX;
      const [start, end] = [timeAt(from), timeAt(event.clientX)].sort((a, b) => a - b);
      leave();
      if (Math.abs(event.clientX - from) < TIMELINE_LEAST_DRAG) placeTip(strip, event);
      else if (end - start >= whole.length / TIMELINE_MOST_ZOOM) {
        show({ start, length: end - start });
      }
    });
    strip.addEventListener("pointercancel", leave);
    strip.addEventListener("pointerleave", (event) => {
      // A finger leaves as it lifts, and its tap should still show the values.
      if (event.pointerType !== "touch") leave();
    });
    strip.addEventListener("dblclick", () => show(whole));
  }
  addEventListener("scroll", () => (tip.hidden = true), { passive: true });
  figure.prepend(tools);
  figure.append(cursor);
  document.body.append(tip);
  show(whole);
}

for (const figure of findAll(".timeline")) timelineEnable(figure);
