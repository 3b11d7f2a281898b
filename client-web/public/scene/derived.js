// The page's controls ask their questions several times a second. These keep the answers that take a pass over a large
// scene, or over a large selection.

/** @import { SceneMirror, SceneObject } from "./scene.js" */

/** Objects that are so varied are not worth sorting out. */
export const MOST_SAMPLES = 1000;

/**
 * Keeps what a function gives until the scene's next change.
 * @template {object} S
 * @template T
 * @param {(scene: SceneMirror, subject: S) => T} compute It must not go by where the masses are shown.
 * @returns {(scene: SceneMirror, subject?: S) => T} Its subject, such as a list of objects, must never be changed.
 */
export function perRevision(compute) {
  /** @type {WeakMap<object, { revision: number, value: T }>} */
  const known = new WeakMap();
  return (scene, subject) => {
    let last = known.get(subject ?? scene);
    if (last?.revision !== scene.revision) {
      last = { revision: scene.revision, value: compute(scene, /** @type {S} */ (subject)) };
      known.set(subject ?? scene, last);
    }
    return last.value;
  };
}

/**
 * Objects of one kind, without each mass or spring whose parts, and whether it is fixed, are those of an earlier one. A
 * question about parts has the same answer for these as for all, and they are usually few.
 */
export const samplesOf = /** @type {<T extends SceneObject>(scene: SceneMirror, objects: T[]) => T[]} */ (
  perRevision((_, /** @type {SceneObject[]} */ objects) => {
    const kind = objects[0]?.objectKind;
    if (kind !== "mass" && kind !== "spring") return objects;
    const [free, fixed] = [new Set(), new Set()];
    /** @type {SceneObject[]} */
    const samples = [];
    let lastSeen;
    let lastParts;
    for (const object of objects) {
      const seen = object.objectKind === "mass" && object.fixed ? fixed : free;
      // Neighbours are mostly alike, which saves the look-up.
      if (seen === lastSeen && object.parts === lastParts) continue;
      lastSeen = seen;
      lastParts = object.parts;
      if (!seen.has(lastParts)) samples.push(object);
      seen.add(lastParts);
      if (samples.length > MOST_SAMPLES) return objects;
    }
    return samples;
  })
);
