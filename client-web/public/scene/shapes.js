// The shapes. Each turns a drag from one point to another into masses, and the pairs of them to join.

import { clamp } from "../common/numbers.js";
import { boxAround, distance, transformed } from "./geometry.js";

/** @import { Point } from "../protocol/types.js" */
/** @typedef {"rope" | "cloth" | "truss" | "jelly" | "balloon" | "box" | "wheel" | "motor"} ShapeName */

/**
 * @typedef {object} Shape
 * @property {(Point & { fixed?: boolean })[]} points
 * @property {[number, number][]} pairs
 * @property {number[]} [outline] The ring of points whose links are solid. Without one, all its links are.
 */

/**
 * @typedef {object} Recipe
 * @property {string} hint
 * @property {Point} size The drag that a plain click stands for.
 * @property {{ classic?: number, solid: number }} firmness Multiplies the stiffness of new springs, under each kind of
 *   contacts. A shape with no `classic` is made solid in any scene.
 * @property {number} [fineness] Divides the spacing where the shape is solid. A finer rim rolls more smoothly.
 * @property {number} [velocityKept] The drag of its masses where it is solid. Damping in the links hardly touches
 *   the slow swaying of a long span.
 * @property {boolean} [rods] Its links are rods.
 * @property {"colour" | "gas"} [filling] What the skin on its outline holds.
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
    const [across, last] = [columns + 1, shape.points.length - 1];
    const half = [...series(columns, (i) => i), ...series(rows, (i) => columns + i * across)];
    return { ...shape, outline: [...half, ...half.map((i) => last - i)] };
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
    outline: series(spokes, (i) => i),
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
  const outline = [...series(bays + 1, (i) => 2 * i), ...series(bays, (i) => 2 * (bays - i) - 1)];
  return { points, pairs: [...every(1), ...every(2)], outline };
}

/** @type {Recipe["make"]} */
function balloon(middle, edge, spacing) {
  const sides = Math.max(10, piecesIn(2 * Math.PI * distance(middle, edge), spacing / 2, 60));
  return {
    points: series(sides, (i) => transformed(edge, middle, { rotate: (360 * i) / sides })),
    pairs: series(sides, (i) => [i, (i + 1) % sides]),
    outline: series(sides, (i) => i),
  };
}

/** @type {Recipe["make"]} */
function box(from, to, spacing) {
  const { left, right, bottom, top } = boxAround([from, to]);
  const [x, y] = [Math.max(right, left + spacing / 2), Math.min(bottom, top - spacing / 2)];
  return {
    points: [
      { x: left, y: top },
      { x, y: top },
      { x, y },
      { x: left, y },
    ],
    // One diagonal makes it rigid.
    pairs: series(5, (i) => (i < 4 ? [i, (i + 1) % 4] : [0, 2])),
    outline: [0, 1, 2, 3],
  };
}

/** @type {Record<ShapeName, Recipe>} */
export const SHAPES = {
  rope: {
    hint: "Drag out a rope, from its nail to its end.",
    size: { x: 190, y: 0 },
    firmness: { classic: 1, solid: 1 },
    make: rope,
  },
  cloth: {
    hint: "Drag out a cloth, from corner to corner.",
    size: { x: 192, y: -144 },
    firmness: { classic: 1, solid: 0.5 },
    make: grid(false),
  },
  truss: {
    hint: "Drag out a truss, from end to end.",
    size: { x: 300, y: 0 },
    firmness: { classic: 5, solid: 3 },
    velocityKept: 0.6,
    make: truss,
  },
  jelly: {
    hint: "Drag out a jelly, from corner to corner.",
    size: { x: 120, y: -120 },
    firmness: { classic: 1, solid: 0.2 },
    filling: "colour",
    make: grid(true),
  },
  balloon: {
    hint: "Drag out a balloon, from its middle to its edge.",
    size: { x: 50, y: 0 },
    firmness: { solid: 0.5 },
    filling: "gas",
    make: balloon,
  },
  box: {
    hint: "Drag out a box, from corner to corner.",
    size: { x: 120, y: -40 },
    firmness: { solid: 1 },
    rods: true,
    filling: "colour",
    make: box,
  },
  wheel: {
    hint: "Drag out a wheel, from its hub to its rim.",
    size: { x: 70, y: 0 },
    firmness: { classic: 2, solid: 1 },
    fineness: 1.6,
    filling: "colour",
    make: wheel,
  },
  motor: {
    hint: "Tap a mass, a link or a box to give it a wheel.",
    size: { x: 36, y: 0 },
    firmness: { solid: 1 },
    filling: "colour",
    fineness: 2.2,
    make: wheel,
  },
};
