// Lays a chart out and draws it as SVG. Everything is placed by measured text, so nothing overlaps.
"use strict";

const LEAST_PLOT_HEIGHT = 200;
const MOST_MARGIN = 2000;
const LEGEND_Y = { least: -2, most: 3 };
const LABEL_GAP = 8;
const LEVEL_LABEL_LINES = 3;
const EMPTY_PLOT_HEIGHT = 120;

/**
 * Its key in the style's chart_layouts.
 * @param {Sidecar} sidecar
 */
function layoutName(sidecar) {
  if (isBarChart(sidecar)) return "bar_summary";
  return sidecar.kind === "ranked" ? "ranked" : "balls_only";
}

/**
 * The block's own margin, else the style's for this kind of chart, within the style's range.
 * @param {Sidecar} sidecar
 * @param {string} side
 * @returns {number | null}
 */
function chartMargin(sidecar, side) {
  const layout = sidecar.style.chart_layouts[layoutName(sidecar)];
  const own = sidecar.margins[side];
  if (own === null) return layout[side];
  if (side === "legend_y") return Math.max(LEGEND_Y.least, Math.min(own, LEGEND_Y.most));
  return Math.min(own, MOST_MARGIN);
}

/**
 * The least width in which one column stays readable.
 * @param {Sidecar} sidecar
 * @param {number} scenarios
 */
function leastSlot(sidecar, scenarios) {
  const marks = hasEntityAxis(sidecar) ? scenarios * (sidecar.kind === "ranked" ? 3.5 : 6) : 0;
  return Math.max(marks, sidecar.style.tick_label_size * 1.9);
}

/**
 * The names along the x axis: level if they fit, else slanted, with the room that this takes.
 * @param {Pen} pen
 * @param {Column[]} columns
 * @param {number} slot
 * @param {boolean} narrow
 */
function layOutLabels(pen, columns, slot, narrow) {
  const font = pen.fonts.name;
  const room = slot - LABEL_GAP;
  const wrapped = columns.map((column) => wrapText(column.label, font, room));
  const words = columns.flatMap((column) => column.label.split(" "));
  const fits =
    wrapped.every((lines) => lines.length <= LEVEL_LABEL_LINES) &&
    words.every((word) => textWidth(word, font) <= room);
  const slant = narrow ? -90 : -45;
  /** @type {number} */
  const angle = pen.style.tick_angle ?? (fits ? 0 : slant);
  if (!angle) {
    const height = greatest(wrapped.map((lines) => lines.length)) * lineHeight(font);
    return { angle, wrapped, height, before: 0, after: 0, leastSlot: 0 };
  }
  const radians = (Math.abs(angle) * Math.PI) / 180;
  const widths = columns.map((column) => textWidth(column.label, font));
  const inward = angle < 0 ? widths : widths.toReversed();
  const reach = greatest(inward.map((width, i) => width * Math.cos(radians) - (i + 0.5) * slot));
  return {
    angle,
    wrapped,
    height: greatest(widths) * Math.sin(radians) + font.size,
    before: angle < 0 ? reach + 4 : 0,
    after: angle > 0 ? reach + 4 : 0,
    leastSlot: Math.min((1.15 * font.size) / Math.sin(radians), greatest(widths) + LABEL_GAP),
  };
}

/**
 * @param {Plot} plot
 * @param {ReturnType<typeof layOutLabels>} labels
 */
function drawLabels({ pen, box, columns, slot }, { angle, wrapped }) {
  const top = box.bottom + pen.style.tick_length + LABEL_GAP;
  columns.forEach((column, c) => {
    const x = box.left + (c + 0.5) * slot;
    pen.group({ class: "label", "data-label": printable(column.label) }, () => {
      if (!angle) {
        pen.lines(wrapped[c], pen.fonts.name, x, top, { "text-anchor": "middle" });
        return;
      }
      pen.text(column.label, pen.fonts.name, x, top + 2, {
        "text-anchor": angle < 0 ? "end" : "start",
        transform: `rotate(${angle} ${x.toFixed(2)} ${(top + 2).toFixed(2)})`,
      });
    });
  });
}

