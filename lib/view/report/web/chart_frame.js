// What surrounds the plot: the heading, the legend and the notes.
"use strict";

const CHART_PAD = 14;
const NARROW_CHART = 600;
const LEGEND_KEY = 26;
const LEGEND_GAP = 18;

/**
 * The sidecar's, corrected if the reader has asked for fewer entities than it says.
 * @param {Chart} chart
 */
function chartSubtitle({ sidecar, view }) {
  const { subtitle, entities, entity_count: all, entity_label: plural } = sidecar;
  const shown = entities.filter((entity) => entity.rank <= view.top).length;
  if (shown === entities.length) return subtitle;
  const claim = `top ${entities.length} `;
  if (subtitle.includes(claim)) return subtitle.replace(claim, `top ${shown} `);
  const scope = `top ${shown} of ${Math.max(all, entities.length)} ${plural}`;
  return subtitle ? `${subtitle} \u00b7 ${scope}` : scope;
}

/**
 * @param {Chart} chart
 * @returns {number} The bottom.
 */
function drawHeading(chart) {
  const { pen, sidecar, view } = chart;
  const { title, subtitle } = pen.fonts;
  const room = view.width - 2 * CHART_PAD;
  const parts = [pen.style.show_subtitle ? chartSubtitle(chart) : "", sidecar.data_note];
  const second = wrapText(parts.filter(Boolean).join(" \u00b7 "), subtitle, room);
  const first = wrapText(sidecar.title + (view.columns?.[0] ? " (continued)" : ""), title, room);
  const y = pen.lines(first, title, CHART_PAD, CHART_PAD / 2, { class: "title" });
  return pen.lines(second, subtitle, CHART_PAD, y, { class: "subtitle" });
}

/**
 * @typedef {object} LegendItem
 * @property {string} text
 * @property {Look} [look] Without one, as for the scenarios of a stack, it has a box to tick.
 * @property {string} [scenario] Its name, if the item switches it.
 * @property {string} [label] In full.
 * @property {boolean} [off]
 */

/**
 * @param {Chart} chart
 * @returns {LegendItem[]}
 */
function legendItems({ pen, sidecar, view, entities, lookOf }) {
  const stacked = sidecar.kind === "stacked";
  const scenarios = sidecar.scenarios.map((scenario) => {
    let text = scenarioLabel(scenario);
    if (pen.style.show_value_in_legend && scenario.total)
      text += ` (${formatAmount(scenario.total.value, sidecar.unit)})`;
    return {
      text,
      look: stacked ? undefined : lookOf(scenario),
      scenario: view.medium === "screen" ? scenario.name : undefined,
      label: scenario.label,
      off: view.off.has(scenario.name),
    };
  });
  const layers = (stacked ? entities : []).map((entity) => ({
    text: entityLabel(entity),
    look: lookOf(entity),
  }));
  if (view.medium === "screen") return [...layers, ...scenarios];
  const needed = hasEntityAxis(sidecar) || (pen.style.show_value_in_legend && !stacked);
  return [...layers, ...scenarios.filter((item) => needed && !item.off)];
}

/**
 * Flows the items into rows of at most width, or one on each row.
 * @param {Pen} pen
 * @param {LegendItem[]} items
 * @param {number} width
 * @param {boolean} upright
 */
function layOutLegend(pen, items, width, upright) {
  const font = pen.fonts.legend;
  const inset = pen.style.legend_border_width ? 6 + pen.style.legend_border_width : 0;
  const room = width - 2 * inset;
  let [x, y, bottom] = [0, 0, 0];
  const firstBox = items.find((item) => !item.look);
  const places = items.map((item) => {
    const lines = wrapText(item.text, font, room - LEGEND_KEY);
    const span = LEGEND_KEY + greatest(lines.map((line) => textWidth(line, font)));
    if (x && (upright || item === firstBox || x + span > room)) [x, y] = [0, bottom];
    const height = Math.max(lines.length, 1) * lineHeight(font) + 4;
    const place = { item, lines, x: x + inset, y: y + inset, width: span, height };
    x += span + LEGEND_GAP;
    bottom = Math.max(bottom, y + height);
    return place;
  });
  return {
    places,
    width: greatest(places.map((place) => place.x + place.width)) + inset,
    height: items.length ? bottom + 2 * inset : 0,
  };
}

/**
 * @param {Chart} chart
 * @param {LegendItem} item
 * @param {number} x Its left edge.
 * @param {number} y Its middle.
 */
function drawLegendKey({ pen, sidecar }, { look, off }, x, y) {
  const joined = sidecar.kind === "ranked";
  if (!look) {
    const box = `M${x + 8} ${y - 6}h12v12h-12z${off ? "" : "m3 6l2.5 2.5l4 -5"}`;
    pen.stroke(box, pen.style.subtitle_color, 1.3);
    return;
  }
  pen.group({ opacity: off ? 0.3 : null }, () => {
    if (joined) pen.stroke(`M${x} ${y}h20`, look.color, pen.style.line_width);
    pen.swatch(look, isBarChart(sidecar), x + (joined ? 10 : 14), y);
  });
}

/**
 * @param {Chart} chart
 * @param {ReturnType<typeof layOutLegend>} legend
 * @param {number} left
 * @param {number} top
 */
function drawLegend(chart, legend, left, top) {
  const { pen } = chart;
  const { legend_border_width: border, legend_border_color: stroke } = pen.style;
  const font = pen.fonts.legend;
  if (border && legend.height) {
    const frame = { x: left, y: top, width: legend.width, height: legend.height, rx: 4 };
    pen.add("rect", { ...frame, fill: "none", stroke, "stroke-width": border });
  }
  for (const { item, lines, width, height, ...place } of legend.places) {
    const [x, y] = [left + place.x, top + place.y];
    const control = item.scenario !== undefined && {
      class: "legend-item",
      role: "checkbox",
      tabindex: 0,
      "aria-checked": String(!item.off),
      "aria-label": item.label,
      "data-scenario": item.scenario,
    };
    pen.group(control || {}, () => {
      if (control) {
        pen.add("title", {}).append(`${item.label}: click to switch on or off`);
        pen.add("rect", { x, y, width, height, fill: "transparent" });
      }
      drawLegendKey(chart, item, x, y + 2 + lineHeight(font) / 2);
      const struck = item.off && { "text-decoration": "line-through", fill: pen.fonts.note.color };
      pen.lines(lines, font, x + LEGEND_KEY, y + 2, { class: "key", ...struck });
    });
  }
}

/**
 * @param {Pen} pen
 * @param {string[]} notes
 * @param {number} width
 * @param {number} top
 * @returns {number} The bottom.
 */
function drawNotes(pen, notes, width, top) {
  const lines = notes.flatMap((note) => wrapText(note, pen.fonts.note, width - 2 * CHART_PAD));
  return lines.length ? pen.lines(lines, pen.fonts.note, CHART_PAD, top + 6) : top;
}
