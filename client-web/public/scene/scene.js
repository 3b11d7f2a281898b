import { KINDS } from "../protocol/tables.js";
import { radiusOf } from "./geometry.js";
import { editsIn, KIND_NAMES, listIn, perKind, propertiesOf, referencesOf } from "./kinds.js";
import { assign } from "./parts.js";

/** @import { Delta, Event, Id, Mass as WireMass, ObjectKind, Objects, Scene, Settings, Spring as WireSpring } from "../protocol/types.js" */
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
 * @typedef {Omit<WireMass, keyof MassParts> & Track & { objectKind: "mass", radius: number, parts: MassParts }} Mass
 */
/**
 * A spring, with the masses at its ends.
 * @typedef {Omit<WireSpring, keyof SpringParts> & { objectKind: "spring", from: Mass, to: Mass, parts: SpringParts }}
 *   Spring
 */

/**
 * An object of any other kind is as the server sent it.
 * @template {ObjectKind} K
 * @typedef {K extends "mass" ? Mass : K extends "spring" ? Spring : WireObject<K> & { objectKind: K, parts: {} }}
 *   ObjectOf
 */
/**
 * @template {ObjectKind} K
 * @typedef {NonNullable<Objects[(typeof KINDS)[K]["list"]]>[number]} WireObject
 */
/** @typedef {ObjectOf<ObjectKind>} SceneObject */
/** @typedef {ObjectOf<"hinge">} Hinge */
/** @typedef {ObjectOf<"skin">} Skin */
/** @typedef {ObjectOf<"note">} Note */
/** @typedef {ObjectOf<"control">} Control */
/** @typedef {ObjectOf<"readout">} Readout */

/** A kind that XSpringies lacks has all its properties on the object itself. */
const NO_PARTS = Object.freeze({});

/** The objects and settings of a room, kept up to date by its events. */
export class SceneMirror {
  objects = /** @type {{ [K in ObjectKind]: Map<Id, ObjectOf<K>> }} */ (perKind(() => new Map()));
  /** The objects that have anything which XSpringies lacks. In a large scene these are usually few. */
  withParts = /** @type {{ [K in ObjectKind]: Set<ObjectOf<K>> }} */ (perKind(() => new Set()));
  masses = this.objects.mass;
  springs = this.objects.spring;
  massesWithParts = this.withParts.mass;
  springsWithParts = this.withParts.spring;
  /** @type {number | null} How far the instant that is drawn is behind the newest frame, while the room runs. */
  shownLag = null;
  /** The wave's phase at the instant that is drawn. */
  shownPhase = 0;
  /** Goes up with every change, so that what is worked out from the scene can be kept until the next. */
  revision = 0;
  settings;

  /** @param {Settings} settings */
  constructor(settings) {
    this.settings = settings;
  }

  /** @param {Scene} scene */
  static of(scene) {
    const mirror = new SceneMirror(scene.settings);
    mirror.replace(scene);
    mirror.shownPhase = scene.settings.wave_phase;
    return mirror;
  }

  /**
   * @param {Id} id
   * @returns {SceneObject | undefined}
   */
  get(id) {
    for (const kind of KIND_NAMES) {
      const object = this.objects[kind].get(id);
      if (object) return object;
    }
    return undefined;
  }

  /** @param {Id} id */
  has(id) {
    return this.get(id) !== undefined;
  }

  /** Whether it has controls, readouts or chosen instruments. */
  get isForPlayers() {
    return this.objects.control.size + this.objects.readout.size + this.settings.instruments.length > 0;
  }

  /** @returns {SceneObject[]} Every object, kind after kind. */
  all() {
    return KIND_NAMES.flatMap((kind) => [...this.objects[kind].values()]);
  }

  /**
   * The masses that an object refers to. For a mass, that is the mass itself.
   * @param {SceneObject} object
   */
  massesOf(object) {
    return object.objectKind === "mass" ? [object] : lookUp(this.masses, referencesOf(object.objectKind, object));
  }

  /**
   * @param {Scene} scene
   * @returns {Mass[]} Every mass.
   */
  replace({ settings, ...lists }) {
    this.settings = settings;
    for (const kind of KIND_NAMES) {
      this.objects[kind].clear();
      this.withParts[kind].clear();
    }
    return this.apply({ ...lists, type: "add" });
  }

