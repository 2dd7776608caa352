// Colours, and those that keep a chart readable on its background, as in image/palette.c.
"use strict";

const WHITE = [255, 255, 255];
const BLACK = [0, 0, 0];
/** What is behind a chart on a dark page: --panel in theme.css. */
const DARK_PANEL = [21, 28, 44];
const CONTRAST = { illegible: 2.5, wanted: 4.5, step: 0.05 };

/** Each key's default, and the share of white that it has instead on a dark background. */
const CHART_COLORS = {
  title_color: { usual: "#0f172a", white: 0.95, isText: true },
  ui_text_color: { usual: "#334155", white: 0.8, isText: true },
  subtitle_color: { usual: "#64748b", white: 0.6, isText: true },
  unit_font_color: { usual: "#64748b", white: 0.6, isText: true },
  axis_line_color: { usual: "#94a3b8", white: 0.35, isText: false },
  legend_border_color: { usual: "#cbd5e1", white: 0.2, isText: false },
  grid_color: { usual: "#e8edf3", white: 0.08, isText: false },
  marker_border_color: { usual: "#ffffff", white: 0, isText: false },
};

const ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));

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
 * As #rrggbb or rgba(), which etw-plot reads too. Undefined if it is no colour.
 * @param {string} text
 */
function normalColor(text) {
  // A canvas keeps its former colour when given a bad one.
  const [first, second] = ["#000", "#fff"].map((former) => {
    ruler.fillStyle = former;
    ruler.fillStyle = cssColor(text);
    return String(ruler.fillStyle);
  });
  return first === second && /^(#|rgba\()/.test(first) ? first : undefined;
}

/** @type {(rgb: number[], background: number[], share: number) => number[]} */
const mixRgb = (rgb, background, share) =>
  rgb.map((c, i) => Math.round(((c / 255) * share + (background[i] / 255) * (1 - share)) * 255));

/** @type {(color: string, background: number[]) => number[]} */
function rgbOn(color, background) {
  const normal = normalColor(color) ?? "#000000";
  if (normal[0] === "#") return [1, 3, 5].map((at) => parseInt(normal.slice(at, at + 2), 16));
  const channels = normal.slice(5, -1).split(",").map(Number);
  return mixRgb(channels.slice(0, 3), background, channels[3]);
}

/** @param {number[]} rgb */
function hexColor(rgb) {
  return `#${rgb.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @param {number[]} rgb */
function luminance(rgb) {
  const [red, green, blue] = rgb
    .map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * As in WCAG, from 1 to 21.
 * @type {(first: number[], second: number[]) => number}
 */
function contrast(first, second) {
  const [a, b] = [luminance(first) + 0.05, luminance(second) + 0.05];
  return Math.max(a / b, b / a);
}

/**
 * White or black, whichever shows better.
 * @param {number[]} ground
 */
function inkOn(ground) {
  return contrast(WHITE, ground) > contrast(BLACK, ground) ? WHITE : BLACK;
}

/** @type {(rgb: number[], ground: number[]) => number[]} */
function legibleOn(rgb, ground) {
  let stronger = rgb;
  for (let step = 1; contrast(stronger, ground) < CONTRAST.wanted; step++)
    stronger = mixRgb(inkOn(ground), rgb, step * CONTRAST.step);
  return stronger;
}

/**
 * What shows through the background: the page, unless the style's own text is meant for the other.
 * @param {Style} style
 * @param {boolean} pageDark
 */
function chartBackdrop(style, pageDark) {
  const own = Object.entries(CHART_COLORS)
    .filter(([key, { usual, isText }]) => isText && normalColor(style[key]) !== usual)
    .map(([key]) => style[key]);
  /** @param {number[]} backdrop */
  const worst = (backdrop) => {
    const ground = rgbOn(style.chart_bg, backdrop);
    return least(own.map((color) => contrast(rgbOn(color, ground), ground)));
  };
  const [page, other] = pageDark ? [DARK_PANEL, WHITE] : [WHITE, DARK_PANEL];
  return worst(page) < CONTRAST.illegible && worst(other) > worst(page) ? other : page;
}

/**
 * The style's colours as they are drawn. Defaults follow the background, and so does text that
 * could not be read. A white chart on a dark page turns dark as a whole.
 * @param {Style} style
 * @param {boolean} pageDark
 */
function chartPalette(style, pageDark) {
  const turned = pageDark && normalColor(style.chart_bg) === "#ffffff";
  const backdrop = turned ? DARK_PANEL : chartBackdrop(style, pageDark);
  const ground = turned ? DARK_PANEL : rgbOn(style.chart_bg, backdrop);
  const isDark = inkOn(ground) === WHITE;
  /** @type {Record<string, string>} */
  const colors = { chart_bg: turned ? hexColor(ground) : cssColor(style.chart_bg) };
  for (const [key, { usual, white, isText }] of Object.entries(CHART_COLORS)) {
    const lost = isText && contrast(rgbOn(style[key], ground), ground) < CONTRAST.illegible;
    const kept = !turned && !lost && normalColor(style[key]) !== usual;
    const rgb = isDark ? mixRgb(WHITE, ground, white) : rgbOn(usual, ground);
    colors[key] = kept ? cssColor(style[key]) : hexColor(isText ? legibleOn(rgb, ground) : rgb);
  }
  // The sidecar's colours suit its background as that looks on white.
  const wantsDarkColors = isDark && inkOn(rgbOn(style.chart_bg, WHITE)) === BLACK;
  return { colors, ground, backdrop, wantsDarkColors };
}
