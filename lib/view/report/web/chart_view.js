// A chart on a page: its controls, its tooltip, and saving it as an image.
"use strict";

const AXIS_ALLOWANCE = 110;
const LEAST_TOP = 5;
const LARGEST_CANVAS = 16000;
/** With more, the runs' values would push a tooltip's last rows out of the window. */
const MOST_POINTS_WITH_RUNS = 16;
/**
 * A chart on A4 is about 500 pt wide, so text of this size in a drawing of this width has 7.2 pt.
 * It is a little flatter than the style says, so that two fit on a page.
 */
const PAPER = { width: 835, leastFont: 12, flattening: 0.8 };

/**
 * @param {Pick<Point, "cell" | "measured">} point
 * @param {string} unit
 */
function pointText({ cell, measured }, unit) {
  if (cell) return formatAmount(cell.value, unit);
  return measured ? "not seen" : "not measured";
}

/**
 * The scenario's or the layer's mark, as the legend has it.
 * @param {Plot} plot
 * @param {Look} look
 */
function tooltipSwatch({ pen, sidecar }, look) {
  const mark = pen.group({}, () => pen.swatch(look, isBarChart(sidecar), 0, 0));
  return svg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": "true" }, mark);
}

/**
 * @param {Plot} plot
 * @param {Column} column
 */
function columnTooltip(plot, { name, points, total }) {
  /** @type {(swatch: Node, point: Pick<Point, "name" | "cell" | "measured">) => HTMLElement} */
  const rowOf = (swatch, point) => {
    const { runs = [], values = [] } = point.cell ?? {};
    const each = values.map((value, i) => `${runs[i]}:\u00a0${formatFigure(value)}`);
    const row = html("p", {}, swatch, html("span", {}, point.name));
    row.append(html("b", {}, pointText(point, plot.sidecar.unit)));
    if (each.length > 1 && points.length <= MOST_POINTS_WITH_RUNS)
      row.append(html("small", {}, each.join(" \u00b7 ")));
    return row;
  };
  const rows = points.map((point) => rowOf(tooltipSwatch(plot, point), point));
  if (total) rows.reverse().push(rowOf(html("i"), { name: "Total", cell: total, measured: true }));
  return [html("b", {}, name), ...rows];
}

/**
 * Lays a target over each column. They take one tab stop, and the arrow keys move among them.
 * @param {Plot} plot
 */
