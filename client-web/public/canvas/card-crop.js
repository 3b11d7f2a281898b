// Which part of a scene its card shows. The crop widens as the subject spreads, and follows machines that travel.

import { clamp } from "../common/numbers.js";
import { boxAround, contains } from "../scene/geometry.js";
import { structureOf } from "../scene/structure.js";
import { worldBox } from "./draw-scene.js";

/** @import { Box } from "../scene/geometry.js" */
/** @import { Recording } from "../scene/recording.js" */
/** @import { Mass, SceneMirror } from "../scene/scene.js" */
/** @typedef {{ x: number, y: number, width: number }} Crop Its middle and its width, in the world. */

export const ASPECT = 4 / 3;
/** The crop is this much larger than the subject, and at least this share of the largest that fits in the world. */
const MARGIN = 1.2;
const LEAST_SHARE = 0.42;
/** So much ground shows below a subject that stands on it, as a share of its height. */
const GROUND = 0.12;
/** A course that is this much wider than the largest crop is too long to show whole. */
const TOO_LONG = 1.3;
/** On such a course, this share of the largest crop shows some of the ground ahead. */
const COURSE_SHARE = 0.75;
/** In seconds: how far ahead the crop looks, in what steps, and how long it takes to get most of the way. */
const [AHEAD, STEP, EASE] = [0.6, 0.1, 0.25];

/** @type {(box: Box) => { x: number, y: number }[]} */
const cornersOf = ({ left, right, bottom, top }) => [
  { x: left, y: bottom },
  { x: right, y: top },
];

/** @type {(world: Box) => number} */
const widestIn = (world) => Math.min(world.right, world.top * ASPECT);

/** @type {(from: Crop, to: Crop, share: number) => Crop} */
const mix = (from, to, share) => ({
  x: from.x + share * (to.x - from.x),
  y: from.y + share * (to.y - from.y),
  width: from.width + share * (to.width - from.width),
});

/**
 * The masses of all that a motor or a muscle moves and no nail holds.
 * @param {SceneMirror} scene
 */
function machinesOf(scene) {
  const motors = [...scene.objects.hinge.values()].filter(({ motor_speed }) => motor_speed !== null);
  const muscles = [...scene.springsWithParts].filter(({ parts }) => parts.muscle);
  const unseen = new Set([...motors.map((motor) => scene.massesOf(motor)[1]), ...muscles.map(({ from }) => from)]);
  /** @type {Mass[]} */
  const found = [];
  for (const seed of unseen) {
    const structure = structureOf(scene, [seed]);
    for (const mass of structure) unseen.delete(mass);
    if (!structure.some(({ fixed }) => fixed)) found.push(...structure);
  }
  return found;
}

/**
 * The box around those of some masses that are inside the world.
 * @param {Mass[]} masses
 * @param {Box} world
 */
function boxOf(masses, world) {
  const corners = masses.flatMap(({ shownX: x, shownY: y, radius }) => {
    // A large ball needs some room around it to look like one.
    const reach = 1.4 * radius;
    const box = { left: x - reach, right: x + reach, bottom: y - reach, top: y + reach };
    return contains(world, { x, y }) ? cornersOf(box) : [];
  });
  if (corners.length === 0) return world;
  const { left, right, bottom, top } = boxAround(corners);
  return {
    left: Math.max(left, 0),
    right: Math.min(right, world.right),
    bottom: Math.max(bottom, 0),
    top: Math.min(top, world.top),
  };
}

/**
 * It leaves the world only where the subject would be cut.
 * @param {Box} subject
 * @param {Box} world
 * @param {number} leastShare
 * @returns {Crop}
 */
function cropOf({ left, right, bottom, top }, world, leastShare) {
  const widest = widestIn(world);
  // What is near the floor is seen to stand on it.
  const ground = bottom < widest / 20 ? GROUND * Math.max((right - left) / ASPECT, top) : 0;
  const lowest = ground > 0 ? -ground : bottom;
  const needed = Math.max(right - left, (top - lowest) * ASPECT);
  const width = Math.max(clamp(needed * MARGIN, widest * leastShare, widest), needed * 1.04);
  /** @type {(middle: number, span: number, from: number, to: number) => number} */
  const within = (middle, span, from, to) =>
    span >= to - from ? (from + to) / 2 : clamp(middle, from + span / 2, to - span / 2);
  const x = within((left + right) / 2, width, 0, world.right);
  return { x, y: within((lowest + top) / 2, width / ASPECT, -1.3 * ground, world.top), width };
}

export class CardCrop {
  #world;
  #subject;
  #follows;
  #leastShare;
  /** One for each `STEP` of the recording. The first is the still picture's. */
  #crops;

  /** @param {SceneMirror} scene */
  constructor(scene) {
    const world = worldBox(scene.settings);
    const all = [...scene.masses.values()].filter(
      ({ parts }) => parts.shape !== "hidden" || parts.driver !== "pointer",
    );
    const machines = machinesOf(scene);
    const { left, right } = boxOf(all, world);
    const isCourse = machines.length > 0 && right - left > TOO_LONG * widestIn(world);
    this.#follows = isCourse || machines.length >= all.length;
    this.#leastShare = isCourse ? COURSE_SHARE : LEAST_SHARE;
    this.#world = world;
    this.#subject = this.#follows ? machines : all;
    this.#crops = [cropOf(boxOf(this.#subject, world), world, this.#leastShare)];
  }

  /** @param {Recording} recording Of the same scene, which it leaves at its start. */
  plan(recording) {
    const steps = Math.ceil(recording.seconds / STEP);
    const ahead = Math.round(AHEAD / STEP);
    const boxes = Array.from({ length: steps + 1 }, (_, step) => {
      recording.show(step * STEP);
      return boxOf(this.#subject, this.#world);
    });
    recording.show(0);
    for (let step = 1; step <= steps; step++) {
      const seen = boxAround(boxes.slice(this.#follows ? step : 0, step + ahead + 1).flatMap(cornersOf));
      this.#crops[step] = mix(this.#crops[step - 1], cropOf(seen, this.#world, this.#leastShare), STEP / (STEP + EASE));
    }
  }

  /** @param {number} seconds Since the start. */
  at(seconds) {
    const step = Math.min(seconds / STEP, this.#crops.length - 1);
    return mix(this.#crops[Math.floor(step)], this.#crops[Math.ceil(step)], step % 1);
  }
}
