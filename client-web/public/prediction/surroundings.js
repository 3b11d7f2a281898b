// Chooses the part of a scene that a prediction looks at, so that its cost does not grow with the scene.

import { isSolid } from "../scene/solids.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, SceneMirror, Spring } from "../scene/scene.js" */

/** The most masses that are taken for being joined to the hand's, and the most again for being in their way. */
export const MOST_MASSES = 400;

/**
 * The masses in the hand, those that are joined to them, and then what they could hit, nearest first.
 * @param {SceneMirror} scene
 * @param {Mass[]} inHand
 * @param {Point} pointer
 * @returns {Map<Mass, Spring[]>} Each with all its unbroken links, which may lead to masses that are left out.
 */
export function surroundingsOf(scene, inHand, pointer) {
  /** @type {Map<Mass, Spring[]>} */
  const found = new Map();
  /** @type {(seeds: Mass[], most: number) => void} A breadth-first search. */
  function spread(seeds, most) {
    const queue = new Set(seeds);
    for (const mass of queue) {
      if (found.size >= most) return;
      if (found.has(mass)) continue;
      const links = scene.packed.springsOn(mass).filter(({ parts }) => !parts.broken);
      found.set(mass, links);
      if (!mass.fixed || inHand.includes(mass)) for (const { from, to } of links) queue.add(from).add(to);
    }
  }
  spread(inHand, MOST_MASSES);

  /** @type {(from: Mass, to?: Mass) => number} To the box around a mass or a link. */
  const distanceTo = (from, to = from) =>
    Math.max(gapTo(pointer.x, from.shownX, to.shownX), gapTo(pointer.y, from.shownY, to.shownY));
  const solids = isSolid(scene.settings) ? [...scene.having("spring", isSolidLink)] : [];
  const ends = nearest(solids, ({ from, to }) => distanceTo(from, to)).flatMap(({ from, to }) => [from, to]);
  const discs = scene.settings.collisions || solids.length > 0 ? nearest(scene.packed.masses, distanceTo) : [];
  spread(ends, 1.5 * MOST_MASSES);
  spread(discs, 2 * MOST_MASSES);
  return found;
}

/** @param {Spring} link */
const isSolidLink = ({ parts }) => parts.solid;

/** @type {(at: number, a: number, b: number) => number} */
const gapTo = (at, a, b) => Math.max(Math.min(a, b) - at, at - Math.max(a, b), 0);

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => number} distanceTo
 */
function nearest(items, distanceTo) {
  const distances = new Float64Array(items.length).map((_, index) => distanceTo(items[index]));
  const furthest = distances.slice().sort()[MOST_MASSES] ?? Number.POSITIVE_INFINITY;
  return items.filter((_, index) => distances[index] <= furthest).sort((a, b) => distanceTo(a) - distanceTo(b));
}
