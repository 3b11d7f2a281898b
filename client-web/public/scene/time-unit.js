// The same scene, counted in another unit of time. Lengths and masses keep their numbers, so nothing moves or changes
// size, and every other value is converted by its dimensions. The motion is then the same, only faster or slower.

/** @import { Property } from "../protocol/types.js" */

/** @type {Record<string, number | undefined>} */
const SECONDS_IN = { s: 1, "s²": 2, Hz: -1, N: -2, J: -2 };

/** @type {Record<string, number | undefined>} The powers of time in the properties that have no SI unit to tell by. */
const UNLABELLED = { clock: 1, food_clock: 1, wander_speed: -1.5 };

/**
 * The power of time in a property's unit: -1 for m/s, and -2 for N/m.
 * @param {Property} property
 */
export function timePowerOf({ name, kind }) {
  const symbol = (kind.type === "number" && kind.si?.symbol) || "";
  const [above = 0, below = 0] = symbol
    .split("/")
    .map((side) => side.split(/[· ]/).reduce((sum, unit) => sum + (SECONDS_IN[unit] ?? 0), 0));
  return UNLABELLED[name] ?? above - below;
}

/**
 * A value in a unit of time that is `longer` times the present one.
 * @param {Property} property
 * @param {number} value
 * @param {number} longer
 */
export function inTimeUnit(property, value, longer) {
  // Drag is the share that is left after one unit of time.
  const isDrag = (property.template_for?.property ?? property.name) === "velocity_kept";
  const converted = isDrag ? value ** longer : value * longer ** -timePowerOf(property);
  return converted === value ? value : Number(converted.toPrecision(8));
}
