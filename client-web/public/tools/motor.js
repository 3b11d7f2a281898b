// Mounts a wheel with a motor on whatever it is dropped on. The motor is a hinge at the hub, between a mass of the
// chassis and one of the rim.

import { along } from "../canvas/outlines.js";
import { clamp } from "../common/numbers.js";
import { usualGravity } from "../scene/fillings.js";
import { discOf, distance, lengthOf } from "../scene/geometry.js";
import { gapToSpring, massAt, skinAt, springsNear } from "../scene/picking.js";

/** @import { SpringEnd } from "../editor/builder.js" */
/** @import { RoomState, ToolState } from "../editor/interfaces.js" */
/** @import { HingePatch, Settings } from "../protocol/types.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */
/** @import { Pointer } from "./registry.js" */

/**
 * @typedef {object} Mount
 * @property {SpringEnd} hub
 * @property {SpringEnd} anchor What the motor turns the wheel against.
 * @property {SpringEnd[]} stays The masses that new rods hold the hub to.
 * @property {Mass[]} chassis The masses of the scene that it is joined to.
 */

/** How far from a mass or a link, in world units, a wheel still joins it. */
const REACH = 16;
/** A hub in line with a link's ends would not be held sideways, so it is at least this far off that line. */
const STANDOFF = 12;

/** @param {Spring} link */
const bears = ({ parts }) => parts.style !== "ground" && !parts.broken;

/**
 * @param {RoomState & ToolState} editor
 * @param {Pointer} press
 * @returns {Mount}
 */
export function mountAt({ scene, builder }, press) {
  const reach = Math.max(press.reach, REACH);
  /** @param {Mass} mass */
  const neighboursOf = (mass) =>
    scene.packed
      .springsOn(mass)
      .filter(bears)
      .map(({ from, to }) => (from === mass ? to : from));
  /** @param {Mass} mass */
  const skips = (mass) => mass.fixed && neighboursOf(mass).length === 0 && distance(discOf(mass), press) >= mass.radius;
  const mass = massAt(scene, press, reach, { skips });
  const neighbours = mass ? neighboursOf(mass) : [];
  if (mass && neighbours.length > 0) {
    // The longest arm takes the motor's torque with the least force.
    const [anchor] = neighbours.sort((a, b) => lengthOf({ from: mass, to: b }) - lengthOf({ from: mass, to: a }));
    return { hub: mass, anchor, stays: [], chassis: [mass] };
  }

  const within = skinAt(scene, press) ? Infinity : reach;
  const links = mass ? [] : springsNear(scene, press, within).filter(bears);
  const link = links.reduce((a, b) => (gapToSpring(b, press) < gapToSpring(a, press) ? b : a), links[0]);
  if (link && gapToSpring(link, press) <= within) {
    const { from, to } = link;
    const length = lengthOf(link) || 1;
    const [ux, uy] = [(to.shownX - from.shownX) / length, (to.shownY - from.shownY) / length];
    const [dx, dy] = [press.x - from.shownX, press.y - from.shownY];
    const [share, left] = [clamp((dx * ux + dy * uy) / length, 0, 1), dy * ux - dx * uy];
    const aside = Math.abs(left) >= STANDOFF ? left : ux > 0 ? -STANDOFF : STANDOFF;
    const hub = { ...builder.pendingMass(along(link)(share, aside)), fixed: false };
    return { hub, anchor: share < 0.5 ? to : from, stays: [from, to], chassis: [from, to] };
  }

  // With nothing to turn against, it gets an arm of its own. On empty space both are nails, as in a mill.
  const hub = mass ?? builder.pendingMassNear(press, true);
  const anchor = builder.pendingMass({ x: hub.shownX, y: hub.shownY - 2 * STANDOFF }, hub.fixed);
  return { hub, anchor, stays: [anchor], chassis: mass ? [mass] : [] };
}

/**
 * A motor that rolls its wheel to the right. Its speed goes as `sqrt(g / r)`, at which a wheel of any size keeps to
 * the ground alike. Its torque would lift the wheel's own weight at the rim, which climbs hills and flips no cart.
 * It runs by itself until someone takes the machine.
 * @param {Settings} settings
 * @param {number} radius
 * @param {number} mass Of the whole wheel.
 * @returns {HingePatch}
 */
export function motorFor(settings, radius, mass) {
  const gravity = usualGravity(settings);
  const [speed, max_torque] = [80 * Math.sqrt(gravity / radius), mass * gravity * radius].map((value) =>
    Number(value.toPrecision(2)),
  );
  return { motor_speed: -speed, max_torque, forwards_key: "right", backwards_key: "left", runs_alone: true };
}
