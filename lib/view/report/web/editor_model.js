// The editor's side of a sidecar: reading one, and writing its style as YAML.
"use strict";

const SIDECAR_FORMAT = "etwpipe-chart";
const SIDECAR_VERSION = 1;
const SIDECAR_MAX_BYTES = 64 << 20;
const CHART_KINDS = ["ranked", "balls_only", "grouped", "merged", "aggregate", "stacked"];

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
    if (value === undefined || value === null || value.length === 0) return key.default;
    if (key.control === "number" && !numberFits(key, value))
      throw new Error(`style: ${key.name} must be a number from ${key.min} to ${key.max}.`);
    return ["colors", "markers"].includes(key.control) ? [value].flat() : value;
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
  const whole = { runs: [], values: [], present: 0, ...cell };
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
    ...{ dark_color: scenario.color, marker: "circle", slot: 0, baseline: false, measured: true },
    ...scenario,
    total: completeCell(scenario.total),
  });
  /** @type {(entity: any) => Entity} */
  const entityOf = (entity) => {
    if (entity.cells?.length !== given.scenarios.length)
      throw new Error(`${entity.name} needs one cell for each scenario.`);
    const cells = entity.cells.map(completeCell);
    const flags = { recorder: false, hidden: false, in_total: true };
    const colors = { color: null, dark_color: entity.color ?? null };
    return { short: entity.name, rank: 1, ...flags, ...colors, ...entity, cells };
  };
  /** @type {(host: any) => Host} */
  const hostOf = (host) => ({ short: host.entity, ...host });
  const texts = { title: given.metric, subtitle: "", axis_label: "", unit: "", data_note: "" };
  const rest = { notes: [], plotted: "mean_value", entity_label: "entities", entity_count: 0 };
  return {
    ...given, // first for the order of its fields
    ...{ ...texts, ...rest, ...given },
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