  /**
   * @param {Delta} change
   * @returns {Mass[]} The masses that it put somewhere.
   */
  apply(change) {
    this.revision++;
    switch (change.type) {
      case "add":
        for (const kind of KIND_NAMES) for (const values of listIn(change, kind)) this.#add(kind, values);
        return lookUp(this.masses, idsOf(listIn(change, "mass")));
      case "remove":
        for (const kind of KIND_NAMES) for (const id of listIn(change, kind)) this.#remove(id);
        return [];
      case "set_settings":
        Object.assign(this.settings, change.settings);
        return [];
      default:
        return editsIn(change)?.edits.flatMap((edit) => this.#edit(edit)) ?? [];
    }
  }

  /**
   * @param {ObjectKind} kind
   * @param {WireObject<ObjectKind>} values
   */
  #add(kind, values) {
    const object = this.#create(kind, values);
    if (!object) return;
    /** @type {Map<Id, SceneObject>} */ (this.objects[kind]).set(object.id, object);
    this.#set(object, values);
  }

  /**
   * A value that is hidden from this member is absent from the message, and NaN in the mirror.
   * @param {ObjectKind} kind
   * @param {WireObject<ObjectKind>} values
   * @returns {SceneObject | undefined}
   */
  #create(kind, values) {
    // Masses and springs are read for every frame. Literals give them all one layout, which keeps that fast.
    if (kind === "mass") {
      const { id, x, y, vx, vy, mass = Number.NaN, elasticity, fixed } = /** @type {WireMass} */ (values);
      const track = { shownX: x, shownY: y, fromX: x, fromY: y, toX: x, toY: y, settledAt: 0 };
      const parts = KINDS.mass.defaults;
      return Object.assign({ objectKind: kind, id, x, y, vx, vy, mass, elasticity, fixed, radius: 0, parts }, track);
    }
    if (kind === "spring") {
      const {
        id,
        a,
        b,
        stiffness = Number.NaN,
        damping = Number.NaN,
        rest_length,
      } = /** @type {WireSpring} */ (values);
      const [from, to, parts] = [this.masses.get(a), this.masses.get(b), KINDS.spring.defaults];
      return from && to && { objectKind: kind, id, a, b, stiffness, damping, rest_length, from, to, parts };
    }
    const object = { objectKind: kind, id: values.id, parts: NO_PARTS };
    for (const { name, hidden_by } of Object.values(propertiesOf(kind))) {
      if (hidden_by) Reflect.set(object, name, Number.NaN);
    }
    return /** @type {SceneObject} */ (/** @type {unknown} */ (object));
  }

  /** @param {Id} id */
  #remove(id) {
    const object = this.get(id);
    if (!object) return;
    this.objects[object.objectKind].delete(id);
    this.#withPartsLike(object).delete(object);
  }

  /**
   * @param {{ id: Id }} edit
   * @returns {Mass[]} The object, if it is a mass that was moved.
   */
  #edit(edit) {
    const object = this.get(edit.id);
    if (!object) return [];
    const moved = object.objectKind === "mass" && ("x" in edit || "y" in edit);
    // While a room runs, the coordinate that an edit leaves out is where the frames have taken it.
    if (moved) Object.assign(object, { x: object.toX, y: object.toY });
    this.#set(object, edit);
    return moved ? [object] : [];
  }

  /**
   * @param {SceneObject} object
   * @param {Record<string, unknown>} values
   */
  #set(object, values) {
    /** @type {Record<string, unknown>} */
    const defaults = KINDS[object.objectKind].defaults;
    assign(object, values, defaults);
    if (object.objectKind === "mass") object.radius = object.parts.radius ?? radiusOf(object);
    // Only a mass or a spring can be plain: `NO_PARTS` is no kind's defaults.
    this.#withPartsLike(object)[object.parts === defaults ? "delete" : "add"](object);
  }

  /**
   * @param {SceneObject} object
   * @returns {Set<SceneObject>}
   */
  #withPartsLike(object) {
    return this.withParts[object.objectKind];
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

/**
 * Whether an event edits the scene. Edits of masses, springs and settings come as `changed`, and those of other kinds
 * as `objects_changed`.
 * @param {Event} event
 * @returns {event is Extract<Event, { type: "changed" | "objects_changed" }>}
 */
export function isEdit(event) {
  return event.type === "changed" || event.type === "objects_changed";
}
