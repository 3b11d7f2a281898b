// Colours that tell how a scene is loaded: springs by their force, and masses by their displacement.

import { clamp } from "../common/numbers.js";
import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { lengthOf } from "../scene/geometry.js";
import { tensionOf } from "../scene/tension.js";
import { restLengthOf } from "../scene/wave.js";
import { STRAIN_STEPS } from "./palette.js";

/** @import { Mass, Spring, SceneMirror } from "../scene/scene.js" */

/** A change of length smaller than this may be only the rounding in frames. */
const NOISE = 0.06;
/** The displacement that is about two thirds of the way to full colour, as a share of the world's height. */
const USUAL_DISPLACEMENT = 0.04;

/** Kept between frames, to spare an allocation as large as the scene. */
let forces = new Float64Array(0);

/**
 * Which of the palette's shades shows a value.
 * @param {number} value
 * @param {number} usual
 */
function shadeOf(value, usual) {
  return Math.round(((clamp((1.35 * value) / (Math.abs(value) + usual), -1, 1) || 0) + 1) * STRAIN_STEPS);
}

/**
 * The force that a spring is shaded by, with the share that may be rounding taken off.
 * @param {SceneMirror} scene
 * @param {Spring} spring
 * @param {number} stiffness
 */
function shadedForce(scene, spring, stiffness) {
  const { parts } = spring;
  // A seeking spring always pulls the same, and a rod never stretches, so they show no load. A stick's force is
  // unknown, so its stretch is shown.
  if (parts.kind === "seek" || parts.kind === "rod") return 0;
  const law = parts.kind === "stick" ? { kind: /** @type {const} */ ("spring"), broken: parts.broken } : parts;
  const force = tensionOf(law, stiffness, lengthOf(spring), restLengthOf(scene, spring));
  return force - clamp(force, -stiffness * NOISE, stiffness * NOISE);
}

/**
 * Sorts springs into shades by their force against the scene's mean, since a bridge and a jelly differ a thousandfold
 * in both force and stretch.
 * @param {SceneMirror} scene
 */
export function byStrain(scene) {
  const { springs } = scene;
  if (forces.length < springs.size) forces = new Float64Array(2 * springs.size);
  let index = 0;
  let sum = 0;
  for (const spring of springs.values()) {
    // A hidden stiffness is not a number, and such a spring is shaded by its stretch.
    const stiffness = Number.isNaN(spring.stiffness) ? HIDDEN_STAND_INS.spring.stiffness : spring.stiffness;
    const force = shadedForce(scene, spring, stiffness);
    forces[index++] = force;
    // The second term keeps the colours pale while everything is close to rest.
    sum += 0.5 * Math.abs(force) + 0.12 * stiffness;
  }
  const usual = sum / springs.size || 1;
  /** @type {Spring[][]} */
  const shades = Array.from({ length: 2 * STRAIN_STEPS + 1 }, () => []);
  index = 0;
  for (const spring of springs.values()) shades[shadeOf(forces[index++], usual)].push(spring);
  return shades;
}

/**
 * The shade of each mass that has a spring, by how far its first spring is from rest. A spring of no length has no
 * direction of its own, so there up and right count as stretched.
 * @param {SceneMirror} scene
 */
export function byDisplacement(scene) {
  /** @type {Map<Mass, Spring>} */
  const firsts = new Map();
  for (const spring of scene.springs.values()) {
    for (const mass of [spring.from, spring.to])
      if (spring.id < (firsts.get(mass)?.id ?? Infinity)) firsts.set(mass, spring);
  }
  /** @type {Map<Mass, number>} */
  const shades = new Map();
  for (const [mass, spring] of firsts) {
    const other = spring.from === mass ? spring.to : spring.from;
    const [dx, dy] = [mass.shownX - other.shownX, mass.shownY - other.shownY];
    const sign = spring.rest_length > 0 ? 1 : Math.sign(Math.abs(dx) > Math.abs(dy) ? dx : dy);
    const displacement = sign * (lengthOf(spring) - restLengthOf(scene, spring));
    shades.set(mass, shadeOf(displacement, USUAL_DISPLACEMENT * scene.settings.height));
  }
  return shades;
}
