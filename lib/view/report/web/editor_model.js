// Reading a sidecar in the editor.
"use strict";

const SIDECAR_FORMAT = "etwpipe-chart";
const SIDECAR_VERSION = 1;
const SIDECAR_MAX_MIB = 64;
const STYLE_MAX_MIB = 1;
const CHART_KINDS = ["ranked", "balls_only", "grouped", "merged", "aggregate", "stacked"];

/** Why a file is not opened, in words for the user. */
class Refusal extends Error {}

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
      throw new Refusal(`style: ${key.name} must be a number from ${key.min} to ${key.max}.`);
    return ["colors", "markers"].includes(key.control) ? [value].flat() : value;
  };
  return Object.fromEntries(keys.map((key) => [key.name, valueOf(key)]));
}

/**
 * @param {Partial<StyleKey>} key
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
    throw new Refusal("A cell has a value that is not a number.");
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
    hidden: false,
    ...scenario,
    total: completeCell(scenario.total),
  });
  /** @type {(entity: any) => Entity} */
  const entityOf = (entity) => {
    if (entity.cells?.length !== given.scenarios.length)
      throw new Refusal(`${entity.name} needs one cell for each scenario.`);
    const cells = entity.cells.map(completeCell);
    const flags = { recorder: false, hidden: false, in_total: true };
    const colors = { color: null, dark_color: entity.color ?? null };
    return { short: entity.name, rank: 1, ...flags, ...colors, ...entity, cells };
  };
  /** @type {(host: any) => Host} */
  const hostOf = (host) => ({ short: host.entity, ...host });
  const texts = { title: given.metric, subtitle: "", axis_label: "", unit: "", data_note: "" };
  const rest = { notes: [], plotted: "mean_value", entity_label: "entities", entity_count: 0 };
  const view = { top: null, log: false };
  for (const [name, fallback] of Object.entries({ ...texts, ...rest, log: view.log }))
    if (name in given && typeof given[name] !== typeof fallback)
      throw new Refusal(`${name} cannot be ${JSON.stringify(given[name])}.`);
  if (!numberFits({ min: 1 }, given.top ?? 1))
    throw new Refusal("top must be a number of at least 1, or null for all.");
  return {
    ...given, // first for the order of its fields
    ...{ ...texts, ...rest, ...view, ...given },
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
 * @param {number} mostMiB
 */
async function readText(file, mostMiB) {
  if (file.size > mostMiB << 20) throw new Refusal(`It is larger than ${mostMiB} MiB.`);
  const buffer = await file.arrayBuffer().catch(() => null);
  if (!buffer) throw new Refusal("It is not a file that can be read.");
  const bytes = new Uint8Array(buffer);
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
 * The message of a browser's parser is no use to a reader, apart from the line that it may name.
 * @param {string} text
 * @param {string} fileName
 */
function parseSidecar(text, fileName) {
  if (!text.trim()) throw new Refusal("It is empty.");
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/\.json$/i.test(fileName) || !text.includes(`"${SIDECAR_FORMAT}"`)) return null;
    const line = /line (\d+) column/.exec(String(error))?.[1];
    throw new Refusal(`It is damaged or cut short${line ? `, at line ${line}` : ""}.`);
  }
}

/**
 * @param {File} file
 * @param {StyleKey[]} keys
 */
async function readSidecar(file, keys) {
  const given = parseSidecar(await readText(file, SIDECAR_MAX_MIB), file.name);
  if (given?.format !== SIDECAR_FORMAT)
    throw new Refusal(
      file.name.endsWith(".editor.json")
        ? "It is not a sidecar of etwpipe. For one of ETWView's, run etw-run first."
        : "It is not a chart's sidecar. Choose a file whose name ends in .editor.json, from the " +
            "folders beside this page.",
    );
  if (given.version !== SIDECAR_VERSION)
    throw new Refusal(
      `This editor reads version ${SIDECAR_VERSION}, not ${JSON.stringify(given.version)}.`,
    );
  if (!CHART_KINDS.includes(given.kind) || !given.scenarios?.length)
    throw new Refusal("It needs a known kind and at least one scenario.");
  return completeSidecar(given, keys);
}
