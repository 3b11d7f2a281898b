// Walls are one-way: a mass put past one falls away for ever. So whatever a person places is kept inside those that are
// on.

import { clamp } from "../common/numbers.js";
import { snap } from "./geometry.js";

/** @import { Point, Settings } from "../protocol/types.js" */
/** @import { Box, Disc } from "./geometry.js" */

/** The server works a move out from its own positions, and rounding must not leave a rim a hair past a wall. */
const CLEARANCE = 1 / 16;

/**
 * The moves that leave every disc inside: from `left` to `right` along x, and from `bottom` to `top` along y.
 * @param {Settings} settings
 * @param {Disc[]} discs
 * @returns {Box}
 */
export function allowedMoves(settings, discs, clearance = CLEARANCE) {
  const allowed = { left: -Infinity, right: Infinity, bottom: -Infinity, top: Infinity };
  for (const disc of discs) {
    const { x, y } = disc;
    const radius = disc.radius + clearance;
    if (settings.wall_left) allowed.left = Math.max(allowed.left, radius - x);
    if (settings.wall_right) allowed.right = Math.min(allowed.right, settings.width - radius - x);
    if (settings.wall_bottom) allowed.bottom = Math.max(allowed.bottom, radius - y);
    if (settings.wall_top) allowed.top = Math.min(allowed.top, settings.height - radius - y);
  }
  return allowed;
}

/**
 * The nearest move that is allowed. What is too large for the world overhangs evenly.
 * @param {Box} allowed
 * @param {Point} move
 */
export function limitMove({ left, right, bottom, top }, move = { x: 0, y: 0 }) {
  return {
    x: left > right ? (left + right) / 2 : clamp(move.x, left, right),
    y: bottom > top ? (bottom + top) / 2 : clamp(move.y, bottom, top),
  };
}

/**
 * Whether a disc's middle is inside.
 * @param {Settings} settings
 * @param {Point} point
 */
export function isInside({ wall_left, wall_right, wall_bottom, wall_top, width, height }, { x, y }) {
  return !((wall_left && x < 0) || (wall_right && x > width) || (wall_bottom && y < 0) || (wall_top && y > height));
}

/**
 * The allowed moves, counting only the discs that are inside. Real scenes have masses far outside, which must not hold
 * the others back.
 * @param {Settings} settings
 * @param {Disc[]} discs
 * @param {Disc[]} moved Where each is to be measured from.
 */
export function allowedMovesOfInside(settings, discs, moved = discs) {
  const inside = moved.filter((_, index) => isInside(settings, discs[index]));
  return allowedMoves(settings, inside);
}

/**
 * Where a mass that is put down at `point` lands.
 * @param {Settings} settings
 * @param {Point} point
 * @param {number} radius
 */
export function placeInside(settings, point, radius) {
  return limitMove(allowedMoves(settings, [{ x: 0, y: 0, radius }], 0), snap(settings, point));
}
