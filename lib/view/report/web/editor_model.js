// The editor's side of a sidecar: reading one, what follows from its style, and the style as YAML.
"use strict";

const SIDECAR_FORMAT = "etwpipe-chart";
const SIDECAR_VERSION = 1;
const SIDECAR_MAX_BYTES = 64 << 20;
const CHART_KINDS = ["ranked", "balls_only", "grouped", "merged", "aggregate", "stacked"];
const AUTOMATIC_MARKERS = [
  "circle",
  "square",
  "diamond",
  "triangle-up",
  "triangle-down",
  "pentagon",
];
const SCENARIOS_PER_MARKER = 6;
const LABEL_LIMITS = { least: 8, most: 200 };
/** The least brightness that shows on the dark page, from 0 to 255. */
const DARK_LEAST_BRIGHTNESS = 110;

/**
 * @param {StyleKey[]} keys
 * @param {Style | undefined} given
 * @returns {Style}
 */
function completeStyle(keys, given) {
  /** @type {(key: StyleKey) => any} */
  const valueOf = (key) => {
    const value = given?.[key.name];
    if (key.members) return completeStyle(key.members, value);
    if (value === undefined || value === null) return key.default;
    if (key.control === "number" && !numberFits(key, value))
      throw new Error(`style: ${key.name} must be a number from ${key.min} to ${key.max}.`);
    return value;
  };
  return Object.fromEntries(keys.map((key) => [key.name, valueOf(key)]));
}

/**
 * @param {StyleKey} key
 * @param {unknown} value
 */
function numberFits({ min = -Infinity, max = Infinity, integer }, value) {
  if (typeof value !== "number") return false;
  return value >= min && value <= max && (!integer || Number.isInteger(value));
}

/**
 * @param {any} cell
 * @returns {Cell | null}
 */
function completeCell(cell) {
  if (!cell) return null;
  const whole = { runs: [], values: [], ...cell };
  if (![whole.value, ...whole.values].every(Number.isFinite))
    throw new Error("A cell has a value that is not a number.");
  return whole;
}

/**
 * Fills in what a hand may have left out, as lib/view/chart/sidecar.c does.
 * @param {any} given
 * @param {StyleKey[]} keys
 * @returns {Sidecar}
 */
function completeSidecar(given, keys) {
  /** @type {(scenario: any) => Scenario} */
  const scenarioOf = (scenario) => ({
    ...{ label: scenario.name, short: scenario.label ?? scenario.name },
    ...{ dark_color: scenario.color, marker: "circle", slot: 0, measured: true },
    ...scenario,
    total: completeCell(scenario.total),
  });
  /** @type {(entity: any) => Entity} */
  const entityOf = (entity) => {
    if (entity.cells?.length !== given.scenarios.length)
      throw new Error(`${entity.name} needs one cell for each scenario.`);
    const cells = entity.cells.map(completeCell);
    return { short: entity.name, rank: 1, in_total: true, ...entity, cells };
  };
  /** @type {(host: any) => Host} */
  const hostOf = (host) => ({ short: host.entity, ...host });
  const absent = { title: given.metric, subtitle: "", axis_label: "", unit: "", data_note: "" };
  return {
    ...given,
    ...{ ...absent, notes: [], entity_label: "entities", entity_count: 0, ...given },
    scenarios: given.scenarios.map(scenarioOf),
    entities: (given.entities ?? []).map(entityOf),
    svchost: (given.svchost ?? []).map(hostOf),
    margins: { left: null, right: null, bottom: null, legend_y: null, ...given.margins },
    style: completeStyle(keys, given.style),
  };
}

/**
 * Notepad and PowerShell save with a byte order mark, or as UTF-16.
 * @param {File} file
 */
