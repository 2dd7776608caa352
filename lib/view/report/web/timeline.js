// Adds to the timelines that the page already shows: values and zoom, by pointer or keyboard.
"use strict";

const TIMELINE_TICKS = 12;
const TIMELINE_LEAST_DRAG = 4;
const TIMELINE_MOST_ZOOM = 1000;
/** How many presses of an arrow key cross what is shown. */
const TIMELINE_KEY_STEPS = 50;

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
  let shown = whole;
  /** @type {number | null} */
  let dragFrom = null;
  let keyTime = whole.start;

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
    if (shown === whole)
      return tools.replaceChildren("Hover for values, and drag to zoom. Keys: arrows, + and -.");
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

  const hideCursor = () => (cursor.hidden = dragFrom === null);

  /**
   * @param {HTMLElement} strip
   * @param {number} x in the window
   * @param {number} y
   */
  const pointAt = (strip, x, y) => {
    const [plot] = findAll(".plot", strip);
    const columnMs = Number(plot?.dataset.columnMs);
    const columns = Number(plot?.getAttribute("viewBox")?.split(" ")[2]);
    const place = (timeAt(x) - whole.start) / columnMs;
    if (place < columns && dragFrom === null) {
      const column = Math.floor(place);
      const [from, to] = [column, Math.min(column + 1, columns)].map((edge) =>
        timelineSeconds(whole.start + edge * columnMs, columnMs * 100),
      );
      const heading = html("b", {}, `${strip.ariaLabel}, ${from} to ${to} s`);
      const near = { left: x - 6, right: x + 6, top: y + 14 };
      showTooltip(strip, near, [heading, ...timelineRows(plot, column)], hideCursor);
    } else {
      hideTooltip();
    }
    placeCursor(dragFrom ?? x, x);
  };

  /** @param {HTMLElement} strip */
  const pointAtKeyTime = (strip) => {
    const { left, width, top } = strip.getBoundingClientRect();
    const share = Math.min(Math.max((keyTime - shown.start) / shown.length, 0), 0.999);
    keyTime = shown.start + share * shown.length;
    pointAt(strip, left + share * width, top);
  };

  /**
   * Around the keyboard's place.
   * @param {number} factor
   */
  const zoom = (factor) => {
    const length = Math.max(shown.length / factor, whole.length / TIMELINE_MOST_ZOOM);
    const start = Math.min(keyTime - length / 2, whole.start + whole.length - length);
    show(length < whole.length ? { start: Math.max(start, whole.start), length } : whole);
  };

  // The strips that have values take one tab stop.
  const plotted = findAll(".timeline-strip:has(.plot)", figure);
  plotted.forEach((strip, i) => {
    strip.tabIndex = i ? -1 : 0;
    watchTooltipTarget(strip, () => pointAtKeyTime(strip));
    strip.addEventListener("focus", () => {
      for (const other of plotted) other.tabIndex = other === strip ? 0 : -1;
    });
    strip.addEventListener("keydown", (event) => {
      const step = shown.length / TIMELINE_KEY_STEPS;
      /** @type {Record<string, () => void>} */
      const actions = {
        ArrowLeft: () => (keyTime -= step),
        ArrowRight: () => (keyTime += step),
        Home: () => (keyTime = -Infinity),
        End: () => (keyTime = Infinity),
        ArrowUp: () => plotted[i - 1]?.focus(),
        ArrowDown: () => plotted[i + 1]?.focus(),
        "+": () => zoom(2),
        "-": () => zoom(0.5),
      };
      if (!(event.key in actions) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      actions[event.key]();
      if (document.activeElement === strip) pointAtKeyTime(strip);
    });
  });

  const leave = () => {
    dragFrom = null;
    cursor.hidden = true;
  };

  for (const strip of findAll(".timeline-strip", figure)) {
    strip.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      dragFrom = event.clientX;
      strip.setPointerCapture(event.pointerId);
    });
    strip.addEventListener("pointermove", (event) => pointAt(strip, event.clientX, event.clientY));
    strip.addEventListener("pointerup", ({ clientX, clientY }) => {
      const from = dragFrom ?? clientX;
      const [start, end] = [timeAt(from), timeAt(clientX)].sort((a, b) => a - b);
      leave();
      if (Math.abs(clientX - from) < TIMELINE_LEAST_DRAG) pointAt(strip, clientX, clientY);
      else if (end - start >= whole.length / TIMELINE_MOST_ZOOM) {
        show({ start, length: end - start });
      }
    });
    strip.addEventListener("pointercancel", leave);
    strip.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && leave());
    strip.addEventListener("dblclick", () => show(whole));
  }
  figure.prepend(tools);
  figure.append(cursor);
  show(whole);
}

for (const figure of findAll(".timeline")) timelineEnable(figure);
