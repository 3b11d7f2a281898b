import { MASS_PART_DEFAULTS, SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { radiusOf } from "./geometry.js";
import { assign } from "./parts.js";

/** @import { Change, Event, Id, Mass as WireMass, Scene, Settings, Spring as WireSpring } from "../protocol/types.js" */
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
 * @typedef {Omit<WireMass, keyof MassParts> & Track & { radius: number, parts: MassParts }} Mass
 */
/** @typedef {Omit<WireSpring, keyof SpringParts> & { from: Mass, to: Mass, parts: SpringParts }} Spring A spring and its ends. */

/** The masses, springs and settings of a room, kept up by its `changed` events. */
export class SceneMirror {
  /** @type {Map<Id, Mass>} */
  masses = new Map();
  /** @type {Map<Id, Spring>} */
  springs = new Map();
  /** @type {Set<Mass>} */
  massesWithParts = new Set();
  /** @type {Set<Spring>} */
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
   * @returns {Mass[]} Every mass.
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
   * @returns {Mass[]} The masses that it put somewhere.
   */
  apply(change) {
    switch (change.type) {
      case "add": {
        const masses = change.masses.map((mass) => this.#addMass(mass));
        for (const spring of change.springs) this.#addSpring(spring);
        return masses;
      }
      case "remove":
        for (const spring of lookUp(this.springs, change.springs)) this.springsWithParts.delete(spring);
        for (const mass of lookUp(this.masses, change.masses)) this.massesWithParts.delete(mass);
        for (const id of change.springs) this.springs.delete(id);
        for (const id of change.masses) this.masses.delete(id);
        break;
      case "set_masses":
        return change.masses.flatMap((edit) => {
          const mass = this.masses.get(edit.id);
          if (!mass) return [];
          // While a room runs, the coordinate that an edit leaves out is where the frames have taken it.
          const moved = "x" in edit || "y" in edit;
          if (moved) Object.assign(mass, { x: mass.toX, y: mass.toY });
          this.#setMass(mass, edit);
          return moved ? [mass] : [];
        });
      case "set_springs":
        for (const edit of change.springs) {
          const spring = this.springs.get(edit.id);
          if (spring) this.#setSpring(spring, edit);
        }
        break;
      case "set_settings":
        Object.assign(this.settings, change.settings);
        break;
    }
    return [];
  }

  /** @param {WireMass} values */
  #addMass(values) {
    // A value that is hidden from this member is absent.
    const { id, x, y, vx, vy, mass = Number.NaN, elasticity, fixed } = values;
    const track = { shownX: x, shownY: y, fromX: x, fromY: y, toX: x, toY: y, settledAt: 0 };
    const object = Object.assign(
      { id, x, y, vx, vy, mass, elasticity, fixed, radius: 0, parts: MASS_PART_DEFAULTS },
      track,
    );
    this.masses.set(id, object);
    this.#setMass(object, values);
    return object;
  }

  /** @param {WireSpring} values */
  #addSpring(values) {
    const { id, a, b, stiffness = Number.NaN, damping = Number.NaN, rest_length } = values;
    const [from, to] = [this.masses.get(a), this.masses.get(b)];
    if (!from || !to) return;
    const spring = { id, a, b, stiffness, damping, rest_length, from, to, parts: SPRING_PART_DEFAULTS };
    this.springs.set(id, spring);
    this.#setSpring(spring, values);
  }

  /**
   * @param {Mass} mass
   * @param {Partial<WireMass>} values
   */
  #setMass(mass, values) {
    assign(mass, values, MASS_PART_DEFAULTS);
    mass.radius = mass.parts.radius ?? radiusOf(mass);
    this.massesWithParts[mass.parts === MASS_PART_DEFAULTS ? "delete" : "add"](mass);
  }

  /**
   * @param {Spring} spring
   * @param {Partial<WireSpring>} values
   */
  #setSpring(spring, values) {
    assign(spring, values, SPRING_PART_DEFAULTS);
    this.springsWithParts[spring.parts === SPRING_PART_DEFAULTS ? "delete" : "add"](spring);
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
export function isSnapshot(event) {
  return event.type === "welcome" || event.type === "snapshot";
}
