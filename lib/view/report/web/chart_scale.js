// Figures as text, and the value axis, as in the images: see tests/data/chart_cases.json.
"use strict";

const MOST_STEPS = 8;
/** For rounding errors. */
const STEP_SLACK = 1e-9;
const LEAST_RANGE = 1e-100;

/**
 * As num_add_readable() has it for the tables: four significant digits, or grouped thousands.
 * @param {number} value
 */
function formatFigure(value) {
  const size = Math.abs(value);
  const scientific = size >= 1e18 || (size > 0 && size < 0.99995e-4);
  const format = new Intl.NumberFormat("en-US", {
    ...(size < 1000 || scientific ? { maximumSignificantDigits: 4 } : { maximumFractionDigits: 0 }),
    notation: scientific ? "scientific" : "standard",
    roundingMode: "halfEven",
  });
  // C rounds the exact binary value, and so does Intl if it gets all the digits.
  const [digits, power] = format.format(/** @type {any} */ (value.toPrecision(100))).split("E");
  return power
    ? `${digits}e${size < 1 ? "-" : "+"}${power.replace("-", "").padStart(2, "0")}`
    : digits;
}

/**
 * @param {number} value
 * @param {string} unit
 */
function formatAmount(value, unit) {
  if (!unit || unit === "count") return formatFigure(value);
  return formatFigure(value) + (unit === "%" ? "" : " ") + unit;
}

/**
 * @param {number[]} values
 * @param {number} [start]
 */
function greatest(values, start = 0) {
  return values.reduce((a, b) => Math.max(a, b), start);
}

/**
 * @param {number[]} values
 * @param {number} [start]
 */
function least(values, start = Infinity) {
  return values.reduce((a, b) => Math.min(a, b), start);
}

/**
 * It always includes zero, and may end half a step above its last tick.
 * @param {number[]} values
 * @returns {Scale}
 */
function linearScale(values) {
  const low = least(values, 0);
  const high = greatest(values) - low < LEAST_RANGE ? 1 : greatest(values);
  const power = Number(`1e${Math.floor(Math.log10((high - low) / MOST_STEPS))}`);
  const round = power * ([1, 2, 5].find((n) => n * power * MOST_STEPS >= high - low) ?? 10);
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  const first = Math.floor(low / step + STEP_SLACK);
  const steps = Math.ceil((high / step) * 2 - STEP_SLACK) / 2 - first;
  return {
    ticks: Array.from({ length: Math.floor(steps) + 1 }, (_, i) => (first + i) * step),
    low: 0,
    place: (value) => (value / step - first) / steps,
  };
}

/**
 * Whole powers of ten. What is not positive is placed at the bottom.
 * @param {number[]} values
 * @returns {Scale}
 */
function logScale(values) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  if (!powers.length) return linearScale(values);
  const first = Math.ceil(least(powers)) - 1;
  const span = Math.ceil(greatest(powers, -Infinity)) - first;
  const stride = Math.ceil(span / (2 * MOST_STEPS));
  const count = Math.ceil(span / stride);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => 10 ** (first + i * stride)),
    low: 10 ** first,
    place: (value) => (value > 0 ? (Math.log10(value) - first) / (count * stride) : 0),
  };
}