async function readText(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  let encoding = "utf-8";
  if (bytes[0] === 0xff || bytes[1] === 0) encoding = "utf-16le";
  else if (bytes[0] === 0xfe || bytes[0] === 0) encoding = "utf-16be";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * @param {File} file
 * @param {StyleKey[]} keys
 */
async function readSidecar(file, keys) {
  if (file.size > SIDECAR_MAX_BYTES) throw new Error("It is larger than 64 MiB.");
  const text = await readText(file);
  if (!text.includes(SIDECAR_FORMAT))
    throw new Error("It is not a sidecar of etwpipe. For one of ETWView's, run etw-run first.");
  const given = JSON.parse(text);
  if (given.format !== SIDECAR_FORMAT || given.version !== SIDECAR_VERSION)
    throw new Error(`This editor reads version ${SIDECAR_VERSION}, not ${given.version}.`);
  if (!CHART_KINDS.includes(given.kind) || !given.scenarios?.length)
    throw new Error("It needs a known kind and at least one scenario.");
  return completeSidecar(given, keys);
}

/**
 * As #rrggbb or rgba(), which etw-plot reads too. Null if it is no colour.
 * @param {string} text
 */
function normalColor(text) {
  // A canvas keeps its former colour when given a bad one.
  const [first, second] = ["#000", "#fff"].map((former) => {
    ruler.fillStyle = former;
    ruler.fillStyle = text;
    return String(ruler.fillStyle);
  });
  return first === second && /^(#|rgba\()/.test(first) ? first : null;
}

/** @param {string} color */
function colorChannels(color) {
  const normal = normalColor(color) ?? "#000000";
  if (normal[0] !== "#") return normal.slice(5).split(",", 3).map(Number);
  return [1, 3, 5].map((at) => parseInt(normal.slice(at, at + 2), 16));
}

/** @param {number[]} channels */
function hexColor(channels) {
  return `#${channels.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
}

/**
 * @param {Scenario | Entity} item
 * @param {string} color
 */
function setColor(item, color) {
  const channels = colorChannels(color);
  const brightness = 0.3 * channels[0] + 0.59 * channels[1] + 0.11 * channels[2];
  const white = Math.max(
    0,
    (DARK_LEAST_BRIGHTNESS - brightness) / (255 - Math.min(brightness, 254)),
  );
  item.color = color;
  item.dark_color = hexColor(channels.map((value) => value + (255 - value) * white));
}

/**
 * Keeps the start and the end, and numbers names that would come out alike.
 * @param {string[]} names
 * @param {number} wanted
 */
function shortenNames(names, wanted) {
  const limit = wanted ? Math.max(wanted, LABEL_LIMITS.least) : LABEL_LIMITS.most;
  const taken = new Set();
  return names.map((name, i) => {
    const chars = [...printable(name)];
    const head = Math.floor((2 * limit) / 3);
    if (chars.length > limit) chars.splice(head - 1, chars.length - limit + 1, "\u2026");
    const label = chars.join("") + (taken.has(chars.join("")) ? ` #${i + 1}` : "");
    taken.add(label);
    return label;
  });
}

/**
 * A sidecar holds colours, markers and labels ready to draw, so they must follow their style keys.
 * @param {Sidecar} sidecar
 * @param {string} changed The key.
 */
function followStyle({ style, scenarios, entities, svchost, kind }, changed) {
  /** @type {(list: string[], slot: number) => string} */
  const cycle = (list, slot) => list[slot % list.length];
  if (changed === "color_sequence") {
    const layers = entities.filter((entity) => kind === "stacked" && entity.in_total);
    layers.forEach((layer, slot) => setColor(layer, cycle(style.color_sequence, slot)));
    for (const scenario of scenarios)
      setColor(scenario, cycle(style.color_sequence, scenario.slot));
  } else if (changed === "marker_sequence") {
    for (const scenario of scenarios)
      scenario.marker = style.marker_sequence
        ? cycle(style.marker_sequence, scenario.slot)
        : cycle(AUTOMATIC_MARKERS, Math.floor(scenario.slot / SCENARIOS_PER_MARKER));
  } else if (changed === "process_name_max_len") {
    const names = entities.map((entity) => entity.name);
    const labels = shortenNames(names, style.process_name_max_len);
    entities.forEach((entity, i) => (entity.short = labels[i]));
    for (const host of svchost) host.short = labels[names.indexOf(host.entity)] ?? host.short;
  }
}

/**
 * The keys that differ from their defaults. A JSON value is a YAML value too.
 * @param {StyleKey[]} keys
 * @param {Style} style
 * @returns {string[]}
 */
function yamlLines(keys, style) {
  return keys.flatMap((key) => {
    const value = style[key.name];
    if (key.members) {
      const inner = yamlLines(key.members, value).map((line) => `  ${line}`);
      return inner.length ? [`${key.name}:`, ...inner] : [];
    }
    if (JSON.stringify(value) === JSON.stringify(key.default)) return [];
    const items = [value].flat().map((item) => JSON.stringify(item));
    return [`${key.name}: ${Array.isArray(value) ? `[${items.join(", ")}]` : items[0]}`];
  });
}

/**
 * @param {StyleKey[]} keys
 * @param {Style} style
 */
function styleYaml(keys, style) {
  const lines = yamlLines(keys, style);
  return `${(lines.length ? lines : ["# Every key has its default."]).join("\n")}\n`;
}
