// What a sidecar puts along the x axis, and how each kind of chart draws it.
"use strict";

const LARGE_MARKER = 1.75;
const WIDEST_BAR = 110;
/** So that zero does not look like a gap. */
const ZERO_BAR = 1.5;

/** @param {Sidecar} sidecar */
function hasEntityAxis(sidecar) {
  return ["ranked", "balls_only", "grouped"].includes(sidecar.kind);
}

/** @param {Sidecar} sidecar */
function isBarChart(sidecar) {
  return ["grouped", "merged", "stacked"].includes(sidecar.kind);
}

/**
 * What one drawing is made from. Its scenarios and entities are those that the view shows.
 * @param {Sidecar} sidecar
 * @param {View} view
 */
function makeChart(sidecar, view) {
  const listed = sidecar.kind === "merged" || sidecar.kind === "aggregate" ? [] : sidecar.entities;
  const entities = listed.filter((entity) => !entity.hidden && entity.rank <= view.top);
  const scenarios = sidecar.scenarios.filter((scenario) => !view.off.has(scenario.name));
  const pen = new Pen(sidecar.style, view.dark);
  // Switching one off changes no other's look.
  const looks = pen.looksOf(sidecar.kind === "stacked" ? listed : sidecar.scenarios);
  const lookOf = (/** @type {Scenario | Entity} */ item) => /** @type {Look} */ (looks.get(item));
  return { sidecar, view, scenarios, entities, pen, lookOf };
}

/** @typedef {ReturnType<typeof makeChart>} Chart */

/** @param {Scenario} scenario */
function scenarioLabel(scenario) {
  return scenario.short + (scenario.measured ? "" : " (not measured)");
}

/** @param {Entity} entity */
function entityLabel(entity) {
  return entity.short + (entity.recorder ? " \u2020" : "");
}

/**
 * @param {Chart} chart
 * @returns {Column[]}
 */
function chartColumns({ sidecar, scenarios, entities, lookOf }) {
  /** @type {(entity: Entity, scenario: Scenario) => Cell | null} */
  const cellOf = (entity, scenario) => entity.cells[sidecar.scenarios.indexOf(scenario)];
  /** @type {(scenario: Scenario, cell: Cell | null) => Point} */
  const pointOf = (scenario, cell) => {
    const { label: name, measured } = scenario;
    return { name, ...lookOf(scenario), measured, cell };
  };

  if (hasEntityAxis(sidecar))
    return entities.map((entity) => ({
      name: entity.name,
      label: entityLabel(entity),
      points: scenarios.map((scenario) => pointOf(scenario, cellOf(entity, scenario))),
    }));
  return scenarios.map((scenario) => {
    const column = { name: scenario.label, label: scenarioLabel(scenario) };
    if (sidecar.kind !== "stacked")
      return { ...column, points: [{ ...pointOf(scenario, scenario.total), name: sidecar.title }] };
    const points = entities.map((entity) => ({
      ...pointOf(scenario, cellOf(entity, scenario)),
      name: entity.name,
      ...lookOf(entity),
    }));
    return { ...column, points, total: scenario.total };
  });
}

/**
 * Its value, and the ends of its whisker if it has runs.
 * @param {Cell | null | undefined} cell
 */
function cellFigures(cell) {
  if (!cell?.values.length) return cell ? [cell.value] : [];
  return [cell.value, least(cell.values), greatest(cell.values, -Infinity)];
}

/**
 * Layers rise from zero, and negative ones hang from it.
 * @param {Column} column
 */
function stackLayers(column) {
  const ends = { above: 0, below: 0 };
  return column.points.flatMap(({ cell, ...point }) => {
    if (!cell) return [];
    const side = cell.value < 0 ? "below" : "above";
    return { ...point, cell, from: ends[side], to: (ends[side] += cell.value) };
  });
}

/**
 * All that the value axis must reach.
 * @param {Sidecar} sidecar
 * @param {Column[]} columns
 */
function chartFigures(sidecar, columns) {
  return columns.flatMap((column) => {
    if (sidecar.kind !== "stacked") return column.points.flatMap(({ cell }) => cellFigures(cell));
    const ends = stackLayers(column).map((layer) => layer.to);
    return [least(ends, 0), greatest(ends), ...cellFigures(column.total)];
  });
}

/** The marks inside the axes. */
class Plot {
  /**
   * @param {Chart} chart
   * @param {Box} box
   * @param {Scale} scale
   * @param {Column[]} columns
   */
  constructor({ pen, sidecar }, box, scale, columns) {
    this.pen = pen;
    this.sidecar = sidecar;
    this.box = box;
    this.scale = scale;
    this.columns = columns;
    this.slot = (box.right - box.left) / Math.max(columns.length, 1);
  }

  /** @param {number} column */
  x(column) {
    return this.box.left + (column + 0.5) * this.slot;
  }

  /** @param {number} value */
  y(value) {
    return this.box.bottom - this.scale.place(value) * (this.box.bottom - this.box.top);
  }

  /**
   * A logarithmic axis has no place for zero.
   * @param {Cell | null | undefined} cell
   * @returns {cell is Cell}
   */
  shows(cell) {
    return !!cell && (cell.value > 0 || this.scale.low === 0);
  }

