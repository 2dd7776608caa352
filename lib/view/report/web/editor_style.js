// The colours, markers and labels that follow from a style, as in lib/view/chart/apply_style.c and
// label_shorten.c. tests/data/chart_cases.json holds both to the same answers.
"use strict";

const SCENARIOS_PER_SHAPE = 6;
const FILLED_SHAPES = ["circle", "square", "diamond", "triangle-up", "triangle-down", "pentagon"];
const DARK_PAGE = [15, 23, 42];
const LUMINANCE = { nearBlack: 0.04, leastOnDark: 0.14, nearWhite: 0.7 };
const LIGHTENING_STEP = 0.02;
const PALE = { strongest: 0.62, fading: 0.58 };
const LABEL_CHARS = { least: 8, most: 200, leastForHost: 20, pathHead: 4 };
const HOST_PREFIX = "svchost (";

/** @param {string} color */
function colorForDarkPage(color) {
  const rgb = rgbOn(color, DARK_PAGE);
  const wanted = luminance(rgb) < LUMINANCE.nearBlack ? LUMINANCE.nearWhite : LUMINANCE.leastOnDark;
  let lighter = rgb;
  for (let step = 1; luminance(lighter) < wanted; step++)
    lighter = mixRgb(WHITE, rgb, step * LIGHTENING_STEP);
  return hexColor(lighter);
}

/** @type {(chars: string[], limit: number) => string} */
const headOf = (chars, limit) =>
  chars.length > limit ? `${chars.slice(0, limit - 1).join("")}\u2026` : chars.join("");

/**
 * As many services as fit, from the one at the focus on, and a count of the others.
 * @type {(chars: string[], limit: number, focus?: number) => string}
 */
function shortenHost(chars, limit, focus = -1) {
  const listed = chars.slice(HOST_PREFIX.length, -1).join("").split(",");
  const services = listed.map((service) => service.trim()).filter(Boolean);
  const commas = chars.slice(0, focus + 1).filter((char) => char === ",").length;
  const [first, ...rest] = services.slice(Math.min(commas, services.length - 1));
  let others = services.length - 1;
  const count = () => (others ? ` +${others})` : ")");
  const room = limit - count().length;
  let label = HOST_PREFIX + headOf([...first], room - HOST_PREFIX.length);
  for (const service of rest) {
    if ([...`${label}, ${service}`].length > room) break;
    label += `, ${service}`;
    others--;
  }
  return label + count();
}

/**
 * The start and the end; of a path the drive and the last parts. The character at the focus shows.
 * @type {(chars: string[], limit: number, focus?: number) => string}
 */
function shortenName(chars, limit, focus) {
  const name = chars.join("");
  if (chars.length <= limit) return name || "(no name)";
  if (limit >= LABEL_CHARS.leastForHost && /^svchost \([^, )].*\)$/.test(name))
    return shortenHost(chars, limit, focus);
  const isPath = /\\|^\//.test(name);
  const thirds = focus === undefined ? 2 : 1;
  const head = isPath ? LABEL_CHARS.pathHead : Math.floor((limit * thirds) / 3);
  const tail = chars.slice(Math.min(chars.length - (limit - head), focus ?? Infinity));
  const slash = isPath && focus === undefined ? tail.findIndex((char) => /[\\/]/.test(char)) : 0;
  return headOf(chars, head) + headOf(tail.slice(Math.max(slash, 0)), limit - head);
}

/**
 * Names that shorten alike are shortened again around where they differ, and at last numbered.
 * @type {(names: string[], wanted: number) => string[]}
 */
function shortenNames(names, wanted) {
  const limit = wanted ? Math.max(wanted, LABEL_CHARS.least) : LABEL_CHARS.most;
  const clean = names.map((name) => [...printable(name)]);
  const plain = clean.map((chars) => shortenName(chars, limit));
  /** @type {Map<string, {first: string[], focus?: number}>} */
  const clashes = new Map();
  clean.forEach((chars, i) => {
    const { first, focus = Infinity } = clashes.get(plain[i]) ?? { first: chars };
    const differs = first.findIndex((char, at) => char !== chars[at]);
    const earliest = Math.min(focus, differs < 0 ? first.length : differs);
    clashes.set(plain[i], { first, focus: first === chars ? undefined : earliest });
  });
  const taken = new Set();
  return clean.map((chars, i) => {
    const focused = shortenName(chars, limit, clashes.get(plain[i])?.focus);
    let label = focused;
    for (let n = i + 1; taken.has(label); n += names.length)
      label = `${headOf([...focused], Math.max(limit - ` #${n}`.length, 1))} #${n}`;
    taken.add(label);
    return label;
  });
}

/**
 * The fields that the style gives to each scenario, entity and svchost, in that order.
 * @param {Sidecar} sidecar
 * @param {string[]} palette The default colours, which a dark chart lightens.
 * @returns {Record<string, string | undefined>[]}
 */
function styledFields({ style, kind, scenarios, entities, svchost }, palette) {
  const page = rgbOn(style.chart_bg, WHITE);
  const light =
    `${style.color_sequence}` === `${palette}` && luminance(page) < LUMINANCE.leastOnDark;
  /** @type {(list: string[], slot: number) => string} */
  const cycle = (list, slot) => list[Math.floor(Math.abs(slot)) % list.length];
  /** @param {number} slot */
  const colors = (slot) => {
    const color = cycle(style.color_sequence, slot);
    return { color: light ? colorForDarkPage(color) : color, dark_color: colorForDarkPage(color) };
  };
  let [counted, leftOut] = [0, 0];
  /** @param {Entity} entity */
  const layer = ({ in_total }) => {
    if (in_total) return colors(counted++);
    const strength = PALE.strongest * PALE.fading ** leftOut++;
    /** @param {number[]} ground */
    const pale = (ground) =>
      hexColor(mixRgb(rgbOn(style.axis_line_color, ground), ground, strength));
    return { color: pale(page), dark_color: pale(DARK_PAGE) };
  };
  const names = entities.map((entity) => entity.name);
  const labels = shortenNames(names, style.process_name_max_len);
  return [
    ...scenarios.map(({ slot }) => ({
      ...colors(slot),
      marker: style.marker_sequence
        ? cycle(style.marker_sequence, slot)
        : cycle(FILLED_SHAPES, slot / SCENARIOS_PER_SHAPE),
    })),
    ...entities.map((entity, i) => ({
      short: labels[i],
      ...(kind === "stacked" && layer(entity)),
    })),
    ...svchost.map((host) => ({ short: labels[names.lastIndexOf(host.entity)] })),
  ];
}

/**
 * Gives a function to call after each change of the style. It sets only the fields that the change
 * bears on, so that the others keep what a hand has put there.
 * @param {Sidecar} sidecar
 * @param {StyleKey[]} keys
 */
function styleFollower(sidecar, keys) {
  const palette = keys.find((key) => key.name === "color_sequence")?.default;
  const items = [...sidecar.scenarios, ...sidecar.entities, ...sidecar.svchost];
  let before = styledFields(sidecar, palette);
  return () => {
    const after = styledFields(sidecar, palette);
    items.forEach((item, i) => {
      const changed = Object.entries(after[i]).filter(([key, value]) => value !== before[i][key]);
      Object.assign(item, Object.fromEntries(changed));
    });
    before = after;
  };
}