/** @param {Plot} plot */
function drawAxes(plot) {
  const { pen, sidecar, box, scale } = plot;
  const { style, fonts } = pen;
  const textX = box.left - style.tick_length - LABEL_GAP;
  /** @type {(value: number) => string} */
  const across = (value) => `M${box.left} ${Math.round(plot.y(value)) + 0.5}H${box.right}`;
  pen.stroke(scale.ticks.map(across).join(""), style.grid_color, style.grid_line_width);
  for (const tick of scale.ticks)
    pen.text(formatFigure(tick), fonts.tick, textX, plot.y(tick), {
      class: "tick",
      "text-anchor": "end",
    });
  const lines = [
    across(scale.ticks[0]),
    ...scale.ticks.map((tick) => `M${box.left} ${plot.y(tick)}h${-style.tick_length}`),
    ...plot.columns.map((_, c) => `M${plot.x(c)} ${box.bottom}v${style.tick_length}`),
  ];
  pen.stroke(lines.join(""), style.axis_line_color, style.axis_line_width);
  if (style.zero_line && scale.low === 0 && (scale.ticks[0] < 0 || !style.axis_line_width))
    pen.stroke(across(0), style.axis_line_color, Math.max(style.axis_line_width, 1));

  const unitX = Math.max(CHART_PAD, textX - textWidth(sidecar.unit, fonts.unit));
  const unitY = box.top - (fonts.tick.size + lineHeight(fonts.unit)) / 2 - 4;
  pen.text(sidecar.unit, fonts.unit, unitX, unitY);
  const [x, y] = [CHART_PAD + fonts.axis.size / 2, (box.top + box.bottom) / 2];
  pen.text(sidecar.axis_label, fonts.axis, x, y, {
    "text-anchor": "middle",
    transform: `rotate(-90 ${x} ${y})`,
  });
}

/**
 * Settles the plot's left and right edges. The chart grows if its columns need more than it has.
 * @param {Chart} chart
 * @param {Column[]} columns
 * @param {{left: number, right: number}} taken By the value axis and a legend at the side.
 */
function layOutWidth({ pen, sidecar, view, scenarios }, columns, taken) {
  const count = Math.max(columns.length, 1);
  const narrow = view.width < NARROW_CHART;
  const share = Math.min(1, view.width / sidecar.style.chart_width);
  let left = Math.max(taken.left, share * (chartMargin(sidecar, "left") ?? 0));
  let right = Math.max(taken.right, share * (chartMargin(sidecar, "right") ?? 0));
  let slot = leastSlot(sidecar, scenarios.length);
  const slotFor = () => Math.max(slot, (view.width - left - right) / count);
  const labels = layOutLabels(pen, columns, slotFor(), narrow);
  slot = Math.max(slot, labels.leastSlot);
  // Making room for a slanted name narrows the columns, which takes a little more room.
  for (let round = 0; labels.angle && round < 4; round++) {
    const { before, after } = layOutLabels(pen, columns, slotFor(), narrow);
    left = Math.max(left, before + CHART_PAD);
    right = Math.max(right, after + CHART_PAD);
  }
  const width = Math.round(left + right + slotFor() * count);
  return { width, left, right: width - right, labels };
}

