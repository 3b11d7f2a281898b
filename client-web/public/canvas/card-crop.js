// Which part of a scene its card shows. The crop widens as the subject spreads, and follows machines that travel.

import { clamp } from "../common/numbers.js";
import { boxAround, contains } from "../scene/geometry.js";
import { structureOf } from "../scene/structure.js";
import { isOutdoors, worldBox } from "./draw-scene.js";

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
/** So much of such a course shows ahead of its machines, in their own lengths. It is what tells courses apart. */
const GROUND_AHEAD = { still: 2, playing: 0.6 };
const GROUND_BEHIND = 0.2;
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
 * It leaves the world only where the subject would be cut, or to show the ground.
 * @param {Box} subject
 * @param {Box} world
 * @param {boolean} hasGround Whether anything is drawn below the floor.
 * @returns {Crop}
 */
function cropOf({ left, right, bottom, top }, world, hasGround) {
  const widest = widestIn(world);
  const ground = hasGround && bottom < widest / 20 ? GROUND * Math.max((right - left) / ASPECT, top) : 0;
  const lowest = ground > 0 ? -ground : bottom;
  const needed = Math.max(right - left, (top - lowest) * ASPECT);
  const width = Math.max(clamp(needed * MARGIN, widest * LEAST_SHARE, widest), needed * 1.04);
  /** @type {(middle: number, span: number, from: number, to: number) => number} */
  const within = (middle, span, from, to) =>
    span >= to - from ? (from + to) / 2 : clamp(middle, from + span / 2, to - span / 2);
  const x = within((left + right) / 2, width, 0, world.right);
  return { x, y: within((lowest + top) / 2, width / ASPECT, -1.3 * ground, world.top), width };
}

export class CardCrop {
  #world;
  #hasGround;
  #subject;
  #follows;
  /** On a course, the length of its machines, with the sign of the way that it leads. Otherwise 0. */
  #length = 0;
  /** One for each `STEP` of the recording. The first is the still picture's. */
  #crops;

  /** @param {SceneMirror} scene */
  constructor(scene) {
    const { settings } = scene;
    const world = worldBox(settings);
    const all = [...scene.masses.values()].filter(
      ({ parts }) => parts.shape !== "hidden" || parts.driver !== "pointer",
    );
    const machines = machinesOf(scene);
    const { left, right } = boxOf(all, world);
    // Flat ground has no masses, so there the world's own length tells.
    const isCourse = machines.length > 0 && Math.max(right - left, world.right / 2) > TOO_LONG * widestIn(world);
    this.#follows = isCourse || machines.length >= all.length;
    this.#world = world;
    this.#hasGround = isOutdoors(settings) || settings.backdrop === "lab";
    this.#subject = this.#follows ? machines : all;
    const start = boxOf(this.#subject, world);
    if (isCourse) this.#length = (start.right - start.left) * Math.sign(world.right - start.left - start.right);
    this.#crops = [this.#cropAround(start, GROUND_AHEAD.still)];
  }

  /**
   * @param {Box} box
   * @param {number} lengths How much of a course to show beyond it.
   */
  #cropAround(box, lengths) {
    const [ahead, behind] = [lengths * this.#length, -GROUND_BEHIND * this.#length];
    const left = Math.max(box.left + Math.min(ahead, behind), 0);
    const right = Math.min(box.right + Math.max(ahead, behind), this.#world.right);
    return cropOf({ ...box, left, right }, this.#world, this.#hasGround);
  }

  /** @param {Mass[]} masses */
  around(masses) {
    return cropOf(boxOf(masses, this.#world), this.#world, this.#hasGround);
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
      this.#crops[step] = mix(
        this.#crops[step - 1],
        this.#cropAround(seen, GROUND_AHEAD.playing),
        STEP / (STEP + EASE),
      );
    }
  }

  /** @param {number} seconds Since the start. */
  at(seconds) {
    const step = Math.min(seconds / STEP, this.#crops.length - 1);
    return mix(this.#crops[Math.floor(step)], this.#crops[Math.ceil(step)], step % 1);
  }
}
