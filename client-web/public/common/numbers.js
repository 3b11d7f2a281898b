/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * A number short enough for a field.
 * @param {number} value
 */
export function formatNumber(value) {
  return String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(5)));
}

/**
 * Reads a typed number, with a decimal point or comma. Gives NaN for anything else.
 * @param {string} text
 */
export function parseNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/**
 * A measured number, to so many significant digits, with its trailing zeros.
 * @param {number} value
 */
export function formatSignificant(value, digits = 4) {
  const size = Math.abs(value);
  if (!Number.isFinite(value)) return "–";
  if (size === 0) return "0";
  const whole = size >= 10 ** digits - 0.5;
  const text =
    size < 1e-4 || size >= 1e7 ? value.toExponential(digits - 2) : whole ? value.toFixed() : value.toPrecision(digits);
  return text.replace("e+", "e").replaceAll("-", "−");
}
