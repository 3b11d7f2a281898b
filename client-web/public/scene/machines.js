// Finds the machines in a scene: free masses that are joined to one another. The server's `Structure::machine` joins
// them in the same way.

import { addToGroup } from "../common/group-by.js";
import { SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { givenName } from "./names.js";
import { hasKeys } from "./parts.js";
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
  const { packed, objects } = scene;
  /** @type {Map<Mass, SceneObject[]>} The hinges and skins on each mass. */
  const others = new Map();
  for (const object of [...objects.hinge.values(), ...objects.skin.values()]) {
    for (const mass of scene.massesOf(object)) addToGroup(others, mass, object);
  }
  const keyed = scene.having("spring", hasKeys);
  /** For each mass, the number of the last `spread` that reached it. */
  const reached = new Int32Array(packed.masses.length);
  let spreads = 0;

  /**
   * @param {Mass} seed
   * @param {boolean} crossesBroken
   */
  function spread(seed, crossesBroken) {
    const masses = [seed];
    /** @type {Set<SceneObject>} Its hinges, its skins, and its links that have keys. */
    const objects = new Set();
    let [isAnchored, hasBroken] = [false, false];
    reached[seed.index] = ++spreads;
    /** @param {Mass} next */
    const reach = (next) => {
      if (next.fixed) isAnchored = true;
      else if (reached[next.index] !== spreads) masses.push(next);
      reached[next.index] = spreads;
    };
    for (const mass of masses) {
      for (const spring of packed.springsOn(mass)) {
        hasBroken ||= spring.parts.broken;
        if (spring.parts.broken && !crossesBroken) continue;
        if (spring.parts !== SPRING_PART_DEFAULTS && keyed.has(spring)) objects.add(spring);
        reach(spring.from === mass ? spring.to : spring.from);
      }
      for (const object of others.get(mass) ?? []) {
        if (!objects.has(object)) scene.massesOf(object).forEach(reach);
        objects.add(object);
      }
    }
    return { masses, objects, isAnchored, hasBroken };
  }

  /** @type {Machine[]} */
  const machines = [];
  for (const seed of inOrder(packed.masses)) {
    if (seed.fixed || reached[seed.index] || (packed.springsOn(seed).length === 0 && !others.has(seed))) continue;
    const whole = spread(seed, true);
    const number = spreads;
    let largest = whole.hasBroken ? spread(seed, false) : whole;
    for (const mass of whole.hasBroken ? whole.masses : []) {
      if (reached[mass.index] !== number) continue;
      const piece = spread(mass, false);
      if (piece.masses.length > largest.masses.length) largest = piece;
    }
    const body = inOrder(largest.masses);
    machines.push({
      masses: new Set(whole.masses),
      body,
      keys: new Set([...whole.objects].flatMap((object) => keysOf(scene, object))),
      isAnchored: largest.isAnchored,
      name:
        body
          .filter(({ parts }) => parts.name)
          .map(givenName)
          .find(Boolean) ?? "",
    });
  }
  return machines;
}