/** @param {Plot} plot */
function chartNotes(plot) {
  const lost = plot.columns.some((c) => c.points.some((p) => p.cell && !plot.shows(p.cell)));
  return [...plot.sidecar.notes, ...(lost ? ["A log scale cannot show values of 0 or less."] : [])];
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @param {number} bottom Of what has been drawn.
 */
function finishImage({ pen, sidecar, view }, width, bottom) {
  const height = Math.ceil(bottom + CHART_PAD);
  const size = { width, height, viewBox: `0 0 ${width} ${height}` };
  const background = svg("rect", { width, height, fill: pen.style.chart_bg });
  const image = svg("svg", { ...size, "aria-label": printable(sidecar.title) });
  image.append(background, pen.root);
  if (view.medium !== "file") image.style.background = hexColor(pen.palette.backdrop);
  return image;
}

/**
 * In place of axes that would measure nothing.
 * @param {Chart} chart
 */
function drawSwitchedOff(chart) {
  const { pen, view, scenarios } = chart;
  const room = view.width - 2 * CHART_PAD;
  const legend = layOutLegend(pen, legendItems(chart), room, false);
  const heading = drawHeading(chart) + 8;
  const cause = scenarios.length
    ? "Every scenario that has figures here is switched off."
    : "Every scenario is switched off.";
  const advice = view.medium === "screen" ? " Choose one in the legend to show it." : "";
  const lines = wrapText(cause + advice, pen.fonts.legend, room);
  const top = heading + legend.height + EMPTY_PLOT_HEIGHT / 2;
  drawLegend(chart, legend, view.width - CHART_PAD - legend.width, heading);
  const look = { class: "message", "text-anchor": "middle" };
  const bottom = pen.lines(lines, pen.fonts.legend, view.width / 2, top, look);
  return finishImage(chart, view.width, bottom + EMPTY_PLOT_HEIGHT / 2);
}

/**
 * @param {Sidecar} sidecar
 * @param {View} view
 * @returns {{image: SVGSVGElement, plot?: Plot}} Without a plot if all is switched off.
 */
function drawChart(sidecar, view) {
  const chart = makeChart(sidecar, view);
  const { pen } = chart;
  const { style, fonts } = pen;
  const all = chartColumns(chart);
  if (view.off.size && !all.some(({ points, total }) => total || points.some(({ cell }) => cell)))
    return { image: drawSwitchedOff(chart) };
  const columns = all.slice(...(view.columns ?? []));
  const share = Math.min(1, view.width / style.chart_width);
  const height = style.chart_height * (view.medium === "screen" ? Math.max(0.8, share) : share);
  const scale = (view.log ? logScale : linearScale)(chartFigures(sidecar, all));

  const legendY = (chartMargin(sidecar, "legend_y") ?? 1) + style.legend_y_offset;
  const beside = legendY >= 0 && legendY < 1 && view.width >= NARROW_CHART;
  const legendRoom = beside ? view.width / 3 : view.width - 2 * CHART_PAD;
  const legend = layOutLegend(pen, legendItems(chart), legendRoom, beside);
  const ticks = greatest(scale.ticks.map((tick) => textWidth(formatFigure(tick), fonts.tick)));
  const axis = sidecar.axis_label ? lineHeight(fonts.axis) + 6 : 0;
  const { width, left, right, labels } = layOutWidth(chart, columns, {
    left: CHART_PAD + axis + ticks + style.tick_length + LABEL_GAP,
    right: CHART_PAD + (beside ? legend.width + LEGEND_GAP : 0),
  });

  const heading = drawHeading(chart) + 8;
  const above = legendY >= 0 && !beside;
  const legendGap = Math.max(0, legendY - 1) * 0.6 * height;
  const headroom = lineHeight(fonts.unit) + Math.max(fonts.tick.size, fonts.body.size);
  const top = Math.max(
    heading + (above ? legend.height + legendGap : 0) + headroom,
    style.top_margin ?? 0,
  );
  const foot = Math.max(
    style.tick_length + LABEL_GAP + labels.height + 4,
    chartMargin(sidecar, "bottom") ?? 0,
  );
  const forTicks = Math.max(LEAST_PLOT_HEIGHT, scale.ticks.length * lineHeight(fonts.tick));
  const lowest = Math.max(forTicks, 0.56 * height, beside ? legend.height : 0);
  const box = { left, right, top, bottom: top + Math.max(lowest, height - top - foot) };
  const plot = new Plot(chart, box, scale, columns);
  let y = box.bottom + foot;

  if (beside) {
    const spare = box.bottom - top - legend.height;
    drawLegend(chart, legend, right + LEGEND_GAP, top + (1 - legendY) * spare);
  } else {
    drawLegend(chart, legend, view.width - CHART_PAD - legend.width, above ? heading : y);
    y += above ? 0 : legend.height;
  }
  drawAxes(plot);
  plot.drawMarks();
  drawLabels(plot, labels);
  y = drawNotes(pen, chartNotes(plot), view.width, y);
  const whole = Math.max(width, Math.ceil(hostTableWidth(chart)));
  return { image: finishImage(chart, whole, drawHostTable(chart, whole, y)), plot };
}
