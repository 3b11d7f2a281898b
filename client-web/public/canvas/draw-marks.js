// Small marks for the parts that a paused scene would not show: rails, drivers and locks.

import { boxAround, discOf, middleOf } from "../scene/geometry.js";
import { entrantsOf } from "../scene/race.js";
import { arcOf } from "../scene/solids.js";
import { curve } from "./outlines.js";

/** @import { Driver, Point } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Pen } from "./pen.js" */

/** Pixels that a rail shows beyond its mass, and half the size of a driver's badge. */
const RAIL = 12;
const BADGE = 5;
/** Pixels between a spring and its padlock. */
const BESIDE = 18;
/** A mass whose set radius is below this has no padlock. */
const SPECK = 2;
const NEAR = [-1, 0, 1];

/** @type {(...numbers: number[]) => Point[]} */
const through = (...numbers) => numbers.flatMap((x, i) => (i % 2 ? [] : [{ x, y: numbers[i + 1] }]));
const SQUIGGLE = curve(16, (t) => ({ x: 1.6 * t - 0.8 + 0.6 * Math.sin(9 * t), y: -0.7 * Math.cos(9 * t) }));

/** @type {Record<Driver, Point[]>} Each is one stroke, on a square from -1 to 1. */
const BADGES = {
  none: [],
  pointer: through(-0.7, 1, -0.7, -1, -0.1, -0.4, 0.8, -0.4, -0.7, 1),
  sine: curve(12, (t) => ({ x: 2 * t - 1, y: 0.8 * Math.sin(2 * Math.PI * t) })),
  pulse: through(-1, -0.6, -0.4, -0.6, 0, 0.8, 0.4, -0.6, 1, -0.6),
  load: through(0, 1, 0, -1, -0.7, -0.2, 0, -1, 0.7, -0.2),
  wander: SQUIGGLE,
  forage: curve(12, (t) => (t % 1 ? { x: Math.cos(2 * Math.PI * t), y: Math.sin(2 * Math.PI * t) } : { x: 0, y: 0 })),
  hop: curve(12, (t) => ({ x: 2 * t - 1, y: 1.6 * Math.abs(Math.sin(2 * Math.PI * t)) - 0.8 })),
};

const PADLOCK = [
  ...through(-0.5, 0.1, 0.8, 0.1, 0.8, -1, -0.8, -1, -0.8, 0.1, -0.5, 0.1),
  ...curve(8, (t) => ({ x: -0.5 * Math.cos(Math.PI * t), y: 0.55 + 0.55 * Math.sin(Math.PI * t) })),
  { x: 0.5, y: 0.1 },
];

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {string} stroke
 * @param {SceneMirror} part Those of its objects that have been drawn in full.
 */
export function drawMarks(pen, scene, stroke, part) {
  const pixel = 1 / pen.camera.scale;
  const rails = [];
  /** @type {Point[][]} */
  const badges = [];
  // A locked entrant is one thing, which a padlock on each part would bury.
  const sealed = new Set(entrantsOf(scene).flatMap(({ entrant, masses }) => (entrant.locked ? masses : [])));
  /** @type {(stroke: Point[], x: number, y: number) => Point[]} */
  const badge = (stroke, x, y) => stroke.map((at) => ({ x: x + at.x * BADGE * pixel, y: y + at.y * BADGE * pixel }));
  /** The cells of a grid that have a padlock. */
  const taken = new Set();
  /** @type {(x: number, y: number) => void} It is left out if it would touch another. */
  const padlock = (x, y) => {
    const [column, row] = [x, y].map((at) => Math.floor(at / (2 * BADGE * pixel)));
    if (NEAR.some((i) => NEAR.some((j) => taken.has(`${column + i} ${row + j}`)))) return;
    taken.add(`${column} ${row}`);
    badges.push(badge(PADLOCK, x, y));
  };
  for (const { from, to, parts } of part.springsWithParts) {
    const [x, y] = [(from.shownX + to.shownX) / 2, (from.shownY + to.shownY) / 2];
    const upright = Math.abs(from.shownX - to.shownX) < Math.abs(from.shownY - to.shownY);
    if (parts.locked && !["pole", "ground"].includes(parts.style) && !sealed.has(from))
      padlock(x + (upright ? BESIDE * pixel : 0), y + (upright ? 0 : BESIDE * pixel));
  }
  for (const mass of part.massesWithParts) {
    const { shownX, shownY, radius, parts } = mass;
    const rim = Math.max(radius, pen.leastRadius * pixel);
    const [dx, dy] = parts.rail === "vertical" ? [0, 1] : [1, 0];
    for (const side of parts.rail === "none" ? [] : [-1, 1]) {
      rails.push([rim, rim + RAIL * pixel].map((by) => ({ x: shownX + side * by * dx, y: shownY + side * by * dy })));
    }
    const aside = 0.75 * rim + (BADGE + 3) * pixel;
    if (parts.driver !== "none") badges.push(badge(BADGES[parts.driver], shownX + aside, shownY + aside));
    // The hidden ends of a stand and the beads of a string would bury the apparatus in padlocks.
    const isSpeck = parts.shape === "hidden" || (parts.radius ?? Infinity) < SPECK || sealed.has(mass);
    if (parts.locked && !isSpeck) padlock(shownX - aside, shownY + aside);
  }
  for (const object of [...part.objects.hinge.values(), ...part.objects.skin.values()]) {
    if (!object.locked || sealed.has(scene.massesOf(object)[0])) continue;
    const { x, y } =
      "pivot" in object ? arcOf(scene, object)[10] : middleOf(boxAround(scene.massesOf(object).map(discOf)));
    padlock(x, y + 2 * BADGE * pixel);
  }
  pen.paths(rails, { stroke, width: 1.5, alpha: 0.7, dash: [3, 2] });
  pen.paths(badges, { stroke, width: 1.5, round: true });
}
