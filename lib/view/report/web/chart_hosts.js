// The table below a chart that says which services each svchost has, and in which scenarios.
"use strict";

const TABLE_GAP = 12;
/** For a process and its services, in ems: side by side, and one above the other. */
const HOST_TEXT = { beside: 26, least: 13 };
/** Of the table's width, for the columns of dots. */
const DOTS_SHARE = 0.42;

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
 * The scenarios' names head the columns of dots: level if they fit on two lines, else leaning back
 * over the services, else upright.
 * @param {Pen} pen
 * @param {Scenario[]} scenarios
 * @param {number} width Of the table.
 */
function layOutHostHeads(pen, scenarios, width) {
  const font = { ...pen.fonts.note, bold: true };
  const line = lineHeight(font);
  const room = (DOTS_SHARE * width) / scenarios.length;
  const words = scenarios.flatMap((scenario) => scenario.short.split(" "));
  const wrapped = scenarios.map((scenario) => wrapText(scenario.short, font, room - TABLE_GAP));
  const level =
    wrapped.every((lines) => lines.length <= 2) &&
    words.every((word) => textWidth(word, font) <= room - TABLE_GAP);
  const names = level ? wrapped : scenarios.map((scenario) => [scenario.short]);
  const widest = greatest(names.flat().map((text) => textWidth(text, font)));
  if (level) {
    const height =
      line *
      greatest(
        names.map((lines) => lines.length),
        1,
      );
    return { font, names, angle: 0, step: widest + TABLE_GAP, height };
  }
  const reach = widest * Math.SQRT1_2;
  if (room >= 1.5 * line && reach < width / 2)
    return { font, names, angle: 45, step: Math.min(room, 2 * line), height: reach + line };
  return { font, names, angle: -90, step: line, height: widest + line / 2 };
}

/**
 * @param {Pen} pen
 * @param {ReturnType<typeof layOutHostHeads>} heads
 * @param {number[]} places Along the x axis.
 * @param {number} bottom
 */
function drawHostHeads(pen, { font, names, angle }, places, bottom) {
  const line = lineHeight(font);
  names.forEach((lines, i) => {
    const [x, y] = [places[i], bottom - (angle ? line / 4 : line * (lines.length - 0.5))];
    pen.lines(lines, font, x, y - line / 2, {
      class: "table-head",
      "text-anchor": angle ? (angle > 0 ? "end" : "start") : "middle",
      transform: angle ? `rotate(${angle} ${x.toFixed(2)} ${y.toFixed(2)})` : null,
    });
  });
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
  const { body, heading } = pen.fonts;
  const heads = layOutHostHeads(pen, scenarios, width);
  const room = width - heads.step * scenarios.length - TABLE_GAP;
  const beside = room >= HOST_TEXT.beside * body.size;
  const widest = greatest(hosts.map((host) => textWidth(host.short, body) + 1));
  const nameWidth = beside
    ? Math.min(Math.max(widest, textWidth("Process", heading)), room / 2)
    : room;
  const indent = beside ? nameWidth + 1.5 * TABLE_GAP : TABLE_GAP;
  const nameX = left + TABLE_GAP / 2;
  const dotX = scenarios.map((_, i) => left + width - (scenarios.length - i - 0.5) * heads.step);
  const step = lineHeight(body);
  let y = top + heads.height;

  pen.text(beside ? "Process" : "Process, services", heads.font, nameX, y - step / 2);
  if (beside) pen.text("Services", heads.font, nameX + indent, y - step / 2);
  drawHostHeads(pen, heads, dotX, y);
  y += 5;
  pen.stroke(`M${left} ${y}h${width}`, pen.style.axis_line_color, 1);
  hosts.forEach((host, row) => {
    const name = wrapText(host.short, body, nameWidth);
    const services = serviceLines(pen, host, room - indent);
    const drop = beside ? 0 : name.length;
    const height = Math.max(name.length, drop + services.length) * step + 8;
    if (row % 2)
      pen.add("rect", { x: left, y, width, height, fill: pen.style.grid_color, opacity: 0.5 });
    pen.lines(name, { ...body, color: heading.color }, nameX, y + 4, { class: "host" });
    pen.lines(services, body, nameX + indent, y + 4 + drop * step, { class: "services" });
    scenarios.forEach((scenario, i) => {
      const presence = host.presence[sidecar.scenarios.indexOf(scenario)];
      drawPresence(pen, presence, pen.colorOf(scenario), dotX[i], y + 4 + step / 2);
    });
    y += height;
  });
  return y;
}

/**
 * Those of the entities that are drawn.
 * @param {Chart} chart
 */
function chartHosts({ sidecar, view, entities }) {
  const drawn = new Set(entities.map((entity) => entity.name));
  return view.hosts ? sidecar.svchost.filter((host) => drawn.has(host.entity)) : [];
}

/**
 * The least width of a chart that has the table in one column.
 * @param {Chart} chart
 */
function hostTableWidth(chart) {
  const { body } = chart.pen.fonts;
  const dots = chart.scenarios.length * lineHeight(body);
  return chartHosts(chart).length ? HOST_TEXT.least * body.size + dots + 2 * CHART_PAD : 0;
}

/**
 * @param {Chart} chart
 * @param {number} width
 * @param {number} top
 * @returns {number} The bottom.
 */
function drawHostTable(chart, width, top) {
  const { pen } = chart;
  const hosts = chartHosts(chart);
  if (!hosts.length) return top;

  const heading = { ...pen.fonts.heading, size: pen.fonts.heading.size * 1.2 };
  const key = ["\u25cf same services", "\u25cb grouped differently", "blank: none of them"];
  if (hosts.some((host) => host.presence.includes("unknown"))) key.push("? no service data");
  const below = pen.lines(["svchost service groups"], heading, CHART_PAD, top + 14);
  const y = drawNotes(pen, [key.join(" \u00b7 ")], width, below - 6) + 8;
  const roomForTwo = width > Math.max(NARROW_CHART, 2 * hostTableWidth(chart));
  const count = pen.style.svchost_two_columns && roomForTwo && hosts.length > 1 ? 2 : 1;
  const each = Math.ceil(hosts.length / count);
  const span = (width - 2 * CHART_PAD + 2 * TABLE_GAP) / count;
  const bottoms = Array.from({ length: count }, (_, i) => {
    const box = { left: CHART_PAD + i * span, width: span - 2 * TABLE_GAP, top: y };
    return drawHostRows(chart, hosts.slice(i * each, (i + 1) * each), box);
  });
  return greatest(bottoms);
}
