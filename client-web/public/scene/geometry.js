import { clamp } from "../common/numbers.js";
import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { NAIL_RADIUS } from "../protocol/tables.js";

/** @import { Point, Settings } from "../protocol/types.js" */
/** @typedef {{ left: number, right: number, bottom: number, top: number }} Box */
/** @typedef {Point & { radius: number }} Disc */

/**
 * The radius of a mass that has none set, as `Mass::radius` in the protocol crate. One whose mass is hidden is drawn
 * with the stand-in for it.
 * @param {{ mass: number, fixed: boolean }} mass
 */
export function radiusOf({ mass, fixed }) {
  return fixed ? NAIL_RADIUS : clamp(Math.floor(2 * Math.log(4 * (mass || HIDDEN_STAND_INS.mass.mass) + 1)), 1, 64);
}

/**
 * A mass where it is drawn.
 * @param {{ shownX: number, shownY: number, radius: number }} mass
 * @returns {Disc}
 */
export function discOf({ shownX, shownY, radius }) {
  return { x: shownX, y: shownY, radius };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * The length of a spring as it is drawn.
 * @param {Record<"from" | "to", { shownX: number, shownY: number }>} spring
 */
export function lengthOf({ from, to }) {
  return Math.sqrt((to.shownX - from.shownX) ** 2 + (to.shownY - from.shownY) ** 2);
}

/**
 * @param {Point[]} points
 * @returns {Box}
 */
export function boxAround(points) {
  const box = { left: Infinity, right: -Infinity, bottom: Infinity, top: -Infinity };
  for (const { x, y } of points) {
    box.left = Math.min(box.left, x);
    box.right = Math.max(box.right, x);
    box.bottom = Math.min(box.bottom, y);
    box.top = Math.max(box.top, y);
  }
  return box;
}

/**
 * The box around the places where masses are drawn.
 * @param {Iterable<{ shownX: number, shownY: number }>} masses
 * @returns {Box}
 */
export function boxAroundMasses(masses) {
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const { shownX, shownY } of masses) {
    left = Math.min(left, shownX);
    right = Math.max(right, shownX);
    bottom = Math.min(bottom, shownY);
    top = Math.max(top, shownY);
  }
  return { left, right, bottom, top };
}

/** @param {Box} box */
export function middleOf({ left, right, bottom, top }) {
  return { x: (left + right) / 2, y: (bottom + top) / 2 };
}

/**
 * @param {Box} box
 * @param {number} by On every side.
 * @returns {Box}
 */
export function padded({ left, right, bottom, top }, by) {
  return { left: left - by, right: right + by, bottom: bottom - by, top: top + by };
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export function contains({ left, right, bottom, top }, { x, y }) {
  return x >= left && x <= right && y >= bottom && y <= top;
}

/**
 * The nearest point of the grid, if snapping is on.
 * @param {Settings} settings
 * @param {Point} point
 */
export function snap({ grid_snap, grid_size }, { x, y }) {
  if (!grid_snap || grid_size === 0) return { x, y };
  return { x: Math.round(x / grid_size) * grid_size, y: Math.round(y / grid_size) * grid_size };
}

/**
 * Mirrors, scales and then turns a point about another, as the `transform` command does.
 * @param {Point} point
 * @param {Point} about
 * @param {{ mirror?: string | null, scale?: number, rotate?: number }} transform
 */
export function transformed(point, about, { mirror, scale = 1, rotate = 0 }) {
  const x = (point.x - about.x) * (mirror === "horizontal" ? -scale : scale);
  const y = (point.y - about.y) * (mirror === "vertical" ? -scale : scale);
  const [sin, cos] = [Math.sin((rotate * Math.PI) / 180), Math.cos((rotate * Math.PI) / 180)];
  return { x: about.x + x * cos - y * sin, y: about.y + x * sin + y * cos };
}
