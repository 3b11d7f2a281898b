// The outlines that looks are made of, as points in the world.

import { lengthOf } from "../scene/geometry.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Segment } from "./pen.js" */

/**
 * Finds points by a line's own measure: a share of the way along it, a distance to its left, and one further on.
 * @param {Segment} line
 * @returns {(share: number, aside?: number, ahead?: number) => Point}
 */
export function along(line) {
  const { from, to } = line;
  const [dx, dy] = [to.shownX - from.shownX, to.shownY - from.shownY];
  const length = lengthOf(line);
  const [ux, uy] = length > 0 ? [dx / length, dy / length] : [1, 0];
  return (share, aside = 0, ahead = 0) => ({
    x: from.shownX + share * dx + ahead * ux - aside * uy,
    y: from.shownY + share * dy + ahead * uy + aside * ux,
  });
}

/**
 * The points of a curve, as its parameter goes from 0 to 1.
 * @param {number} pieces
 * @param {(t: number) => Point} pointAt
 */
export function curve(pieces, pointAt) {
  return Array.from({ length: pieces + 1 }, (_, i) => pointAt(i / pieces));
}

/**
 * A zigzag with straight ends.
 * @param {Segment} line
 * @param {number} radius
 */
export function coil(line, radius, corners = 14) {
  const at = along(line);
  const zigzag = Array.from({ length: corners }, (_, i) => at(0.14 + (0.72 * (i + 0.5)) / corners, radius * (-1) ** i));
  return [at(0), at(0.14), ...zigzag, at(0.86), at(1)];
}

/**
 * @param {Point} middle
 * @param {number} across
 * @param {number} upwards
 */
export function ellipse({ x, y }, across, upwards) {
  return curve(48, (t) => ({ x: x + across * Math.cos(2 * Math.PI * t), y: y + upwards * Math.sin(2 * Math.PI * t) }));
}

/**
 * @param {Point} middle
 * @param {number} across
 * @param {number} upwards
 */
export function rectangle({ x, y }, across, upwards) {
  // Going one corner further closes the outline with a join rather than two ends.
  return [0, 1, 2, 3, 0, 1].map((i) => ({ x: x + (i % 3 ? across : -across), y: y + (i < 2 ? upwards : -upwards) }));
}

/**
 * Two strands and the rungs between them, on a slant.
 * @param {Point} middle
 * @param {number} reach Half its length.
 */
export function helix({ x, y }, reach) {
  const [dx, dy] = [0.5 * reach, 0.87 * reach];
  const at = along({ from: { shownX: x - dx, shownY: y - dy }, to: { shownX: x + dx, shownY: y + dy } });
  /** @type {(t: number, side: number) => Point} */
  const strand = (t, side) => at(t, side * 0.42 * reach * Math.cos(2 * Math.PI * t));
  const rungs = [0.04, 0.42, 0.58, 0.96].map((t) => [strand(t, 1), strand(t, -1)]);
  return [curve(14, (t) => strand(t, 1)), curve(14, (t) => strand(t, -1)), ...rungs];
}
