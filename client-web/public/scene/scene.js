import { MASS_PART_DEFAULTS, SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { radiusOf } from "./geometry.js";
import { assign } from "./parts.js";

/** @import { Change, Event, Id, Mass, Scene, Settings, Spring } from "../protocol/types.js" */
/** @import { SpringParts, MassParts } from "./parts.js" */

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
/**
 * A mass. Its `x` and `y` are as of its last edit or rest, and its `radius` is the one in force, set or not.
 * @typedef {Omit<Mass, keyof MassParts> & Track & { radius: number, parts: MassParts }} Body
 */
/** @typedef {Omit<Spring, keyof SpringParts> & { from: Body, to: Body, parts: SpringParts }} Link A spring and its ends. */

/** The masses, springs and settings of a room, kept up by its `changed` events. */
export class SceneMirror {
  /** @type {Map<Id, Body>} */
  masses = new Map();
  /** @type {Map<Id, Link>} */
  springs = new Map();
  /** @type {Set<Body>} */
  massesWithParts = new Set();
  /** @type {Set<Link>} */
  springsWithParts = new Set();
  /** The wave's phase at the instant that is drawn. */
  shownPhase = 0;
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
    this.massesWithParts.clear();
    this.springsWithParts.clear();
    return this.apply({ type: "add", masses, springs });
  }

  /**
   * @param {Change} change
   * @returns {Body[]} The masses that it put somewhere.
   */
  apply(change) {
    switch (change.type) {
      case "add": {
        const bodies = change.masses.map((mass) => this.#addMass(mass));
        for (const spring of change.springs) this.#addLink(spring);
        return bodies;
      }
      case "remove":
        for (const link of lookUp(this.springs, change.springs)) this.springsWithParts.delete(link);
        for (const body of lookUp(this.masses, change.masses)) this.massesWithParts.delete(body);
        for (const id of change.springs) this.springs.delete(id);
        for (const id of change.masses) this.masses.delete(id);
        break;
      case "set_masses":
        return change.masses.flatMap((edit) => {
          const body = this.masses.get(edit.id);
          if (!body) return [];
          // While a room runs, the coordinate that an edit leaves out is where the frames have taken it.
          const moved = "x" in edit || "y" in edit;
          if (moved) Object.assign(body, { x: body.toX, y: body.toY });
          this.#setMass(body, edit);
          return moved ? [body] : [];
        });
      case "set_springs":
        for (const edit of change.springs) {
          const link = this.springs.get(edit.id);
          if (link) this.#setLink(link, edit);
        }
        break;
      case "set_settings":
        Object.assign(this.settings, change.settings);
        break;
    }
    return [];
  }

  /** @param {Mass} values */
  #addMass(values) {
    // A value that is hidden from this member is absent.
    const { id, x, y, vx, vy, mass = Number.NaN, elasticity, fixed } = values;
    const track = { shownX: x, shownY: y, fromX: x, fromY: y, toX: x, toY: y, settledAt: 0 };
    const body = Object.assign(
      { id, x, y, vx, vy, mass, elasticity, fixed, radius: 0, parts: MASS_PART_DEFAULTS },
      track,
    );
    this.masses.set(id, body);
    this.#setMass(body, values);
    return body;
  }

  /** @param {Spring} values */
  #addLink(values) {
    const { id, a, b, stiffness = Number.NaN, damping = Number.NaN, rest_length } = values;
    const [from, to] = [this.masses.get(a), this.masses.get(b)];
    if (!from || !to) return;
    const link = { id, a, b, stiffness, damping, rest_length, from, to, parts: SPRING_PART_DEFAULTS };
    this.springs.set(id, link);
    this.#setLink(link, values);
  }

  /**
   * @param {Body} body
   * @param {Partial<Mass>} values
   */
  #setMass(body, values) {
    assign(body, values, MASS_PART_DEFAULTS);
    body.radius = body.parts.radius ?? radiusOf(body);
    this.massesWithParts[body.parts === MASS_PART_DEFAULTS ? "delete" : "add"](body);
  }

  /**
   * @param {Link} link
   * @param {Partial<Spring>} values
   */
  #setLink(link, values) {
    assign(link, values, SPRING_PART_DEFAULTS);
    this.springsWithParts[link.parts === SPRING_PART_DEFAULTS ? "delete" : "add"](link);
  }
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

/**
 * Whether an event brings the whole scene, in new objects.
 * @param {Event} event
 * @returns {event is Extract<Event, { type: "welcome" | "snapshot" }>}
 */
export function isAfresh(event) {
  return event.type === "welcome" || event.type === "snapshot";
}
