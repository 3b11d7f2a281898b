// Colours that tell how a scene is loaded: springs by their force, and masses by their displacement.

import { clamp } from "../common/numbers.js";
import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { lengthOf } from "../scene/geometry.js";
import { tensionOf } from "../scene/tension.js";
import { restLengthOf } from "../scene/wave.js";
import { STRAIN_STEPS } from "./palette.js";

/** @import { Mass, Spring, SceneMirror } from "../scene/scene.js" */

/** A change of length smaller than this may be only the rounding in frames. */
export const NOISE = 0.06;
/** The displacement that is about two thirds of the way to full colour, as a share of the world's height. */
const USUAL_DISPLACEMENT = 0.04;

/**
 * Rounding and clamping by a table is several times faster, which a large scene needs. Only what is not a number falls
 * in the first place.
 */
const SHADES = Uint8Array.from({ length: 4 * STRAIN_STEPS }, (_, i) =>
  i ? clamp(i - STRAIN_STEPS, 0, 2 * STRAIN_STEPS) : STRAIN_STEPS,
);
const [GAIN, MIDDLE] = [1.35 * STRAIN_STEPS, 2 * STRAIN_STEPS + 0.5];

/** Kept between frames, to spare an allocation as large as the scene. */
let forces = new Float64Array(0);

/**
 * A part of a large scene is shaded as the whole is: by the usual force in that, and by links that the part may lack.
 * @type {WeakMap<SceneMirror, { usual: number, displacements: Map<Mass, number> }>}
 */
export const shadingOfParts = new WeakMap();

/**
 * Which of the palette's shades shows a value.
 * @param {number} value
 * @param {number} usual
 */
export const shadeOf = (value, usual) => SHADES[((GAIN * value) / (Math.abs(value) + usual) + MIDDLE) | 0];

/**
 * The law that a link is shaded by. A seeking spring always pulls the same, and a rod never stretches, so they show no
 * load. A stick's force is unknown, so its stretch is shown.
 * @param {Spring["parts"]} parts
 * @returns {Pick<Spring["parts"], "kind" | "broken">}
 */
export function shadedLaw(parts) {
  if (parts.kind === "stick") return { kind: "spring", broken: parts.broken };
  return parts.kind === "seek" ? { kind: "rod", broken: parts.broken } : parts;
}

/**
 * What a link adds to the usual force. The second term keeps the colours pale while everything is close to rest.
 * @type {(force: number, stiffness: number) => number}
 */
export const loadOf = (force, stiffness) => 0.5 * Math.abs(force) + 0.12 * stiffness;

/**
 * The force that a spring is shaded by, with the share that may be rounding taken off.
 * @param {SceneMirror} scene
 * @param {Spring} spring
 * @param {number} stiffness
 */
function shadedForce(scene, spring, stiffness) {
  const force = tensionOf(shadedLaw(spring.parts), stiffness, lengthOf(spring), restLengthOf(scene, spring));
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
    sum += loadOf(force, stiffness);
  }
  const usual = shadingOfParts.get(scene)?.usual ?? (sum / springs.size || 1);
  /** @type {Spring[][]} */
  const shades = Array.from({ length: 2 * STRAIN_STEPS + 1 }, () => []);
  index = 0;
  for (const spring of springs.values()) shades[shadeOf(forces[index++], usual)].push(spring);
  return shades;
}

/**
 * A spring of no length has no direction of its own, so there up and right count as stretched.
 * @param {number} dx From the spring's other end to the mass.
 * @param {number} dy
 * @param {number} rest Its rest length just now.
 * @param {boolean} hasLength
 * @param {number} height The world's.
 */
export function displacementShade(dx, dy, rest, hasLength, height) {
  const sign = hasLength ? 1 : Math.sign(Math.abs(dx) > Math.abs(dy) ? dx : dy);
  return shadeOf(sign * (Math.sqrt(dx * dx + dy * dy) - rest), USUAL_DISPLACEMENT * height);
}

/**
 * The shade of each mass that has a spring, by how far its first spring is from rest.
 * @param {SceneMirror} scene
 */
export function byDisplacement(scene) {
  const known = shadingOfParts.get(scene)?.displacements;
  if (known) return known;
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
    const rest = restLengthOf(scene, spring);
    shades.set(mass, displacementShade(dx, dy, rest, spring.rest_length > 0, scene.settings.height));
  }
  return shades;
}
