// Colours that tell how a scene is loaded: links by their force, and masses by their displacement.

import { clamp } from "../common/numbers.js";
import { SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { restLengthOf } from "../scene/wave.js";
import { lengthOf } from "./figures.js";
import { STRAIN_STEPS } from "./palette.js";

/** @import { Body, Link, SceneMirror } from "../scene/scene.js" */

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
 * As much of a link's stretch as it resists with a force.
 * @param {SceneMirror} scene
 * @param {Link} link
 */
function resisted(scene, link) {
  const { kind, broken } = link.parts;
  if (broken || kind === "seek") return 0;
  return clamp(
    lengthOf(link) - restLengthOf(scene, link),
    kind === "rope" ? 0 : -Infinity,
    kind === "strut" ? 0 : Infinity,
  );
}

/**
 * Sorts links into shades by their force against the scene's mean, since a bridge and a jelly differ a thousandfold in
 * both force and stretch.
 * @param {SceneMirror} scene
 */
export function byStrain(scene) {
  const { springs } = scene;
  if (forces.length < springs.size) forces = new Float64Array(2 * springs.size);
  let index = 0;
  let sum = 0;
  for (const link of springs.values()) {
    const stretch = link.parts === SPRING_PART_DEFAULTS ? lengthOf(link) - link.rest_length : resisted(scene, link);
    // A hidden stiffness is not a number, and such a link is shaded by its stretch.
    const stiffness = Number.isNaN(link.stiffness) ? 1 : link.stiffness;
    const force = stiffness * (stretch - clamp(stretch, -NOISE, NOISE));
    forces[index++] = force;
    // The second term keeps the colours pale while everything is close to rest.
    sum += 0.5 * Math.abs(force) + 0.12 * stiffness;
  }
  const usual = sum / springs.size || 1;
  /** @type {Link[][]} */
  const shades = Array.from({ length: 2 * STRAIN_STEPS + 1 }, () => []);
  index = 0;
  for (const link of springs.values()) shades[shadeOf(forces[index++], usual)].push(link);
  return shades;
}

/**
 * The shade of each mass that has a link, by how far its first link is from rest. A link of no length has no
 * direction of its own, so there up and right count as stretched.
 * @param {SceneMirror} scene
 */
export function byDisplacement(scene) {
  /** @type {Map<Body, Link>} */
  const firsts = new Map();
  for (const link of scene.springs.values()) {
    for (const body of [link.from, link.to]) if (link.id < (firsts.get(body)?.id ?? Infinity)) firsts.set(body, link);
  }
  /** @type {Map<Body, number>} */
  const shades = new Map();
  for (const [body, link] of firsts) {
    const other = link.from === body ? link.to : link.from;
    const [dx, dy] = [body.shownX - other.shownX, body.shownY - other.shownY];
    const sign = link.rest_length > 0 ? 1 : Math.sign(Math.abs(dx) > Math.abs(dy) ? dx : dy);
    const displacement = sign * (lengthOf(link) - restLengthOf(scene, link));
    shades.set(body, shadeOf(displacement, USUAL_DISPLACEMENT * scene.settings.height));
  }
  return shades;
}