  /**
   * @param {Cell} cell
   * @param {number} x
   * @param {string} color
   * @param {number} cap Half its width.
   */
  whisker(cell, x, color, cap) {
    const [, low, high] = cellFigures(cell).map((value) => this.y(value));
    if (low === high) return;
    const path = `M${x - cap} ${low}h${2 * cap}M${x} ${low}V${high}M${x - cap} ${high}h${2 * cap}`;
    this.pen.stroke(path, color, 1, { class: "whisker", opacity: 0.75 });
  }

  /**
   * Centred above y, if it fits into width.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {Font} [font]
   */
  caption(text, x, y, width, font = this.pen.fonts.body) {
    if (textWidth(text, font) > width) return;
    this.pen.text(text, font, x, y - font.size, { class: "figure", "text-anchor": "middle" });
  }

  /**
   * @param {Cell} cell
   * @param {number} [base] Where its bar starts.
   */
  topOf(cell, base = -Infinity) {
    return this.y(greatest(cellFigures(cell), base));
  }

  drawMarkers() {
    const joined = this.sidecar.kind === "ranked";
    const size = this.pen.style.marker_size * (joined ? 1 : LARGE_MARKER);
    const count = this.columns[0]?.points.length ?? 0;
    const shift = Math.min(joined ? size * 0.8 : size, (0.7 * this.slot) / count);
    const series = Array.from({ length: count }, (_, s) =>
      this.columns.map((column, c) => ({
        ...column.points[s],
        x: this.x(c) + (s - (count - 1) / 2) * shift,
      })),
    );
    for (const points of joined ? series : []) {
      const steps = points.map(({ cell, x }, c) => {
        if (!this.shows(cell)) return "";
        return `${this.shows(points[c - 1]?.cell) ? "L" : "M"}${x} ${this.y(cell.value)}`;
      });
      this.pen.stroke(steps.join(""), points[0].color, this.pen.style.line_width, {
        "stroke-linejoin": "round",
      });
    }
    for (const { cell, x, color, marker, name } of series.flat()) {
      if (!this.shows(cell)) continue;
      this.whisker(cell, x, color, size * 0.3);
      describeMark(this.pen.marker(marker, color, x, this.y(cell.value), size), name, cell);
      if (this.sidecar.kind === "aggregate")
        this.caption(formatFigure(cell.value), x, this.topOf(cell) - size / 2, this.slot);
    }
  }

  /**
   * @param {Point & {cell: Cell, from: number, to: number}} bar
   * @param {number} x
   * @param {number} width
   * @param {number} [thinnest]
   */
  bar({ name, cell, from, to, ...look }, x, width, thinnest = 0) {
    const height = Math.max(Math.abs(this.y(from) - this.y(to)), thinnest);
    const y = this.y(from) - (to < from ? 0 : height);
    describeMark(this.pen.bar(look, { x: x - width / 2, y, width, height }), name, cell);
  }

  drawBars() {
    const count = this.columns[0]?.points.length ?? 0;
    const step = Math.min(WIDEST_BAR, (0.76 * this.slot) / count);
    const room = count > 1 ? step : this.slot;
    const cells = this.columns.flatMap((column) => column.points.map((point) => point.cell));
    const captioned = cells.every(
      (cell) => !cell || textWidth(formatFigure(cell.value), this.pen.fonts.body) <= room - 2,
    );
    this.columns.forEach((column, c) => {
      column.points.forEach((point, s) => {
        const x = this.x(c) + (s - (count - 1) / 2) * step;
        const { cell } = point;
        if (!this.shows(cell)) return;
        const bar = { ...point, cell, from: this.scale.low, to: cell.value };
        this.bar(bar, x, step * 0.92, ZERO_BAR);
        this.whisker(cell, x, this.pen.style.title_color, Math.min(5, step * 0.25));
        if (captioned) this.caption(formatFigure(cell.value), x, this.topOf(cell, 0), room);
      });
    });
  }

  drawStacks() {
    const width = Math.min(WIDEST_BAR, 0.6 * this.slot);
    const offset = width / 2 + 8;
    const beside = this.columns.every(
      ({ total }) =>
        !total ||
        textWidth(formatFigure(total.value), this.pen.fonts.heading) <= this.slot / 2 - offset,
    );
    this.columns.forEach((column, c) => {
      const x = this.x(c);
      for (const layer of stackLayers(column)) this.bar(layer, x, width);
      if (!column.total) return;
      const { title_color: ink } = this.pen.style;
      const font = this.pen.fonts.heading;
      const [y, figure] = [this.y(column.total.value), formatFigure(column.total.value)];
      this.pen.stroke(`M${x - width / 2 - 4} ${y}h${width + 8}`, ink, 1.5);
      this.whisker(column.total, x, ink, 5);
      // Beside its line, the total cannot be taken for the figure of a layer.
      if (beside) this.pen.text(figure, font, x + offset, y, { class: "figure" });
      else this.caption(figure, x, this.topOf(column.total, 0), this.slot, font);
    });
  }

  drawMarks() {
    const { kind } = this.sidecar;
    if (kind === "stacked") this.drawStacks();
    else if (kind === "grouped" || kind === "merged") this.drawBars();
    else this.drawMarkers();
  }
}

/**
 * So that a saved image still says what each mark is.
 * @param {Element} mark
 * @param {string} name
 * @param {Cell} cell
 */
function describeMark(mark, name, cell) {
  fill(mark, { class: "mark", "data-name": printable(name), "data-value": String(cell.value) }, []);
}
