// Converts between units that people write, such as cm, N/mm, m/s² and kg m s^-1.

/** @typedef {{ size: number, powers: number[] }} ParsedUnit Its size in SI, and its powers of kg, m, s and degrees. */

/** @type {Map<string, [number, ...number[]]>} Each one's size, and then its powers. */
const UNITS = new Map([
  ["g", [1e-3, 1, 0, 0, 0]],
  ["m", [1, 0, 1, 0, 0]],
  ["s", [1, 0, 0, 1, 0]],
  ["min", [60, 0, 0, 1, 0]],
  ["h", [3600, 0, 0, 1, 0]],
  ["Hz", [1, 0, 0, -1, 0]],
  ["N", [1, 1, 1, -2, 0]],
  ["J", [1, 1, 2, -2, 0]],
  ["°", [1, 0, 0, 0, 1]],
  ["deg", [1, 0, 0, 0, 1]],
  ["rad", [180 / Math.PI, 0, 0, 0, 1]],
]);
/** @type {Record<string, number | undefined>} */
const PREFIXES = { k: 1e3, d: 0.1, c: 1e-2, m: 1e-3, μ: 1e-6 };

/**
 * @param {string} text
 * @returns {ParsedUnit | undefined}
 */
function parse(text) {
  const unit = { size: 1, powers: [0, 0, 0, 0] };
  // This makes ² a 2, and the micro sign a mu.
  const sides = text.normalize("NFKC").replaceAll("−", "-").split("/");
  for (const [side, factors] of sides.entries()) {
    for (const factor of factors.trim().split(/[\s·⋅*]+/)) {
      const [, name = "", exponent = "1"] = /^([^\d^-]+)(?:\^?(-?\d))?$/.exec(factor) ?? [];
      const prefix = UNITS.has(name) ? 1 : PREFIXES[name.charAt(0)];
      const known = UNITS.get(name) ?? UNITS.get(name.slice(1));
      if (!prefix || !known) return undefined;
      const power = Number(exponent) * (side > 0 ? -1 : 1);
      unit.size *= (prefix * known[0]) ** power;
      unit.powers = unit.powers.map((sum, index) => sum + power * known[index + 1]);
    }
  }
  return unit;
}

/**
 * @param {number} value
 * @param {string} fromUnit
 * @param {string} toUnit
 * @returns {number | null} Null if the two do not measure the same thing, or one is unknown.
 */
export function convert(value, fromUnit, toUnit) {
  if (fromUnit === toUnit) return value;
  const [from, to] = [parse(fromUnit), parse(toUnit)];
  if (!from || !to || from.powers.some((power, index) => power !== to.powers[index])) return null;
  // 0.07 m is 7 cm, and not 7.000000000000001.
  return Number(((value * from.size) / to.size).toPrecision(14));
}
