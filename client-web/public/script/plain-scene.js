// The scene as a script sees it: plain objects with the API's properties, which keep their identity while they exist.
// Each is made when it is first asked for, and an edit renews only those that it touched.

import { perRevision } from "../scene/derived.js";
import { inOrder, isPacked } from "../scene/scene.js";

/** @import { Id, Mass as WireMass, Spring as WireSpring } from "../protocol/types.js" */
/** @import { MassParts, SpringParts } from "../scene/parts.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */
/** @typedef {Omit<WireMass, keyof MassParts> & Omit<MassParts, "radius"> & { radius: number }} PlainMass */
/** @typedef {Omit<WireSpring, keyof SpringParts> & SpringParts & { from: PlainMass, to: PlainMass }} PlainSpring */
/** @typedef {PlainMass | PlainSpring} PlainObject */

/** @param {Mass | Spring} object */
const hasName = ({ parts }) => parts.name;

/** The first mass with each name, or else the first spring. */
const byName = perRevision((scene) => {
  const named = [...inOrder(scene.having("mass", hasName)), ...inOrder(scene.having("spring", hasName))];
  return new Map(named.reverse().map((object) => [object.parts.name, object]));
});

export class PlainScene {
  #room;
  /** @type {Map<Id, { plain: PlainObject, mirrored: Mass | Spring }>} */
  #made = new Map();
  /** @type {Set<{ plain: PlainMass, mirrored: Mass }>} The masses among those. */
  #moving = new Set();
  /** @type {Set<Id>} Those that edits have touched since the last `#renew`. */
  #touched = new Set();
  /** @type {{ mass?: PlainObject[], spring?: PlainObject[] }} In order, until objects come or go. */
  #lists = {};
  /** The scene's packed arrays and their revision, as of the last `#renew`. */
  #seen = { packed: {}, revision: -1 };

  /** A script may keep an array, or sort it, so each edit gives it new ones. */
  #copies = perRevision(() => /** @type {{ mass?: PlainObject[], spring?: PlainObject[] }} */ ({}));

  /** @param {import("../room/room.js").Room} room */
  constructor(room) {
    this.#room = room;
    room.scene.touched.on((objects) => {
      for (const { id } of objects) if (this.#made.has(id)) this.#touched.add(id);
    });
  }

  /** @param {"mass" | "spring"} kind */
  list(kind) {
    const { scene } = this.#room;
    this.#renew();
    /** @type {Map<Id, Mass | Spring>} */
    const objects = scene.objects[kind];
    this.#lists[kind] ??= inOrder(objects.values()).map((object) => this.#plainOf(object));
    const copies = this.#copies(scene);
    copies[kind] ??= this.#lists[kind].slice();
    return copies[kind];
  }

  /** @param {Id | string} target An id or a name. */
  find(target) {
    const { scene } = this.#room;
    this.#renew();
    const object = typeof target === "number" ? scene.get(target) : byName(scene).get(target);
    return object && isPacked(object) ? this.#plainOf(object) : undefined;
  }

  /** Puts each mass where the room shows it now. */
  move() {
    this.#renew();
    const now = performance.now();
    for (const { plain, mirrored } of this.#moving) this.#place(plain, mirrored, now);
  }

  /** Takes in the edits since the last call. */
  #renew() {
    const { scene } = this.#room;
    const { packed } = scene;
    const isReplaced = packed !== this.#seen.packed;
    if (isReplaced || packed.revision !== this.#seen.revision) this.#lists = {};
    this.#seen = { packed, revision: packed.revision };
    for (const id of isReplaced ? [...this.#made.keys()] : this.#touched) {
      const [made, object] = [this.#made.get(id), scene.get(id)];
      if (made && object && isPacked(object)) {
        made.mirrored = object;
        Object.assign(made.plain, this.#valuesOf(object));
      } else {
        this.#made.delete(id);
        /** @type {Set<unknown>} */ (this.#moving).delete(made);
      }
    }
    this.#touched.clear();
  }

  /** @param {Mass | Spring} mirrored */
  #plainOf(mirrored) {
    let made = this.#made.get(mirrored.id);
    if (!made) {
      made = { plain: this.#valuesOf(mirrored), mirrored };
      this.#made.set(mirrored.id, made);
      if (mirrored.objectKind === "mass") /** @type {Set<unknown>} */ (this.#moving).add(made);
    }
    return made.plain;
  }

  /**
   * @param {Mass | Spring} object
   * @returns {PlainObject}
   */
  #valuesOf(object) {
    if (object.objectKind === "spring") {
      const { id, a, b, stiffness, damping, rest_length, parts } = object;
      const [from, to] = /** @type {PlainMass[]} */ ([this.#plainOf(object.from), this.#plainOf(object.to)]);
      return { id, a, b, stiffness, damping, rest_length, ...parts, from, to };
    }
    const { id, x, y, vx, vy, mass, elasticity, fixed, radius, parts } = object;
    const plain = { id, x, y, vx, vy, mass, elasticity, fixed, ...parts, radius };
    this.#place(plain, object, performance.now());
    return plain;
  }

  /**
   * @param {PlainMass} plain
   * @param {Mass} mirrored
   * @param {number} now
   */
  #place(plain, mirrored, now) {
    const { status, motion } = this.#room;
    const { vx, vy } = status.running ? motion.velocityOf(mirrored, now) : mirrored;
    plain.x = mirrored.shownX;
    plain.y = mirrored.shownY;
    plain.vx = vx;
    plain.vy = vy;
  }
}
