// What links make of masses: structures, and the closed loops in them.

/** @import { Mass, SceneMirror, Spring } from "./scene.js" */

/**
 * Each mass's neighbours along the unbroken ones of some links.
 * @param {Iterable<Spring>} links
 */
export function neighboursAlong(links) {
  /** @type {Map<Mass, Set<Mass>>} */
  const neighbours = new Map();
  for (const { from, to, parts } of links) {
    if (parts.broken) continue;
    neighbours.set(from, (neighbours.get(from) ?? new Set()).add(to));
    neighbours.set(to, (neighbours.get(to) ?? new Set()).add(from));
  }
  return neighbours;
}

/**
 * These masses and all that are joined to them. A way through a nail does not count, but the nail does.
 * @param {SceneMirror} scene
 * @param {Mass[]} masses
 */
export function structureOf(scene, masses) {
  const { packed } = scene;
  const found = [...new Set(masses)];
  const isFound = new Uint8Array(packed.masses.length);
  for (const { index } of found) isFound[index] = 1;
  for (const mass of found) {
    if (mass.fixed) continue;
    for (const { from, to, parts } of packed.springsOn(mass)) {
      const next = from === mass ? to : from;
      if (parts.broken || isFound[next.index]) continue;
      isFound[next.index] = 1;
      found.push(next);
    }
  }
  return found;
}

/**
 * The springs that end at any of some masses, in order.
 * @param {SceneMirror} scene
 * @param {Mass[]} masses
 */
export function springsOn({ packed }, masses) {
  const isTaken = new Uint8Array(packed.masses.length);
  for (const { index } of masses) isTaken[index] = 1;
  const { springs, ends } = packed;
  return springs.filter((_, index) => isTaken[ends[2 * index]] | isTaken[ends[2 * index + 1]]);
}

/**
 * The masses of the shortest loop that a link is part of, in order.
 * @param {SceneMirror} scene
 * @param {Spring} link
 */
export function loopThrough(scene, { from, to }) {
  const neighbours = neighboursAlong(scene.springs.values());
  neighbours.get(from)?.delete(to);
  /** @type {Map<Mass, Mass | undefined>} A breadth-first search: each mass, and the one that it was reached from. */
  const previous = new Map([[from, undefined]]);
  for (const mass of previous.keys()) {
    for (const next of neighbours.get(mass) ?? []) if (!previous.has(next)) previous.set(next, mass);
    if (previous.has(to)) break;
  }
  const loop = [];
  for (let mass = /** @type {Mass | undefined} */ (to); mass; mass = previous.get(mass)) loop.push(mass);
  return loop.length > 2 ? loop : undefined;
}

/**
 * The masses of the loop around the outside of some links, in order. It walks from the leftmost mass and always takes
 * the sharpest right turn, until it meets its own path.
 * @param {Spring[]} links
 */
export function loopAround(links) {
  const neighbours = neighboursAlong(links);
  if (neighbours.size < 3) return undefined;
  const path = [[...neighbours.keys()].reduce((a, b) => (b.shownX < a.shownX ? b : a))];
  let back = Math.PI;
  for (let steps = 0; steps < 2 * links.length; steps++) {
    const here = path[path.length - 1];
    /** @param {Mass} mass */
    const bearing = (mass) => Math.atan2(mass.shownY - here.shownY, mass.shownX - here.shownX);
    /** @param {Mass} mass Going back comes last. */
    const turn = (mass) => (bearing(mass) - back + 4 * Math.PI - 1e-9) % (2 * Math.PI);
    const next = [...(neighbours.get(here) ?? [])].reduce((a, b) => (turn(b) < turn(a) ? b : a));
    back = bearing(next) + Math.PI;
    const met = path.indexOf(next);
    if (met < 0) path.push(next);
    else if (met < path.length - 2) return path.slice(met);
    // A loose end is walked out and back, and is no part of the loop.
    else path.pop();
  }
  return undefined;
}
