// What surrounds the plot: the heading, the legend, the notes and the svchost table.
"use strict";

const CHART_PAD = 14;
const NARROW_CHART = 600;
const LEGEND_KEY = 26;
const LEGEND_GAP = 18;
const TABLE_GAP = 12;
/** In place of a marker, where scenarios have no colour. */
const TICK_BOX = "tick-box";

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
  const first = wrapText(sidecar.title, title, room);
  const y = pen.lines(first, title, CHART_PAD, CHART_PAD / 2, { class: "title" });
  return pen.lines(second, subtitle, CHART_PAD, y, { class: "subtitle" });
}

/**
 * @typedef {object} LegendItem
 * @property {string} text
 * @property {string} color
 * @property {string} marker
 * @property {boolean} joined
 * @property {string} [scenario] Its name, if the item switches it.
 * @property {string} [label] In full.
 * @property {boolean} [off]
 */

/**
 * @param {Chart} chart
 * @returns {LegendItem[]}
 */
function legendItems({ pen, sidecar, view, entities }) {
  const stacked = sidecar.kind === "stacked";
  const bars = isBarChart(sidecar);
  const scenarios = sidecar.scenarios.map((scenario) => {
    let text = scenarioLabel(scenario);
    if (pen.style.show_value_in_legend && scenario.total)
      text += ` (${formatAmount(scenario.total.value, sidecar.unit)})`;
    return {
      text,
      color: stacked ? pen.style.axis_line_color : pen.colorOf(scenario),
      marker: stacked ? TICK_BOX : bars ? "square" : scenario.marker,
      joined: sidecar.kind === "ranked",
      scenario: view.live ? scenario.name : undefined,
      label: scenario.label,
      off: view.off.has(scenario.name),
    };
  });
  const layers = (stacked ? entities : []).map((entity) => ({
    text: entityLabel(entity),
    color: pen.colorOf(entity),
    marker: "square",
    joined: false,
  }));
  if (view.live) return [...layers, ...scenarios];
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
  const firstBox = items.find((item) => item.marker === TICK_BOX);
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
 * @param {Pen} pen
 * @param {ReturnType<typeof layOutLegend>} legend
 * @param {number} left
 * @param {number} top
 */
function drawLegend(pen, legend, left, top) {
  const { legend_border_width: border, legend_border_color: stroke } = pen.style;
  const font = pen.fonts.legend;
  if (border && legend.height) {
    const frame = { x: left, y: top, width: legend.width, height: legend.height, rx: 4 };
    pen.add("rect", { ...frame, fill: "none", stroke, "stroke-width": border });
  }
  for (const { item, lines, width, height, ...place } of legend.places) {
    const [x, y] = [left + place.x, top + place.y];
    const middle = y + 2 + lineHeight(font) / 2;
    const control = item.scenario !== undefined && {
      class: "legend-item",
      role: "checkbox",
      tabindex: 0,
      "aria-checked": String(!item.off),
      "aria-label": item.label,
      "data-scenario": item.scenario,
      opacity: item.off ? 0.4 : null,
    };
    pen.group(control || {}, () => {
      if (control) {
        pen.add("title", {}).append(`${item.label}: click to switch on or off`);
        pen.add("rect", { x, y, width, height, fill: "transparent" });
      }
      if (item.joined) pen.stroke(`M${x} ${middle}h20`, item.color, pen.style.line_width);
      const box = `M${x + 8} ${middle - 6}h12v12h-12z${item.off ? "" : "m3 6l2.5 2.5l4 -5"}`;
      if (item.marker === TICK_BOX) pen.stroke(box, item.color, 1.3);
      else pen.marker(item.marker, item.color, x + (item.joined ? 10 : 14), middle, 9);
      const look = { class: "key", "text-decoration": item.off ? "line-through" : null };
      pen.lines(lines, font, x + LEGEND_KEY, y + 2, look);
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

/**
 * @param {Pen} pen
 * @param {string} presence
 * @param {string} color
 * @param {number} x
 * @param {number} y
 */
function drawPresence(pen, presence, color, x, y) {
  pen.group({ "data-presence": presence }, () => {
    if (presence === "unknown") pen.text("?", pen.fonts.note, x, y, { "text-anchor": "middle" });
    else if (presence !== "absent")
      pen.marker(presence === "exact" ? "circle" : "circle-open", color, x, y, 10);
  });
}

/**
 * The columns of dots are headed by names if those fit on two lines, else by the legend's markers.
 * @param {Pen} pen
 * @param {Scenario[]} scenarios
 * @param {number} width Of the table.
 */
function layOutDots(pen, scenarios, width) {
  const font = pen.fonts.heading;
  const room = (0.42 * width) / scenarios.length - TABLE_GAP;
  const words = scenarios.flatMap((scenario) => scenario.short.split(" "));
  const names = scenarios.map((scenario) => wrapText(scenario.short, font, room));
  const named =
    names.every((lines) => lines.length <= 2) &&
    words.every((word) => textWidth(word, font) <= room);
  const widest = greatest(names.flat().map((line) => textWidth(line, font)));
  return {
    names: named ? names : null,
    step: named ? widest + TABLE_GAP : Math.max(13, Math.min(30, room + TABLE_GAP)),
  };
}

/**
 * @param {Pen} pen
 * @param {Host} host
 * @param {number} width
 */
function serviceLines(pen, host, width) {
  const perLine = pen.style.svchost_wrap_per_line;
  const lines = [];
  for (let i = 0; i < host.services.length; i += perLine) {
    const more = i + perLine < host.services.length ? "," : "";
    const text = host.services.slice(i, i + perLine).join(", ") + more;
    lines.push(...wrapText(text, pen.fonts.body, width));
  }
  return lines;
}

/**
 * @param {Chart} chart
 * @param {Host[]} hosts
 * @param {{left: number, width: number, top: number}} box
 * @returns {number} The bottom.
 */
function drawHostRows({ pen, sidecar, scenarios }, hosts, { left, width, top }) {
  const { body, heading, note } = pen.fonts;
  const dots = layOutDots(pen, scenarios, width);
  const room = width - dots.step * scenarios.length - 3 * TABLE_GAP;
  const widest = greatest(hosts.map((host) => textWidth(host.short, body) + 1));
  const nameWidth = Math.min(Math.max(widest, textWidth("Process", heading)), room / 2);
  const [nameX, servicesX] = [left + TABLE_GAP / 2, left + nameWidth + 2 * TABLE_GAP];
  const dotX = scenarios.map((_, i) => left + width - (scenarios.length - i - 0.5) * dots.step);
  const step = lineHeight(body);
  let y = top + step * greatest(dots.names?.map((lines) => lines.length) ?? [], 1);

  pen.text("Process", { ...note, bold: true }, nameX, y - step / 2);
  pen.text("Services", { ...note, bold: true }, servicesX, y - step / 2);
  scenarios.forEach((scenario, i) => {
    const color = pen.colorOf(scenario);
    const lines = dots.names?.[i];
    const centred = { "text-anchor": "middle" };
    if (lines) pen.lines(lines, { ...heading, color }, dotX[i], y - lines.length * step, centred);
    else pen.marker(scenario.marker, color, dotX[i], y - step / 2, 9);
  });
  y += 5;
  pen.stroke(`M${left} ${y}h${width}`, pen.style.axis_line_color, 1);
  hosts.forEach((host, row) => {
    const name = wrapText(host.short, body, nameWidth);
    const services = serviceLines(pen, host, room - nameWidth);
    const height = Math.max(name.length, services.length) * step + 8;
    if (row % 2)
      pen.add("rect", { x: left, y, width, height, fill: pen.style.grid_color, opacity: 0.5 });
    pen.lines(name, { ...body, color: heading.color }, nameX, y + 4, { class: "host" });
    pen.lines(services, body, servicesX, y + 4, { class: "services" });
    scenarios.forEach((scenario, i) => {
      const presence = host.presence[sidecar.scenarios.indexOf(scenario)];
      drawPresence(pen, presence, pen.colorOf(scenario), dotX[i], y + 4 + step / 2);
    });
    y += height;
  });
  return y;
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @param {number} top
 * @returns {number} The bottom.
 */
function drawHostTable(chart, width, top) {
  const { pen, sidecar, scenarios, entities } = chart;
  const drawn = new Set(entities.map((entity) => entity.name));
  const hosts = sidecar.svchost.filter((host) => drawn.has(host.entity));
  if (!hosts.length || !scenarios.length) return top;

  const heading = { ...pen.fonts.heading, size: pen.fonts.heading.size * 1.2 };
  const key = ["\u25cf same services", "\u25cb grouped differently", "blank: none of them"];
  if (hosts.some((host) => host.presence.includes("unknown"))) key.push("? no service data");
  const below = pen.lines(["svchost service groups"], heading, CHART_PAD, top + 14);
  const y = drawNotes(pen, [key.join(" \u00b7 ")], width, below - 6) + 8;
  const count = pen.style.svchost_two_columns && width > NARROW_CHART && hosts.length > 1 ? 2 : 1;
  const each = Math.ceil(hosts.length / count);
  const span = (width - 2 * CHART_PAD + 2 * TABLE_GAP) / count;
  const bottoms = Array.from({ length: count }, (_, i) => {
    const box = { left: CHART_PAD + i * span, width: span - 2 * TABLE_GAP, top: y };
    return drawHostRows(chart, hosts.slice(i * each, (i + 1) * each), box);
  });
  return greatest(bottoms);
}
