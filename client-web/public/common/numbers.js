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

/** Digits in groups, as in 1,234,567 or India's 12,34,567, and then any decimals. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([., '])(?:\d{2,3}\2)*\d{3})((?!\2)[.,]\d*)?$/;
const DIGIT = /\p{Nd}/u;

/**
 * Unicode has each script's digits in a run from 0 to 9.
 * @param {string} digit
 */
function latinDigit(digit) {
  let value = 0;
  while (DIGIT.test(String.fromCodePoint(Number(digit.codePointAt(0)) - value - 1))) value++;
  return String(value % 10);
}

/** @param {string} locale */
export function hasDecimalComma(locale) {
  try {
    return (1.5).toLocaleString(locale).includes(",");
  } catch {
    // Some browsers give the system's locale as it is, and "C" is no language.
    return false;
  }
}

/**
 * Reads a typed number: in any script's digits, with a decimal point or comma, and perhaps with its thousands marked.
 * Gives NaN for anything else, and for what could as well mean a thousand times more.
 * @param {string} text
 */
export function parseNumber(text, locale = navigator.language) {
  let plain = text
    .replace(/[\s\uff00-\uffef]/g, (wide) => wide.normalize("NFKC"))
    .trim()
    .replaceAll("−", "-")
    .replace("٫", ".")
    .replace(/[’٬]/g, "'");
  plain = plain.replace(/\p{Nd}/gu, latinDigit);
  const [, whole, mark, decimals = ""] = GROUPED.exec(plain) ?? [];
  // As in 1,250 and 1.250, where the only mark may be a decimal one.
  const isLone = whole && !decimals && /^[^.,]+[.,]\d+$/.test(whole);
  const usesComma = hasDecimalComma(locale);
  // Fields show a decimal point in every language, but never a last 0 after it.
  if (isLone && usesComma && /(,000|\.\d\d0)$/.test(whole)) return Number.NaN;
  if (whole && (!isLone || (mark === "," && !usesComma))) plain = whole.replaceAll(mark, "") + decimals;
  plain = plain.replace(",", ".");
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : Number.NaN;
}

/**
 * What to say, after a field's name, of text that `parseNumber` could not read.
 * @param {string} text
 */
export function whyNoNumber(text, otherwise = "must be a number") {
  const [small, large] = [".", ""].map((mark) => parseNumber(text.replace(/[.,]/, mark), "en"));
  const isUnclear = Math.abs(large / small - 1000) < 1e-6;
  return isUnclear ? `could be ${small} or ${large}, so type one of those` : otherwise;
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
