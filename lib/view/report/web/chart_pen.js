// What charts are drawn with: colours, fonts, measured text and markers.
"use strict";

const LINE_SPACING = 1.35;

/** In place of a white chart's own, on a dark page. */
const DARK_COLORS = {
  chart_bg: "#151c2c",
  marker_border_color: "#151c2c",
  title_color: "#f1f5f9",
  ui_text_color: "#cbd5e1",
  subtitle_color: "#94a3b8",
  unit_font_color: "#94a3b8",
  grid_color: "#252f44",
  legend_border_color: "#3d4a63",
  axis_line_color: "#566580",
};

/**
 * The corners of a regular shape of radius 1, with one at the top.
 * @param {number} count
 * @param {number} [inner] The radius of every other corner.
 */
function corners(count, inner = 1) {
  return Array.from({ length: count }, (_, i) => {
    const radius = i % 2 ? inner : 1;
    const angle = (2 * Math.PI * i) / count;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
}

// prettier-ignore
const CROSS = [[-1, -3], [1, -3], [1, -1], [3, -1], [3, 1], [1, 1], [1, 3], [-1, 3], [-1, 1], [-3, 1],
  [-3, -1], [-1, -1]].map(([x, y]) => [x / 3, y / 3]);

/** The first whose pattern fits a Plotly name, as in lib/stream/config/style_marker.c. Else a circle. */
const MARKER_SHAPES = [
  { names: /^square/, outline: corners(4), turn: 45 },
  { names: /^diamond/, outline: corners(4), turn: 0 },
  { names: /^(triangle|arrow)-down/, outline: corners(3), turn: 180 },
  { names: /^(triangle|arrow)/, outline: corners(3), turn: 0 },
  { names: /^(pentagon|hexagon)/, outline: corners(5), turn: 0 },
  { names: /^(cross|hash|line)/, outline: CROSS, turn: 0 },
  { names: /^(x|y|hourglass|bowtie)/, outline: CROSS, turn: 45 },
  { names: /^(star|asterisk|hexagram)/, outline: corners(10, 0.5), turn: 0 },
];

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

/**
 * One line of visible text with single spaces, as label_clean() makes it.
 * @param {string} text
 */
function printable(text) {
  const words = text.split(/[\p{Cc} \xa0\u2028-\u202e\u2066-\u2069]/u).filter(Boolean);
  return words.join(" ").replace(/[\p{Co}\p{Cs}\p{NChar}\u{40000}-\u{10ffff}]/gu, "\ufffd");
}

/**
 * etw-plot takes any mix of commas, spaces, numbers and percentages, and CSS only one with spaces.
 * @param {string} color
 */
function cssColor(color) {
  const parts = color.match(/[^(), /]+/g) ?? [];
  return parts.length < 4
    ? color
    : `${parts[0]}(${parts.slice(1, 4).join(" ")} / ${parts[4] ?? 1})`;
}

/**
 * @param {string} text
 * @param {Font} font
 */
function textWidth(text, font) {
  const start = `${font.bold ? 600 : 400} ${font.size}px`;
  // A canvas ignores a font list that it cannot parse, and would keep the last one.
  ruler.font = `${start} sans-serif`;
  ruler.font = `${start} ${font.family}`;
  return ruler.measureText(printable(text)).width;
}

/**
 * Breaks at spaces, and inside a word only if it is too long by itself.
 * @param {string} text
 * @param {Font} font
 * @param {number} width
 */
function wrapText(text, font, width) {
  const lines = [""];
  for (const word of printable(text).split(/(?<= )/)) {
    for (const piece of textWidth(word, font) > width ? word : [word]) {
      const longer = lines[lines.length - 1] + piece;
      if (longer !== piece && textWidth(longer.trimEnd(), font) > width) lines.push(piece);
      else lines[lines.length - 1] = longer;
    }
  }
  return lines.map((line) => line.trimEnd()).filter(Boolean);
}

/** @param {Font} font */
function lineHeight(font) {
  return Math.ceil(font.size * LINE_SPACING);
}

class Pen {
  /**
   * @param {Style} style
   * @param {boolean} pageDark
   */
  constructor(style, pageDark) {
    /** A chart with a background of its own keeps its colours on any page. */
    this.dark = pageDark && /^(#fff|#ffffff|white)$/i.test(style.chart_bg);
    /** @type {Style} */
    this.style = { ...style };
    for (const [key, dark] of Object.entries(DARK_COLORS))
      this.style[key] = this.dark ? dark : cssColor(style[key]);
    this.root = svg("g");

    /** @type {(family: string, size: string, color: string, bold?: boolean) => Font} */
    const font = (family, size, color, bold = false) => ({
      family: style[`${family}_font_family`],
      size: style[size],
      color: this.style[color],
      bold,
    });
    this.fonts = {
      title: font("title", "title_size", "title_color", true),
      subtitle: font("subtitle", "subtitle_size", "subtitle_color"),
      axis: font("axis_label", "axis_label_size", "subtitle_color"),
      tick: font("tick_label", "tick_label_size", "subtitle_color"),
      name: font("tick_label", "tick_label_size", "ui_text_color", style.labels_bold),
      legend: font("legend", "legend_font_size", "ui_text_color"),
      body: font("body", "body_font_size", "ui_text_color"),
      heading: font("body", "body_font_size", "title_color", true),
      unit: font("unit", "unit_font_size", "unit_font_color"),
      note: font("ui", "body_font_size", "subtitle_color"),
    };
  }

  /** @param {{color: string | null, dark_color: string | null}} item */
  colorOf(item) {
    return cssColor((this.dark && item.dark_color) || item.color || "gray");
  }

  /**
   * @param {keyof SVGElementTagNameMap} tag
   * @param {Attributes} attributes
   */
  add(tag, attributes) {
    return this.root.appendChild(svg(tag, attributes));
  }

  /**
   * Whatever draw() adds goes into one group.
   * @param {Attributes} attributes
   * @param {() => void} draw
   */
  group(attributes, draw) {
    const outer = this.root;
    this.root = outer.appendChild(svg("g", attributes));
    draw();
    this.root = outer;
  }

  /**
   * @param {string} text
   * @param {Font} font
   * @param {number} x
   * @param {number} y The middle of the line.
   * @param {Attributes} [attributes]
   */
  text(text, font, x, y, attributes = {}) {
    this.add("text", {
      x,
      y: y + 0.35 * font.size,
      fill: font.color,
      "font-family": font.family,
      "font-size": font.size,
      "font-weight": font.bold ? 600 : null,
      ...attributes,
    }).append(printable(text));
  }

  /**
   * @param {string[]} lines
   * @param {Font} font
   * @param {number} x
   * @param {number} top
   * @param {Attributes} [attributes]
   * @returns {number} The bottom.
   */
  lines(lines, font, x, top, attributes = {}) {
    const step = lineHeight(font);
    lines.forEach((line, i) => this.text(line, font, x, top + (i + 0.5) * step, attributes));
    return top + lines.length * step;
  }

  /**
   * @param {string} path
   * @param {string} color
   * @param {number} width
   * @param {Attributes} [attributes]
   */
  stroke(path, color, width, attributes = {}) {
    if (!path || !(width > 0)) return;
    const d = path.replace(/\d+\.\d+(e-\d+)?/g, (number) => Number(number).toFixed(2));
    this.add("path", { d, fill: "none", stroke: color, "stroke-width": width, ...attributes });
  }

  /**
   * @param {string} name One of Plotly's.
   * @param {string} color
   * @param {number} x
   * @param {number} y
   * @param {number} size
   */
  marker(name, color, x, y, size) {
    const open = name.includes("-open");
    const shape = MARKER_SHAPES.find(({ names }) => names.test(name));
    const paint = {
      fill: open ? this.style.chart_bg : color,
      stroke: open ? color : this.style.marker_border_color,
      "stroke-width": open ? 1.5 : 2 * this.style.marker_border_width,
      "paint-order": open ? null : "stroke",
    };
    if (!shape) return this.add("circle", { cx: x, cy: y, r: size / 2, ...paint });
    const points = shape.outline.flat().map((unit) => (unit * size * 0.66).toFixed(2));
    const transform = `translate(${x.toFixed(2)} ${y.toFixed(2)}) rotate(${shape.turn})`;
    return this.add("polygon", { points: points.join(" "), transform, ...paint });
  }
}
