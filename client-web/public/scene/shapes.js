// The shapes. Each turns a drag from one point to another into masses, and the pairs of them to join.

import { clamp } from "../common/numbers.js";
import { boxAround, distance, transformed } from "./geometry.js";

/** @import { Point } from "../protocol/types.js" */
/** @typedef {{ points: (Point & { fixed?: boolean })[], pairs: [number, number][] }} Shape */

/**
 * @typedef {object} Recipe
 * @property {string} label
 * @property {string} hint
 * @property {Point} size The drag that a plain click stands for.
 * @property {number} firmness Multiplies the stiffness of new springs, where the shape would not stand otherwise.
 * @property {(from: Point, to: Point, spacing: number) => Shape} make
 */

/**
 * @param {number} length
 * @param {number} spacing
 * @param {number} most
 */
function piecesIn(length, spacing, most) {
  return clamp(Math.round(length / spacing), 1, most);
}

/**
 * @template T
 * @param {number} length
 * @param {(index: number) => T} make
 */
function series(length, make) {
  return Array.from({ length }, (_, index) => make(index));
}

/** @type {Recipe["make"]} */
function rope(from, to, spacing) {
  const pieces = piecesIn(distance(from, to), spacing * 0.6, 200);
  return {
    points: series(pieces + 1, (i) => ({ ...transformed(to, from, { scale: i / pieces }), fixed: i === 0 })),
    pairs: series(pieces, (i) => [i, i + 1]),
  };
}

/**
 * A grid, row by row from the top. Bracing it keeps its shape; without, it hangs from nails along its top.
 * @param {boolean} braced
 * @returns {Recipe["make"]}
 */
function grid(braced) {
  return (from, to, spacing) => {
    const { left, right, bottom, top } = boxAround([from, to]);
    const [width, height] = [Math.max(right - left, spacing / 2), Math.max(top - bottom, spacing / 2)];
    const [columns, rows] = [width, height].map((side) => piecesIn(side, braced ? spacing : spacing * 0.6, 24));
    /** @type {Shape} */
    const shape = { points: [], pairs: [] };
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const here = shape.points.length;
        const above = here - columns - 1;
        const fixed = !braced && row === 0 && (column === columns || (column % 4 === 0 && column < columns - 1));
        shape.points.push({ x: left + (width * column) / columns, y: top - (height * row) / rows, fixed });
        if (column > 0) shape.pairs.push([here - 1, here]);
        if (row > 0) shape.pairs.push([above, here]);
        if (braced && row > 0 && column > 0) shape.pairs.push([above - 1, here], [above, here - 1]);
      }
    }
    return shape;
  };
}

/** @type {Recipe["make"]} */
function wheel(hub, rim, spacing) {
  const spokes = Math.max(6, piecesIn(2 * Math.PI * distance(hub, rim), spacing, 48));
  return {
    points: [...series(spokes, (i) => transformed(rim, hub, { rotate: (360 * i) / spokes })), hub],
    // Joining each to the next but one keeps the rim from folding between spokes.
    pairs: series(spokes, (i) => i).flatMap((i) =>
      [spokes, (i + 1) % spokes, (i + 2) % spokes].map((other) => /** @type {[number, number]} */ ([i, other])),
    ),
  };
}

/**
 * A Warren truss: a zigzag between two chords, nailed at both ends.
 * @type {Recipe["make"]}
 */
function truss(from, to, spacing) {
  const bays = piecesIn(distance(from, to), spacing * 1.25, 60);
  const upwards = to.x >= from.x ? 60 : -60;
  /** @param {number} bay */
  const joint = (bay) => transformed(to, from, { scale: bay / bays });
  const points = series(2 * bays + 1, (i) =>
    i % 2 === 0
      ? { ...joint(i / 2), fixed: i === 0 || i === 2 * bays }
      : transformed(joint((i + 1) / 2), joint((i - 1) / 2), { rotate: upwards }),
  );
  /** @type {(step: number) => [number, number][]} */
  const every = (step) => series(points.length - step, (i) => [i, i + step]);
  return { points, pairs: [...every(1), ...every(2)] };
}

/** @satisfies {Record<string, Recipe>} */
export const SHAPES = {
  rope: { label: "Rope", hint: "from its nail to its end", size: { x: 190, y: 0 }, firmness: 1, make: rope },
  cloth: { label: "Cloth", hint: "from corner to corner", size: { x: 192, y: -144 }, firmness: 1, make: grid(false) },
  wheel: { label: "Wheel", hint: "from its hub to its rim", size: { x: 70, y: 0 }, firmness: 2, make: wheel },
  jelly: { label: "Jelly", hint: "from corner to corner", size: { x: 120, y: -120 }, firmness: 1, make: grid(true) },
  truss: { label: "Truss", hint: "from end to end", size: { x: 300, y: 0 }, firmness: 5, make: truss },
};

/** With no more masses than this, every pair is joined. */
const FEW = 8;
const NEIGHBOURS = 5;

/**
 * The pairs that tie points into one firm body: all of them among a few, and otherwise near neighbours.
 * @param {Point[]} points
 * @returns {[number, number][]} A pair may come twice.
 */
export function pairsToConnect(points) {
  const all = series(points.length, (i) => i);
  /** @type {(i: number, j: number) => number} */
  const gap = (i, j) => distance(points[i], points[j]);
  /** @type {[number, number][]} */
  const pairs = [];
  for (const i of all) {
    const others = all.filter((j) => j !== i).map((j) => [gap(i, j), j]);
    others.sort(([a], [b]) => a - b);
    for (const [, j] of others.slice(0, points.length <= FEW ? FEW : NEIGHBOURS)) pairs.push([i, j]);
  }
  // Prim's spanning tree, since neighbours alone would leave distant clusters apart.
  const nearestInTree = new Map(all.slice(1).map((i) => [i, 0]));
  while (nearestInTree.size > 0) {
    const pair = [...nearestInTree].reduce((a, b) => (gap(b[0], b[1]) < gap(a[0], a[1]) ? b : a));
    pairs.push(pair);
    nearestInTree.delete(pair[0]);
    for (const [i, j] of nearestInTree) if (gap(i, pair[0]) < gap(i, j)) nearestInTree.set(i, pair[0]);
  }
  return pairs;
}