function addColumnTargets(plot) {
  const { pen, box, slot, columns } = plot;
  const { unit } = plot.sidecar;
  const targets = columns.map((column, c) => {
    const figures = column.points.map((point) => `${point.name} ${pointText(point, unit)}`);
    return pen.add("rect", {
      class: "column",
      x: box.left + c * slot,
      y: box.top,
      width: slot,
      height: box.bottom - box.top,
      fill: "transparent",
      role: "img",
      tabindex: c ? -1 : 0,
      "aria-label": `${column.name}: ${figures.join(", ")}`,
    });
  });
  targets.forEach((target, c) => {
    const show = () => {
      if (tooltipOwner?.element === target) return;
      showTooltip(target, target.getBoundingClientRect(), columnTooltip(plot, columns[c]));
    };
    watchTooltipTarget(target, show);
    target.addEventListener("pointermove", show);
    target.addEventListener("pointerdown", show);
    target.addEventListener("focus", () => {
      for (const other of targets) other.tabIndex = other === target ? 0 : -1;
    });
    target.addEventListener("keydown", (event) => {
      /** @type {Record<string, number>} */
      const moves = { ArrowLeft: c - 1, ArrowRight: c + 1, Home: 0, End: targets.length - 1 };
      const next = targets[moves[/** @type {KeyboardEvent} */ (event).key]];
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  });
}

/** @param {SVGSVGElement} image */
function svgBlob(image) {
  return new Blob([new XMLSerializer().serializeToString(image)], { type: "image/svg+xml" });
}

/**
 * @param {SVGSVGElement} image
 * @param {number} scale
 * @returns {Promise<Blob | null>}
 */
async function pngBlob(image, scale) {
  const picture = html("img", { src: URL.createObjectURL(svgBlob(image)) });
  await picture.decode();
  const factor = Math.min(scale, LARGEST_CANVAS / Math.max(picture.width, picture.height));
  const canvas = html("canvas");
  canvas.width = picture.width * factor;
  canvas.height = picture.height * factor;
  canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(picture.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

class ChartView {
  /**
   * @param {Sidecar} sidecar
   * @param {boolean} fitted To the page's width and theme, rather than as its style says.
   */
  constructor(sidecar, fitted) {
    this.sidecar = sidecar;
    this.fitted = fitted;
    /** @type {(() => void) | undefined} Called when the reader's choice is in the sidecar. */
    this.onChange = undefined;
    /** @type {View | null} */
    this.shown = null;
    this.lastRank = greatest(sidecar.entities.map((entity) => entity.rank));
    this.topInput = html("input", { type: "range", min: 1, max: this.lastRank });
    this.topOutput = html("output");
    this.logInput = html("input", { type: "checkbox", checked: sidecar.log && "" });
    this.saves = [
      button("Save SVG", () => this.save("svg")),
      button("Save PNG", () => this.save("png")),
    ];
    this.status = html("span", { class: "unseen", role: "status" });
    this.stage = html("div", { class: "chart-stage" });
    this.element = html("div", { class: "chart" }, this.makeTools(), this.stage, this.status);
    this.stage.addEventListener("click", (event) => this.onLegend(event));
    this.stage.addEventListener("keydown", (event) => {
      if (event.key === " " || event.key === "Enter") this.onLegend(event);
    });
  }

  makeTools() {
    const tools = html("div", { class: "chart-tools" });
    if (hasEntityAxis(this.sidecar) && this.lastRank > 1)
      tools.append(html("label", {}, "Top", this.topInput, this.topOutput));
    if (this.sidecar.kind !== "stacked")
      tools.append(html("label", {}, this.logInput, "Log scale"));
    tools.append(html("span", { class: "chart-save" }, ...this.saves));
    this.topInput.addEventListener("input", () => {
      // Without a top, a fitted chart shows as many entities as fit, and any other shows all.
      const top = this.topInput.valueAsNumber;
      this.sidecar.top = this.fitted || top < this.lastRank ? top : null;
      this.changed();
    });
    this.logInput.addEventListener("change", () => {
      this.sidecar.log = this.logInput.checked;
      this.changed();
    });
    return tools;
  }

  changed() {
    this.draw();
    this.onChange?.();
  }

  /** @param {Event} event */
  onLegend(event) {
    const item = event.target instanceof Element ? event.target.closest(".legend-item") : null;
    const name = item?.getAttribute("data-scenario");
    if (typeof name !== "string") return;
    event.preventDefault();
    for (const scenario of this.sidecar.scenarios)
      if (scenario.name === name) scenario.hidden = !scenario.hidden;
    this.changed();
    if (event.type === "keydown")
      findAll(".legend-item", this.stage)
        .find((next) => next.dataset.scenario === name)
        ?.focus();
  }

  /**
   * @param {number} width
   * @param {View["medium"]} medium
   * @returns {View}
   */
  view(width, medium) {
    const { sidecar } = this;
    const off = new Set(sidecar.scenarios.filter(({ hidden }) => hidden).map(({ name }) => name));
    const slot = leastSlot(sidecar, sidecar.scenarios.length - off.size);
    const fitting = Math.max(LEAST_TOP, Math.floor((width - AXIS_ALLOWANCE) / slot));
    const follows = this.fitted && medium === "screen";
    const top = hasEntityAxis(sidecar) ? (sidecar.top ?? (follows ? fitting : Infinity)) : Infinity;
    const dark = follows && pageIsDark();
    const log = sidecar.log && sidecar.kind !== "stacked";
    return { width, medium, dark, top, log, off, hosts: true };
  }

  draw() {
    const width = this.fitted ? this.stage.clientWidth : this.sidecar.style.chart_width;
    if (!width) return;
    this.shown = this.view(width, "screen");
    const { image, plot } = drawChart(this.sidecar, this.shown);
    if (plot) addColumnTargets(plot);
    image.setAttribute("role", "group");
    this.topInput.value = this.topOutput.value = String(Math.min(this.shown.top, this.lastRank));
    for (const save of this.saves) save.disabled = !plot;
    this.status.textContent = plot ? "" : "Nothing is shown.";
    this.stage.replaceChildren(image);
    hideTooltip();
  }

  /**
   * A chart that is too wide for paper is cut into parts with one scale, rather than shrunk.
   * @param {boolean} hosts Whether it needs its own svchost table.
   */
  drawForPaper(hosts) {
    const style = { ...this.sidecar.style };
    style.chart_height *= PAPER.flattening;
    for (const key of Object.keys(style).filter((key) => /(title|label|font)_size$/.test(key)))
      style[key] = Math.max(style[key], PAPER.leastFont);
    const sidecar = { ...this.sidecar, style };
    const view = { ...this.view(PAPER.width, "paper"), hosts };
    const count = chartColumns(makeChart(sidecar, view)).length;
    for (let parts = 1; ; parts++) {
      const each = Math.ceil(count / parts);
      const images = Array.from({ length: each ? Math.ceil(count / each) : 1 }, (_, i) => {
        const isLast = (i + 1) * each >= count;
        /** @type {View} */
        const part = { ...view, hosts: hosts && isLast, columns: [i * each, (i + 1) * each] };
        return drawChart(sidecar, part).image;
      });
      const fits = images.every((image) => image.width.baseVal.value <= PAPER.width);
      if (fits || each <= LEAST_TOP) return this.stage.replaceChildren(...images);
    }
  }

  /** What the screen shows, at the style's own width. */
  still() {
    const width = this.sidecar.style.chart_width;
    const shown = this.shown ?? this.view(width, "file");
    return drawChart(this.sidecar, { ...shown, width, medium: "file" }).image;
  }

  /** @param {"svg" | "png"} format */
  async save(format) {
    const { trace_type, metric, style } = this.sidecar;
    const image = this.still();
    const blob = format === "svg" ? svgBlob(image) : await pngBlob(image, style.export_scale);
    if (blob) download(`${trace_type}-${metric}.${format}`, blob);
  }
}
