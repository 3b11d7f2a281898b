import { radiusOf } from "./geometry.js";

/** @import { Change, Id, Mass, Scene, Settings, Spring } from "../protocol/types.js" */

/**
 * Where a mass is drawn. `Motion` moves it from one frame's position to the next one's, and passes over the frames
 * up to number `settledAt`, which are older than its last edit.
 * @typedef {object} Track
 * @property {number} shownX
 * @property {number} shownY
 * @property {number} fromX
 * @property {number} fromY
 * @property {number} toX
 * @property {number} toY
 * @property {number} settledAt
 */
/** @typedef {Mass & Track & { radius: number }} Body A mass. Its `x` and `y` are as of its last edit or rest. */
/** @typedef {Spring & { from: Body, to: Body }} Link A spring, with the masses at its ends. */

/** The masses, springs and settings of a room, kept up by its `changed` events. */
export class SceneMirror {
  /** @type {Map<Id, Body>} */
  masses = new Map();
  /** @type {Map<Id, Link>} */
  springs = new Map();
  settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.settings = settings;
  }

  /** @param {Id} id */
  has(id) {
    return this.masses.has(id) || this.springs.has(id);
  }

  /**
   * @param {Scene} scene
   * @returns {Body[]} Every mass.
   */
  replace({ settings, masses, springs }) {
    this.settings = settings;
    this.masses.clear();
    this.springs.clear();
    return this.apply({ type: "add", masses, springs });
  }

  /**
   * @param {Change} change
   * @returns {Body[]} The masses that it put somewhere.
   */
  apply(change) {
    switch (change.type) {
      case "add": {
        const bodies = change.masses.map(bodyOf);
        for (const body of bodies) this.masses.set(body.id, body);
        for (const spring of change.springs) this.#link(spring);
        return bodies;
      }
      case "remove":
        for (const id of change.springs) this.springs.delete(id);
        for (const id of change.masses) this.masses.delete(id);
        break;
      case "set_masses":
        return change.masses.flatMap((edit) => {
          const body = this.masses.get(edit.id);
          if (!body) return [];
          // While a room runs, the coordinate that an edit leaves out is where the frames have taken it.
          const moved = "x" in edit || "y" in edit;
          Object.assign(body, moved && { x: body.toX, y: body.toY }, edit);
          body.radius = radiusOf(body);
          return moved ? [body] : [];
        });
      case "set_springs":
        for (const edit of change.springs) Object.assign(this.springs.get(edit.id) ?? {}, edit);
        break;
      case "set_settings":
        Object.assign(this.settings, change.settings);
        break;
    }
    return [];
  }

  /** @param {Spring} spring */
  #link(spring) {
    const from = this.masses.get(spring.a);
    const to = this.masses.get(spring.b);
    if (from && to) this.springs.set(spring.id, Object.assign(spring, { from, to }));
  }
}

/**
 * @param {Mass} mass
 * @returns {Body}
 */
function bodyOf(mass) {
  const { x, y } = mass;
  const track = { shownX: x, shownY: y, fromX: x, fromY: y, toX: x, toY: y, settledAt: 0 };
  return Object.assign(mass, track, { radius: radiusOf(mass) });
}

/**
 * The objects that `ids` name in one of the scene's maps.
 * @template T
 * @param {Map<Id, T>} objects
 * @param {Iterable<Id>} ids
 */
export function lookUp(objects, ids) {
  /** @type {T[]} */
  const found = [];
  for (const id of ids) {
    const object = objects.get(id);
    if (object) found.push(object);
  }
  return found;
}

/** @param {{ id: Id }[]} objects */
export function idsOf(objects) {
  return objects.map((object) => object.id);
}

/**
 * Undo brings an object back at the end of its map, so whatever needs the scene's order sorts.
 * @template {{ id: Id }} T
 * @param {Iterable<T>} objects
 */
export function inOrder(objects) {
  return [...objects].sort((a, b) => a.id - b.id);
}
