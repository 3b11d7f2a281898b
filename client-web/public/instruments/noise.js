// How small a value must be to count as noise: rounding, or what is left of a motion that has died away. It follows
// from the world's size, the lightest mass and the scene's pace, so it suits a watch spring as well as a bridge.

import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { perRevision } from "../scene/derived.js";

/** @import { Quantity } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */

/** A share of the world's size. With the world fitted to a screen, it is about a hundredth of a pixel. */
const SHARE = 1e-5;
/** A swing can be measured when it is this many times the noise. */
export const LEAST_SWING = 10;

/**
 * A scene's usual sizes, in its own units.
 * @typedef {{ length: number, speed: number, acceleration: number, mass: number }} Sizes
 */

/** @type {[string, (sizes: Sizes) => number][]} Quantities, and their usual size. */
const USUAL = [
  ["x y length", ({ length }) => length],
  ["vx vy", ({ speed }) => speed],
  ["ax ay", ({ acceleration }) => acceleration],
  ["momentum", ({ mass, speed }) => mass * speed],
  ["fx fy force normal_x normal_y friction_x friction_y", ({ mass, acceleration }) => mass * acceleration],
  ["angle", () => 180],
  // Hinges and skins are about a tenth as large as their world.
  ["torque", ({ mass, acceleration, length }) => (mass * acceleration * length) / 10],
  ["area", ({ length }) => (length / 10) ** 2],
  ["pressure", ({ mass, acceleration, length }) => (10 * mass * acceleration) / length],
  // Energy goes as the square of a swing, so its noise is that of the least swing.
  [
    "kinetic elastic potential dissipated hands drivers initial",
    ({ mass, speed }) => SHARE * mass * (LEAST_SWING * speed) ** 2,
  ],
];
const USUAL_OF = new Map(USUAL.flatMap(([names, usual]) => names.split(" ").map((name) => [name, usual])));

const lightestOf = perRevision(({ masses }) => {
  let lightest = Infinity;
  // A hidden mass must not show in what is left out, so a host's screen passes over it as a pupil's does.
  for (const { mass, fixed, parts } of masses.values())
    if (!fixed && !parts.hide_mass && mass < lightest) lightest = mass;
  return Number.isFinite(lightest) ? lightest : HIDDEN_STAND_INS.mass.mass;
});

/**
 * @param {SceneMirror} scene
 * @param {Quantity | "momentum"} quantity
 * @returns {number} In the scene's own units.
 */
export function noiseOf(scene, quantity) {
  const { settings } = scene;
  const length = Math.max(settings.width, settings.height);
  // A second of play. Slow motion changes nothing about what is worth measuring.
  const time = Math.max(settings.speed, 1);
  const sizes = {
    length,
    speed: length / time,
    acceleration: length / time ** 2,
    get mass() {
      return lightestOf(scene);
    },
  };
  return SHARE * (USUAL_OF.get(quantity)?.(sizes) ?? 0);
}

/**
 * @param {number} value
 * @param {number} noise
 */
export function withoutNoise(value, noise) {
  return Math.abs(value) < noise ? 0 : value;
}
