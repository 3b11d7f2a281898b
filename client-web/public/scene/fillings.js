// The values that new skins, and the links of new shapes, start with.

import { distance } from "./geometry.js";

/** @import { Point, Settings, SkinPatch } from "../protocol/types.js" */
/** @import { SceneMirror } from "./scene.js" */

const COLOURS = ["ff6b9d", "ffc233", "3ec9a7", "4dabf7", "b084f9", "ff8a4c"];
/** A balloon's gas would rest at this many times the most area that its outline can hold, which keeps it taut. */
const OVERFILL = 1.3;
/** A balloon's gas bears its own weight on a flat patch of this share of its radius. */
const FOOTPRINT = 0.6;
/** A new room's spring for each unit of mass, where gravity is 10. */
const FIRM = { stiffness: 200, damping: 6.7 };

/**
 * Skins take the colours in turn.
 * @param {SceneMirror} scene
 */
export function nextColour(scene) {
  return COLOURS[scene.objects.skin.size % COLOURS.length];
}

/**
 * The gravity that gas and motors are sized for. They must work in a world that has none, too.
 * @param {Settings} settings
 */
export function usualGravity({ gravity_strength }) {
  return Math.abs(gravity_strength) || 10;
}

/**
 * The gas that rounds a ring out and holds it up.
 * @param {Settings} settings
 * @param {Point[]} ring
 * @param {number} mass Of the whole ring.
 * @returns {SkinPatch}
 */
export function gasFor(settings, ring, mass) {
  const perimeter = ring.reduce((sum, point, i) => sum + distance(point, ring[(i + 1) % ring.length]), 0) || 1;
  const regularArea = perimeter ** 2 / (4 * ring.length * Math.tan(Math.PI / ring.length));
  const push = (mass * usualGravity(settings)) / ((FOOTPRINT * perimeter) / (2 * Math.PI));
  return { pressure: Number((push / (OVERFILL - 1)).toPrecision(2)), rest_area: OVERFILL * regularArea };
}

/**
 * The spring that a shape's are multiples of. With units, a new spring is soft enough to be seen stretching under one
 * mass, and a shape made of those would collapse. So it is made as firm for its weight as one in a new room.
 * @param {Settings} settings
 */
export function structuralSpring(settings) {
  const { scale, new_mass, new_stiffness, new_damping } = settings;
  const pace = scale ? Math.sqrt(usualGravity(settings) / 10) : 0;
  const [stiffness, damping] = [FIRM.stiffness * pace ** 2, FIRM.damping * pace].map((value) =>
    Number((value * new_mass).toPrecision(2)),
  );
  return stiffness > new_stiffness ? { stiffness, damping } : { stiffness: new_stiffness, damping: new_damping };
}
