// A scene with a scale shows and takes SI units. Its masses are in kilograms and its times in seconds already, so only
// the power of length in a unit matters.

/** @import { Property, Range, Settings, Si } from "../protocol/types.js" */
/** @typedef {{ symbol: string, factor: number }} Unit The scene's value is the one shown, times `factor`. */

export const METRE = { symbol: "m", lengths: 1 };
export const SECOND = { symbol: "s", lengths: 0 };
export const NEWTON = { symbol: "N", lengths: 1 };

/** What a slider offers of a mass in kilograms. */
const KILOGRAMS = /** @type {[number, number]} */ ([0.01, 10]);

/**
 * @param {Pick<Settings, "scale">} settings
 * @param {Si | null} si
 * @returns {Unit}
 */
export function unitOf({ scale }, si) {
  return scale && si ? { symbol: si.symbol, factor: scale ** si.lengths } : { symbol: "", factor: 1 };
}

/**
 * A label with its unit, if it has one.
 * @param {string} label
 * @param {{ symbol: string }} unit
 */
export function labelWithUnit(label, { symbol }) {
  return symbol ? `${label} (${symbol})` : label;
}

/**
 * A scene's value as text, with its unit.
 * @param {number} value
 * @param {Unit} unit
 * @param {(value: number) => string} format
 */
export function formatWithUnit(value, { symbol, factor }, format) {
  return format(value / factor) + (symbol && `\u00a0${symbol}`);
}

/**
 * @param {Pick<Settings, "scale"> & Partial<Settings>} settings
 * @param {Property} property
 * @returns {Unit}
 */
export function unitOfProperty(settings, { name, kind }) {
  if (kind.type !== "number" || !kind.si) return { symbol: (kind.type === "number" && kind.unit) || "", factor: 1 };
  // These strengths are accelerations times a distance to the power of their exponent.
  const exponents = {
    attraction_strength: settings.attraction_exponent,
    repulsion_strength: settings.repulsion_exponent,
  };
  return unitOf(settings, { ...kind.si, lengths: kind.si.lengths + (Reflect.get(exponents, name) ?? 0) });
}

/**
 * A range as it is shown.
 * @param {Range} range
 * @param {Unit} unit
 * @returns {Range}
 */
export function rangeIn(range, { symbol, factor }) {
  /** @param {number} value */
  const shown = (value) => Number((value / factor).toPrecision(12));
  const { min, max, usual } = range;
  // Whatever the scale, gravity's usual strengths are those of the planets.
  const usually = symbol === "kg" ? KILOGRAMS : symbol === "m/s²" ? usual : usual && [shown(usual[0]), shown(usual[1])];
  return { ...range, min: min && shown(min), max: max && shown(max), usual: /** @type {Range["usual"]} */ (usually) };
}

/**
 * The `inputmode` for a property. A phone's decimal keypad has no minus sign, so it suits only what is never negative.
 * @param {import("../protocol/types.js").Property["kind"]} kind
 */
export function keypadFor(kind) {
  return kind.type === "number" && kind.min !== null && kind.min >= 0 ? "decimal" : "text";
}
