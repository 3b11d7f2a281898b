// Finds the machines in a scene: free masses that are joined to one another. The server's `Structure::machine` joins
// them in the same way.

import { givenName } from "./names.js";
import { inOrder } from "./scene.js";
import { isSolid } from "./solids.js";

/** @import { DriveKey } from "../protocol/types.js" */
/** @import { Mass, SceneMirror, SceneObject } from "./scene.js" */
/** @typedef {Exclude<DriveKey, "none">} Key */

/**
 * @typedef {object} Machine
 * @property {Set<Mass>} masses With whatever a broken link held.
 * @property {Mass[]} body Those that still hang together.
 * @property {Set<Key>} keys
 * @property {boolean} isAnchored Whether it is joined to a nail, and so goes nowhere.
 * @property {string} name That of the first of its masses that has one, if any has.
 */

/**
 * The keys that do something to an object.
 * @param {SceneMirror} scene
 * @param {SceneObject} object
 */
function keysOf({ settings }, object) {
  /** @type {DriveKey[]} */
  const keys = [];
  if (object.objectKind === "spring") {
    const { pull_key, relax_key, release_key } = object.parts;
    keys.push(pull_key, pull_key === "none" ? "none" : relax_key, release_key);
  } else if (object.objectKind === "hinge" && object.motor_speed !== null && isSolid(settings)) {
    keys.push(object.forwards_key, object.backwards_key);
  }
  return keys.filter((key) => key !== "none");
}

/**
 * Those that can be driven.
 * @param {SceneMirror} scene
 */
export function machinesOf(scene) {
  return allMachinesOf(scene).filter(({ keys }) => keys.size > 0);
}

/**
 * With keys or without, in the order of their first masses' ids.
 * @param {SceneMirror} scene
 * @returns {Machine[]}
 */
export function allMachinesOf(scene) {
  /** @type {Map<Mass, SceneObject[]>} */
  const joins = new Map();
  const { spring, hinge, skin } = scene.objects;
  for (const object of [...spring.values(), ...hinge.values(), ...skin.values()]) {
    for (const mass of scene.massesOf(object)) {
      if (!joins.has(mass)) joins.set(mass, []);
      joins.get(mass)?.push(object);
    }
  }

  /**
   * @param {Mass} seed
   * @param {(object: SceneObject) => boolean} follows
   */
  function spread(seed, follows) {
    const masses = new Set([seed]);
    /** @type {Set<SceneObject>} */
    const objects = new Set();
    let isAnchored = false;
    for (const mass of masses) {
      for (const object of joins.get(mass) ?? []) {
        if (objects.has(object) || !follows(object)) continue;
        objects.add(object);
        for (const next of scene.massesOf(object)) {
          if (next.fixed) isAnchored = true;
          else masses.add(next);
        }
      }
    }
    return { masses, objects, isAnchored };
  }

  /** @type {(object: SceneObject) => boolean} */
  const holds = (object) => object.objectKind !== "spring" || !object.parts.broken;
  /** @type {Machine[]} */
  const machines = [];
  const seen = new Set();
  for (const seed of inOrder(joins.keys())) {
    if (seed.fixed || seen.has(seed)) continue;
    const { masses, objects } = spread(seed, () => true);
    for (const mass of masses) seen.add(mass);
    const keys = new Set([...objects].flatMap((object) => keysOf(scene, object)));
    let largest = spread(seed, holds);
    const counted = new Set(largest.masses);
    for (const mass of masses) {
      if (counted.has(mass)) continue;
      const piece = spread(mass, holds);
      for (const one of piece.masses) counted.add(one);
      if (piece.masses.size > largest.masses.size) largest = piece;
    }
    const body = inOrder(largest.masses);
    machines.push({
      masses,
      body,
      keys,
      isAnchored: largest.isAnchored,
      name: body.map(givenName).find(Boolean) ?? "",
    });
  }
  return machines;
}
