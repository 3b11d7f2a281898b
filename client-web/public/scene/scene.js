import { Signal } from "../common/signal.js";
import { KINDS } from "../protocol/tables.js";
import { radiusOf } from "./geometry.js";
import { editsIn, KIND_NAMES, listIn, perKind, propertiesOf, referencesOf } from "./kinds.js";
import { Mass as PackedMass, PackedScene } from "./packed.js";
import { partsAfter } from "./parts.js";

/** @import { Delta, Event, Id, Mass as WireMass, ObjectKind, Objects, Scene, Settings, Spring as WireSpring } from "../protocol/types.js" */
/** @import { SpringParts } from "./parts.js" */

/** @typedef {PackedMass} Mass */
/**
 * A spring, with the masses at its ends, and its place in the packed arrays.
 * @typedef {Omit<WireSpring, keyof SpringParts>
 *   & { objectKind: "spring", from: Mass, to: Mass, parts: SpringParts, index: number }} Spring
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

const OTHER_KINDS = KIND_NAMES.filter((kind) => kind !== "mass" && kind !== "spring");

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
  /** @type {Signal<SceneObject[]>} A change has added, set or removed these. */
  touched = new Signal();
  settings;

  #packed = new PackedScene();
  /** What `having` has found, for each test. */
  #indexes = perKind(() => /** @type {Map<Function, Set<SceneObject>>} */ (new Map()));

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

  /** The masses and springs in typed arrays. It is a new object after `replace`. Get it before reading an `index`. */
  get packed() {
    this.#packed.compact();
    return this.#packed;
  }

  /**
   * @param {Id} id
   * @returns {SceneObject | undefined}
   */
  get(id) {
    return this.masses.get(id) ?? this.springs.get(id) ?? this.#getOther(id);
  }

  /** @param {Id} id */
  #getOther(id) {
    for (const kind of OTHER_KINDS) {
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

  /** Every object, kind after kind. */
  all() {
    const { masses, springs } = this.packed;
    return /** @type {SceneObject[]} */ (masses).concat(springs, this.others());
  }

  /** @returns {SceneObject[]} Every object that is neither a mass nor a spring. */
  others() {
    return OTHER_KINDS.flatMap((kind) => [...this.objects[kind].values()]);
  }

  /**
   * Those of some objects that are still there, or what has taken their place under the same id.
   * @param {SceneObject[]} objects
   */
  remaining(objects) {
    const { masses, springs } = this.packed;
    /** @type {SceneObject[]} */
    const found = [];
    for (const object of objects) {
      const isHere = isPacked(object) && (object.objectKind === "mass" ? masses : springs)[object.index] === object;
      const present = isHere ? object : this.get(object.id);
      if (present) found.push(present);
    }
    return found;
  }

  /**
   * The objects with parts that pass a test. Only the first call looks at them all, and edits then keep the set current.
   * @template {ObjectKind} K
   * @param {K} kind
   * @param {(object: ObjectOf<K>) => unknown} test The same function each time, which reads only the object.
   * @returns {ReadonlySet<ObjectOf<K>>}
   */
  having(kind, test) {
    const found = this.#indexes[kind].get(test) ?? new Set([...this.withParts[kind]].filter(test));
    this.#indexes[kind].set(test, found);
    return /** @type {Set<ObjectOf<K>>} */ (found);
  }

  /**
   * A mirror of some of the objects, to be drawn as paths. It shares them, so it moves as they do, but it has no packed
   * arrays and follows no edits.
   * @param {SceneObject[]} objects
   */
  partWith(objects) {
    const { settings, shownLag, shownPhase } = this;
    const part = Object.assign(new SceneMirror(settings), { shownLag, shownPhase });
    part.massesOf = (object) => this.massesOf(object);
    for (const object of objects) {
      /** @type {Map<Id, SceneObject>} */ (part.objects[object.objectKind]).set(object.id, object);
      part.#index(object, object.parts !== KINDS[object.objectKind].defaults);
    }
    return part;
  }

  /**
   * The masses that an object refers to. For a mass, that is the mass itself.
   * @param {SceneObject} object
   */
  massesOf(object) {
    if (object.objectKind === "mass") return [object];
    if (object.objectKind === "spring") return [object.from, object.to];
    return lookUp(this.masses, referencesOf(object.objectKind, object));
  }

  /**
   * @param {Scene} scene
   * @returns {Mass[]} Every mass.
   */
  replace({ settings, ...lists }) {
    this.settings = settings;
    this.#packed = new PackedScene();
    for (const kind of KIND_NAMES) {
      this.objects[kind].clear();
      this.withParts[kind].clear();
      this.#indexes[kind].clear();
    }
    return this.apply({ ...lists, type: "add" });
  }

  /**
   * @param {Delta} change
   * @returns {Mass[]} The masses that it put somewhere.
   */
  apply(change) {
    this.revision++;
    /** @type {SceneObject[]} */
    const touched = [];
    /** @type {Mass[]} */
    const placed = [];
    const { kind, edits } = editsIn(change) ?? {};
    if (kind && edits) {
      for (const edit of edits) {
        const object = this.objects[kind].get(edit.id);
        if (!object) continue;
        if (object.objectKind === "mass" && ("x" in edit || "y" in edit)) {
          // While a room runs, the coordinate that an edit leaves out is where the frames have taken it.
          object.x = this.#packed.to[2 * object.index];
          object.y = this.#packed.to[2 * object.index + 1];
          placed.push(object);
        }
        this.#edit(object, edit);
        touched.push(object);
      }
    } else if (change.type === "add") {
      for (const kind of KIND_NAMES) {
        for (const values of listIn(change, kind)) {
          const object = this.#add(kind, values);
          if (object) touched.push(object);
          if (object?.objectKind === "mass") placed.push(object);
        }
      }
    } else if (change.type === "remove") {
      for (const kind of KIND_NAMES) {
        /** @type {Map<Id, SceneObject>} */
        const objects = this.objects[kind];
        for (const object of lookUp(objects, listIn(change, kind))) {
          this.#remove(object);
          touched.push(object);
        }
      }
    } else if (change.type === "set_settings") {
      Object.assign(this.settings, change.settings);
    }
    this.touched.emit(touched);
    return placed;
  }

  /**
   * @param {ObjectKind} kind
   * @param {WireObject<ObjectKind>} values
   */
  #add(kind, values) {
    const object = this.#create(kind, values);
    if (!object) return undefined;
    /** @type {Map<Id, SceneObject>} */ (this.objects[kind]).set(object.id, object);
    if (isPacked(object)) this.#packed.add(object);
    this.#setParts(object, values);
    return object;
  }

  /**
   * A value that is hidden from this member is absent from the message, and NaN in the mirror.
   * @param {ObjectKind} kind
   * @param {WireObject<ObjectKind>} values
   * @returns {SceneObject | undefined}
   */
  #create(kind, values) {
    if (kind === "mass") return new PackedMass(/** @type {WireMass} */ (values), this.#packed);
    if (kind === "spring") {
      const {
        id,
        a,
        b,
        stiffness = Number.NaN,
        damping = Number.NaN,
        rest_length,
      } = /** @type {WireSpring} */ (values);
      const from = this.masses.get(a);
      const to = this.masses.get(b);
      const parts = KINDS.spring.defaults;
      // A literal gives them all one layout, which keeps a pass over them fast.
      return from && to && { objectKind: kind, id, a, b, stiffness, damping, rest_length, from, to, parts, index: 0 };
    }
    const object = { objectKind: kind, id: values.id, parts: NO_PARTS };
    for (const { name, hidden_by } of Object.values(propertiesOf(kind))) {
      if (hidden_by) Reflect.set(object, name, Number.NaN);
    }
    return /** @type {SceneObject} */ (Object.assign(object, values));
  }

  /** @param {SceneObject} object */
  #remove(object) {
    this.objects[object.objectKind].delete(object.id);
    if (isPacked(object)) this.#packed.remove(object);
    this.#index(object, false);
  }

  /**
   * @param {SceneObject} object
   * @param {Record<string, unknown>} values
   */
  #edit(object, values) {
    const { defaults } = KINDS[object.objectKind];
    const own = /** @type {Record<string, unknown>} */ (object);
    for (const name in values) if (!(name in defaults)) own[name] = values[name];
    this.#setParts(object, values);
  }

  /**
   * Gives an object the parts among some values, and brings up to date what follows from its properties.
   * @param {SceneObject} object
   * @param {Record<string, unknown>} values
   */
  #setParts(object, values) {
    /** @type {Record<string, unknown>} */
    const defaults = KINDS[object.objectKind].defaults;
    const wasPlain = object.parts === defaults;
    object.parts = partsAfter(object.parts, values, defaults);
    if (object.objectKind === "mass") object.radius = object.parts.radius ?? radiusOf(object);
    if (isPacked(object)) this.#packed.update(object);
    // Only a mass or a spring can be plain: `NO_PARTS` is no kind's defaults.
    if (!wasPlain || object.parts !== defaults) this.#index(object, object.parts !== defaults);
  }

  /**
   * @param {SceneObject} object
   * @param {boolean} hasParts False for one that is gone.
   */
  #index(object, hasParts) {
    /** @type {Set<SceneObject>} */
    const withParts = this.withParts[object.objectKind];
    if (hasParts) withParts.add(object);
    else if (!withParts.delete(object)) return;
    for (const [test, found] of this.#indexes[object.objectKind]) {
      if (hasParts && test(object)) found.add(object);
      else found.delete(object);
    }
  }
}

/**
 * Whether it is a mass or a spring.
 * @param {SceneObject} object
 * @returns {object is Mass | Spring}
 */
export function isPacked(object) {
  return object.objectKind === "mass" || object.objectKind === "spring";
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
