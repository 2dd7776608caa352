// What charts are drawn with: fonts, measured text, markers and hatched bars.
"use strict";

const LINE_SPACING = 1.35;
const HATCH = { spacing: 6, width: 1.3, strength: 0.7 };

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
  { name: "square", names: /^square/, outline: corners(4), turn: 45 },
  { name: "diamond", names: /^diamond/, outline: corners(4), turn: 0 },
  { name: "triangle-up", names: /^(triangle|arrow)(?!-down)/, outline: corners(3), turn: 0 },
  { name: "triangle-down", names: /^(triangle|arrow)/, outline: corners(3), turn: 180 },
  { name: "pentagon", names: /^(pentagon|hexagon)/, outline: corners(5), turn: 0 },
  { name: "cross", names: /^(cross|hash|line)/, outline: CROSS, turn: 0 },
  { name: "x", names: /^(x|y|hourglass|bowtie)/, outline: CROSS, turn: 45 },
  { name: "star", names: /^(star|asterisk|hexagram)/, outline: corners(10, 0.5), turn: 0 },
];

/** Every marker that can be drawn: the filled ones, and then the hollow ones. */
const MARKERS = ["", "-open"].flatMap((ending) =>
  ["circle", ...MARKER_SHAPES.map(({ name }) => name)].map((name) => name + ending),
);

/** Lines that rise, fall, lie and stand, each as its normal. A hatch has one bit for each. */
const HATCH_NORMALS = [
  [Math.SQRT1_2, Math.SQRT1_2],
  [Math.SQRT1_2, -Math.SQRT1_2],
  [0, 1],
  [1, 0],
];

/**
 * Parallel lines across a rectangle, as a path. One of them goes through its middle.
 * @param {{x: number, y: number, width: number, height: number}} box
 * @param {number[]} normal
 */
function hatchLines({ x, y, width, height }, [nx, ny]) {
  const count = Math.floor((width * Math.abs(nx) + height * Math.abs(ny)) / 2 / HATCH.spacing);
  return Array.from({ length: 2 * count + 1 }, (_, i) => {
    const [u, v] = [nx, ny].map((part) => part * (i - count) * HATCH.spacing);
    /** @type {(start: number, pace: number, half: number) => number} */
    const reach = (start, pace, half) =>
      pace ? (Math.sign(pace) * half - start) / pace : Infinity;
    const ends = [1, -1].map((way) => {
      const [du, dv] = [-ny * way, nx * way];
      const length = Math.min(reach(u, du, width / 2), reach(v, dv, height / 2));
      return `${x + width / 2 + u + du * length} ${y + height / 2 + v + dv * length}`;
    });
    return `M${ends.join("L")}`;
  }).join("");
}

/**
 * One line of visible text with single spaces, as label_clean() makes it.
 * @param {string} text
 */
function printable(text) {
  const words = text.split(/[\p{Cc} \xa0\u2028-\u202e\u2066-\u2069]/u).filter(Boolean);
  return words.join(" ").replace(/[\p{Co}\p{Cs}\p{NChar}\u{40000}-\u{10ffff}]/gu, "\ufffd");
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
    this.palette = chartPalette(style, pageDark);
    /** @type {Style} */
    this.style = { ...style, ...this.palette.colors };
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
    return cssColor((this.palette.wantsDarkColors && item.dark_color) || item.color || "gray");
  }

  /**
   * Where a colour comes again, a bar gets the next hatch, and a marker one that is still free.
   * @param {(Scenario | Entity)[]} items
   */
  looksOf(items) {
    /** @type {Map<string, string[]>} */
    const markersByColor = new Map();
    /** @type {(item: Scenario | Entity) => Look} */
    const lookOf = (item) => {
      const key = normalColor(item.color ?? "gray") ?? "";
      const taken = markersByColor.get(key) ?? [];
      const given = "marker" in item ? item.marker : "";
      const shape = MARKER_SHAPES.find(({ names }) => names.test(given))?.name ?? "circle";
      const first = MARKERS.indexOf(shape + (given.includes("-open") ? "-open" : ""));
      const choices = [...MARKERS.slice(first), ...MARKERS.slice(0, first)];
      const marker = choices.find((name) => !taken.includes(name)) ?? choices[0];
      markersByColor.set(key, [...taken, marker]);
      return { color: this.colorOf(item), marker, hatch: taken.length };
    };
    return new Map(items.map((item) => [item, lookOf(item)]));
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
    const group = this.root;
    this.root = outer;
    return group;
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
   * @param {Look} look
   * @param {{x: number, y: number, width: number, height: number}} box
   */
  bar({ color, hatch }, box) {
    const bar = this.add("rect", { ...box, fill: color });
    const normals = HATCH_NORMALS.filter((_, bit) => hatch & (1 << bit));
    if (!normals.length || !box.height) return bar;
    const fill = rgbOn(color, this.palette.ground);
    const ink = hexColor(mixRgb(inkOn(fill), fill, HATCH.strength));
    const path = normals.map((normal) => hatchLines(box, normal)).join("");
    this.stroke(path, ink, HATCH.width, { class: "hatch" });
    return bar;
  }

  /**
   * What stands for a scenario or a layer in the legend and the tooltip, around a point.
   * @param {Look} look
   * @param {boolean} isBar
   * @param {number} x
   * @param {number} y
   */
  swatch(look, isBar, x, y) {
    if (isBar) this.bar(look, { x: x - 6, y: y - 6, width: 12, height: 12 });
    else this.marker(look.marker, look.color, x, y, 9);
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
      fill: open ? hexColor(this.palette.ground) : color,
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
