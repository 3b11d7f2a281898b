// What belongs to solid contacts, and the geometry of hinges and skins that drawing and picking share.

import { discOf, distance } from "./geometry.js";

/** @import { Delta, Point, Settings } from "../protocol/types.js" */
/** @import { Hinge, SceneMirror } from "./scene.js" */

/** @param {Settings} settings */
export function isSolid({ contacts }) {
  return contacts === "solid";
}

/**
 * Whether a change makes a rod, a solid link, a hinge, a motor or a skin.
 * @param {Delta} change
 */
export function needsSolid(change) {
  if (change.type === "set_hinges") return change.hinges.some(({ motor_speed }) => motor_speed);
  if (change.type === "add" && (change.hinges?.length || change.skins?.length)) return true;
  return (
    (change.type === "add" || change.type === "set_springs") &&
    change.springs.some(({ kind, solid }) => solid || kind === "rod")
  );
}

/**
 * The arc that stands for a hinge, anticlockwise from arm `a` to arm `b`. A motor's is nearly a circle, and turns with
 * arm `b`.
 * @param {SceneMirror} scene
 * @param {Hinge} hinge
 * @returns {Point[]}
 */
export function arcOf(scene, hinge) {
  const [a, pivot, b] = scene.massesOf(hinge).map(discOf);
  const [start, end] = [a, b].map(({ x, y }) => Math.atan2(y - pivot.y, x - pivot.x));
  const radius = Math.max(pivot.radius + 8, Math.min(0.45 * distance(a, pivot), 0.45 * distance(b, pivot), 24));
  const sweep =
    hinge.motor_speed === null ? (end - start + 2 * Math.PI) % (2 * Math.PI) : hinge.motor_speed < 0 ? -5 : 5;
  return Array.from({ length: 21 }, (_, i) => {
    const angle = end - sweep * (1 - i / 20);
    return { x: pivot.x + radius * Math.cos(angle), y: pivot.y + radius * Math.sin(angle) };
  });
}

/**
 * Whether a point is inside a ring, by the even-odd rule.
 * @param {Point[]} ring
 * @param {Point} point
 */
export function encloses(ring, { x, y }) {
  const crossed = ring.filter((a, i) => {
    const b = ring[(i + 1) % ring.length];
    return a.y > y !== b.y > y && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y);
  });
  return crossed.length % 2 === 1;
}
