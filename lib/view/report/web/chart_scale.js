// Figures as text, and the value axis.
"use strict";

const SIGNIFICANT_DIGITS = 4;

/**
 * As the tables have it: about four significant digits, and grouped thousands.
 * @param {number} value
 */
function formatFigure(value) {
  const options =
    Math.abs(value) >= 10 ** (SIGNIFICANT_DIGITS - 1)
      ? { maximumFractionDigits: 0 }
      : { maximumSignificantDigits: SIGNIFICANT_DIGITS };
  return value.toLocaleString("en-US", options);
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
 * It always includes zero.
 * @param {number[]} values
 * @param {number} steps At most about this many.
 * @returns {Scale}
 */
function linearScale(values, steps) {
  const low = least(values, 0);
  const high = greatest(values) - low > 1e-300 ? greatest(values) : 1;
  const rough = (high - low) / steps;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const step = values.every(Number.isInteger) ? Math.max(round, 1) : round;
  const first = Math.floor(low / step);
  const count = Math.ceil(high / step) - first;
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => (first + i) * step),
    low: 0,
    place: (value) => (value / step - first) / count,
  };
}

/**
 * Whole powers of ten. What is not positive is placed at the bottom.
 * @param {number[]} values
 * @param {number} steps
 * @returns {Scale}
 */
function logScale(values, steps) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  if (!powers.length) return linearScale(values, steps);
  const first = Math.ceil(least(powers)) - 1;
  const span = Math.ceil(greatest(powers, -Infinity)) - first;
  const stride = Math.ceil(span / (2 * steps));
  const count = Math.ceil(span / stride);
  return {
    ticks: Array.from({ length: count + 1 }, (_, i) => 10 ** (first + i * stride)),
    low: 10 ** first,
    place: (value) => (value > 0 ? (Math.log10(value) - first) / (count * stride) : 0),
  };
}
