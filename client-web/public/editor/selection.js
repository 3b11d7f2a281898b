// What a member has selected. A box that is dragged over a large scene makes a new selection of up to half a million
// objects at each move, so whatever takes longer than a pass over them is worked out only when it is asked for.

import { perKind } from "../scene/kinds.js";
import { isPacked } from "../scene/scene.js";

/** @import { Id, ObjectKind } from "../protocol/types.js" */
/** @import { Mass, ObjectOf, SceneMirror, SceneObject } from "../scene/scene.js" */

/** It never changes, and it iterates over its ids, as a `Set` of them would. */
export class Selection {
  byKind = /** @type {{ [K in ObjectKind]: ObjectOf<K>[] }} */ (perKind(() => []));

  #scene;
  /** Which masses and springs it has, by index, and the ids of its other objects. A `Set` of them all is slow to fill. */
  #members = { packed: {}, revision: 0, mass: new Uint8Array(0), spring: new Uint8Array(0), others: new Set() };
  /** @type {Mass[] | undefined} */
  #involved;

  /**
   * @param {SceneMirror} scene
   * @param {SceneObject[]} objects None may come twice.
   */
  constructor(scene, objects) {
    this.#scene = scene;
    this.objects = objects;
    for (let start = 0, end = 0; start < objects.length; start = end) {
      const kind = objects[start].objectKind;
      while (objects[end]?.objectKind === kind) end++;
      /** @type {SceneObject[]} */
      const list = this.byKind[kind];
      if (list.length === 0) Reflect.set(this.byKind, kind, objects.slice(start, end));
      else for (let index = start; index < end; index++) list.push(objects[index]);
    }
  }

  get size() {
    return this.objects.length;
  }

  /** @param {Id} id */
  has(id) {
    const { packed } = this.#scene;
    if (this.#members.packed !== packed || this.#members.revision !== packed.revision) this.#findMembers();
    const object = this.#scene.get(id);
    return object && isPacked(object)
      ? this.#members[object.objectKind][object.index] === 1
      : this.#members.others.has(id);
  }

  #findMembers() {
    const { packed } = this.#scene;
    const [mass, spring] = [packed.masses, packed.springs].map(({ length }) => new Uint8Array(length));
    const others = new Set();
    for (const object of this.#scene.remaining(this.objects)) {
      if (isPacked(object)) (object.objectKind === "mass" ? mass : spring)[object.index] = 1;
      else others.add(object.id);
    }
    this.#members = { packed, revision: packed.revision, mass, spring, others };
  }

  *[Symbol.iterator]() {
    for (const { id } of this.objects) yield id;
  }

  /** Its masses, and those that its other objects refer to. */
  get involvedMasses() {
    if (this.#involved) return this.#involved;
    const isTaken = new Uint8Array(this.#scene.packed.masses.length);
    /** @type {Mass[]} */
    const masses = [];
    for (const objects of Object.values(this.byKind)) {
      if (masses.length === isTaken.length) break;
      for (const object of objects) {
        for (const mass of this.#scene.massesOf(object)) {
          if (!isTaken[mass.index]) masses.push(mass);
          isTaken[mass.index] = 1;
        }
      }
    }
    this.#involved = masses;
    return masses;
  }
}
