// A race as the scene has it: the course, each entrant's machine, and how far that has got. The server decides times
// and places by the same rules. These copies only keep the page moving between its events.

import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { perRevision } from "./derived.js";
import { allMachinesOf } from "./machines.js";
import { inOrder } from "./scene.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Mass, ObjectOf, SceneMirror } from "./scene.js" */
/** @typedef {ObjectOf<"course">} Course */
/** @typedef {ObjectOf<"entrant">} Entrant */
/**
 * @typedef {object} Machine
 * @property {Entrant} entrant
 * @property {Mass[]} masses Every free mass that is joined to the entrant's own, even by a broken link.
 * @property {Mass[]} body The largest piece of it that still hangs together.
 * @property {boolean} hasKeys Whether it can be driven.
 */

/** For an entrant that has no colour. */
const GREY = "6a6f9c";
/** @type {Mass[]} */
const NONE = [];

/** @type {(scene: SceneMirror) => Course | undefined} */
export const courseOf = (scene) => scene.objects.course.values().next().value;

/** @type {(course: Course) => 1 | -1} */
export const directionOf = ({ start, finish }) => (finish < start ? -1 : 1);

/** @type {(course: Course) => number} */
export const lengthOfCourse = ({ start, finish }) => Math.abs(finish - start);

/** @type {(entrant: { colour?: string | null }) => string} */
export const colourOfEntrant = ({ colour }) => `#${colour ?? GREY}`;

/**
 * @param {SceneMirror} scene
 * @returns {Machine[]}
 */
function findMachines(scene) {
  if (scene.objects.entrant.size === 0) return [];
  const machineAt = new Map(allMachinesOf(scene).flatMap((one) => [...one.masses].map((mass) => [mass, one])));
  return inOrder(scene.objects.entrant.values()).map((entrant) => {
    const seeds = scene.massesOf(entrant).filter(({ fixed }) => !fixed);
    const pieces = [...new Set(seeds.map((mass) => machineAt.get(mass) ?? { masses: [mass], body: [mass] }))];
    return {
      entrant,
      masses: pieces.flatMap(({ masses }) => [...masses]),
      body: pieces.reduce((largest, { body }) => (body.length > largest.length ? body : largest), NONE),
      hasKeys: seeds.some((mass) => machineAt.get(mass)?.keys.size),
    };
  });
}

/** The entrants' machines, in the order of their ids. They are found again after an edit, and not for each frame. */
export const entrantsOf = perRevision(findMachines);

/**
 * How far a machine's nose is past the start, as it is drawn. It is negative for one that has gone backwards.
 * @param {Course} course
 * @param {Machine} machine
 */
export function distanceOf(course, { body }) {
  const direction = directionOf(course);
  const reach = body.reduce((most, { shownX, radius }) => Math.max(most, direction * shownX + radius), -Infinity);
  return body.length > 0 ? Math.min(reach - direction * course.start, lengthOfCourse(course)) : 0;
}

/**
 * The machines, best first: those that have finished by their times, and the rest by distance.
 * @param {SceneMirror} scene
 */
export function runningOrder(scene) {
  const course = courseOf(scene);
  if (!course) return [];
  const never = Number.MAX_VALUE;
  return entrantsOf(scene)
    .map((machine) => ({ ...machine, time: machine.entrant.time ?? null, distance: distanceOf(course, machine) }))
    .sort((a, b) => (a.time ?? never) - (b.time ?? never) || b.distance - a.distance);
}

/**
 * The height of the ground: the highest solid link between nails that is not above `ceiling`, or else the floor.
 * @param {SceneMirror} scene
 * @param {number} x
 */
export function groundAt(scene, x, ceiling = Infinity) {
  let highest = 0;
  for (const { from, to, parts } of scene.springsWithParts) {
    if (!parts.solid || parts.broken || !from.fixed || !to.fixed) continue;
    const share = (x - from.shownX) / (to.shownX - from.shownX);
    const y = from.shownY + share * (to.shownY - from.shownY);
    if (share >= 0 && share <= 1 && y <= ceiling) highest = Math.max(highest, y);
  }
  return highest;
}

/** @type {(time: number, digits?: number) => string} Simulated seconds. */
export const formatTime = (time, digits = 2) => `${time.toFixed(digits)}\u00a0s`;

/** @type {(settings: Settings, distance: number) => string} */
export const formatDistance = (settings, distance) =>
  formatWithUnit(distance, unitOf(settings, METRE), (shown) =>
    shown.toFixed(settings.scale ? 1 : 0).replace(/^-(?=[0.]+$)/, ""),
  );
