// The charts of a trend: pointing, or the arrow keys, give a build's name and figure.
"use strict";

/** @typedef {[name: string, time: string, x: number]} Build */

const HISTORY_UNITS_ACROSS = 4000;

/**
 * @param {HTMLElement} figure
 * @param {Build[]} builds
 */
function addHistory(figure, builds) {
  const picture = /** @type {SVGSVGElement} */ (figure.firstElementChild);
  const pointer = svg("line", { class: "pointer", y1: 16, y2: picture.height.baseVal.value - 20 });
  let current = builds.length - 1;

  /** @param {number} place */
  const show = (place) => {
    current = Math.max(0, Math.min(builds.length - 1, place));
    const [name, time, x] = builds[current];
    const value = (figure.dataset.values ?? "").split(" ")[current];
    const amount = value ? value.replace("*", "") + figure.dataset.unit : "not measured";
    const remark = value.startsWith("*") ? ", a stray that the fit ignores" : "";
    const percent = `${(100 * x) / HISTORY_UNITS_ACROSS}%`;
    const box = picture.getBoundingClientRect();
    const left = box.left + (box.width * x) / HISTORY_UNITS_ACROSS;
    const content = [
      html("b", {}, name),
      html("div", {}, amount + remark),
      html("small", {}, time),
    ];
    showTooltip(figure, { left, right: left, top: box.top }, content, () => pointer.remove());
    picture.append(fill(pointer, { x1: percent, x2: percent }, []));
  };
  /** @param {PointerEvent} event */
  const follow = (event) => {
    const box = picture.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * HISTORY_UNITS_ACROSS;
    const distances = builds.map((build) => Math.abs(build[2] - x));
    show(distances.reduce((best, distance, i) => (distance < distances[best] ? i : best), 0));
  };

  figure.tabIndex = 0;
  figure.addEventListener("pointermove", follow);
  figure.addEventListener("pointerdown", follow);
  watchTooltipTarget(figure, () => show(current));
  figure.addEventListener("keydown", (event) => {
    /** @type {Record<string, number>} */
    const moves = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: Infinity };
    if (!(event.key in moves)) return;
    event.preventDefault();
    show(moves[event.key]);
  });
}

function addHistories() {
  const axes = JSON.parse(document.getElementById("history-axes")?.textContent ?? "[]");
  for (const figure of findAll(".history[data-axis]"))
    addHistory(figure, axes[Number(figure.dataset.axis)]);
}
