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
 * "1 mass", "2 masses", never broken across lines.
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  const ending = noun.endsWith("s") ? "es" : "s";
  return `${number.toLocaleString("en-GB")}\u00a0${noun}${number === 1 ? "" : ending}`;
}
