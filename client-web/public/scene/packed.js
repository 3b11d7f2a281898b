// The masses and springs of a mirror in typed arrays. Playback, picking and the drawing of a large scene pass over all
// of them for each frame, which takes a fraction of the time that a pass over the objects does.

import { KINDS } from "../protocol/tables.js";

/** @import { Mass as WireMass } from "../protocol/types.js" */
/** @import { MassParts } from "./parts.js" */
/** @import { Spring } from "./scene.js" */

/** How many numbers each array holds for one object. */
const MASS_COLUMNS = /** @type {const} */ ({
  shown: 2,
  from: 2,
  to: 2,
  exact: 2,
  settledAt: 1,
  radii: 1,
  fixed: 1,
  massLooks: 1,
  massInks: 1,
});
const SPRING_COLUMNS = /** @type {const} */ ({
  ends: 2,
  restLengths: 1,
  stiffnesses: 1,
  linkLooks: 1,
  linkInks: 1,
  thicknesses: 1,
  muscles: 2,
});
/** @typedef {Partial<Record<keyof typeof MASS_COLUMNS | keyof typeof SPRING_COLUMNS, number>>} Columns */

/** A mass. Its `x` and `y` are as of its last edit or rest, and its `radius` is the one in force, set or not. */
export class Mass {
  objectKind = /** @type {const} */ ("mass");
  radius = 0;
  /** @type {MassParts} */
  parts = KINDS.mass.defaults;
  /** Its place in the arrays. */
  index = 0;
  #packed;

  /**
   * @param {WireMass} values
   * @param {PackedScene} packed
   */
  constructor({ id, x, y, vx, vy, mass = Number.NaN, elasticity, fixed }, packed) {
    this.id = id;
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy;
    this.mass = mass;
    this.elasticity = elasticity;
    this.fixed = fixed;
    this.#packed = packed;
  }

  /** The arrays that it is in. They are no longer its scene's once it has been removed. */
  get packed() {
    return this.#packed;
  }

  set packed(packed) {
    this.#packed = packed;
  }

  /** Where it is drawn. */
  get shownX() {
    return this.#packed.shown[2 * this.index];
  }

  set shownX(x) {
    this.#packed.shown[2 * this.index] = x;
  }

  get shownY() {
    return this.#packed.shown[2 * this.index + 1];
  }

  set shownY(y) {
    this.#packed.shown[2 * this.index + 1] = y;
  }
}

/** The arrays go by each object's `index`. They have room to spare at the end, and are replaced when they grow. */
export class PackedScene {
  /** @type {Mass[]} In the order of the mirror's map. */
  masses = [];
  /** x and y of each mass in turn, where it is drawn. */
  shown = new Float64Array(0);
  /** `Motion` moves a mass from one frame's position to the next one's. */
  from = new Float64Array(0);
  to = new Float64Array(0);
  /** Each mass's `x` and `y`. */
  exact = new Float64Array(0);
  /** The frames up to this number are older than the mass's last edit. */
  settledAt = new Float64Array(0);
  radii = new Float64Array(0);
  fixed = new Uint8Array(0);

  /** @type {Spring[]} */
  springs = [];
  /** The indices of each spring's two masses. */
  ends = new Int32Array(0);
  restLengths = new Float64Array(0);
  stiffnesses = new Float64Array(0);
  /** No solid link is thicker than this. */
  thickest = 0;

  // Once the scene is drawn as a large one, canvas/large/looks.js fills these, through `onUpdate`.
  massLooks = new Uint16Array(0);
  massInks = new Int32Array(0);
  linkLooks = new Uint16Array(0);
  linkInks = new Int32Array(0);
  thicknesses = new Float32Array(0);
  /** Each muscle's strength, times the cosine and then the sine of its phase. */
  muscles = new Float32Array(0);
  /** @type {((object: Mass | Spring) => void) | undefined} It is called while the arrays have the old values. */
  onUpdate;

  /** Goes up when objects come or go, after which an index may have changed. */
  revision = 0;

  /** @type {{ mass: number[], spring: number[] }} The indices of what has been removed since the last `compact`. */
  #gaps = { mass: [], spring: [] };
  /** @type {PackedScene | undefined} A gesture or a trail may still refer to a mass that is gone, so it keeps a place. */
  #removed;
  /** The springs on mass `i` are those that `springs` has from `starts[i]` up to `starts[i + 1]`. */
  #adjacency = { revision: -1, starts: new Int32Array(0), springs: new Int32Array(0) };

  /** @param {Mass | Spring} object */
  add(object) {
    this.revision++;
    if (object.objectKind === "mass") {
      object.packed = this;
      object.index = this.masses.push(object) - 1;
      if (object.index === this.radii.length) this.#grow(MASS_COLUMNS, object.index);
      this.pin(object.index, object.x, object.y, 0);
    } else {
      object.index = this.springs.push(object) - 1;
      if (object.index === this.restLengths.length) this.#grow(SPRING_COLUMNS, object.index);
      this.ends[2 * object.index] = object.from.index;
      this.ends[2 * object.index + 1] = object.to.index;
    }
  }

  /** @param {Mass | Spring} object One whose values have changed. */
  update(object) {
    this.onUpdate?.(object);
    const { index } = object;
    if (object.objectKind === "mass") {
      this.exact[2 * index] = object.x;
      this.exact[2 * index + 1] = object.y;
      this.radii[index] = object.radius;
      this.fixed[index] = Number(object.fixed);
    } else {
      this.restLengths[index] = object.rest_length;
      this.stiffnesses[index] = object.stiffness;
      if (object.parts.solid) this.thickest = Math.max(this.thickest, object.parts.thickness);
    }
  }

  /**
   * Keeps a mass at a place until a later frame moves it.
   * @param {number} index
   * @param {number} x
   * @param {number} y
   * @param {number} frame The number of the last frame that does not.
   */
  pin(index, x, y, frame) {
    const at = 2 * index;
    this.shown[at] = this.from[at] = this.to[at] = x;
    this.shown[at + 1] = this.from[at + 1] = this.to[at + 1] = y;
    this.settledAt[index] = frame;
  }

  /**
   * Leaves a gap, so that many removals cost one `compact`.
   * @param {Mass | Spring} object
   */
  remove(object) {
    this.revision++;
    this.#gaps[object.objectKind].push(object.index);
    if (object.objectKind !== "mass") return;
    const { shownX, shownY } = object;
    this.#removed ??= new PackedScene();
    this.#removed.add(object);
    this.#removed.pin(object.index, shownX, shownY, 0);
  }

  /**
   * The springs that end at a mass, in order.
   * @param {Mass} mass
   */
  springsOn({ index, packed }) {
    if (this.#adjacency.revision !== this.revision) this.#findAdjacency();
    const { starts, springs } = this.#adjacency;
    /** @type {Spring[]} */
    const found = [];
    if (packed === this)
      for (let at = starts[index]; at < starts[index + 1]; at++) found.push(this.springs[springs[at]]);
    return found;
  }

  /** A counting sort of the springs' ends. */
  #findAdjacency() {
    const { ends, revision } = this;
    const starts = new Int32Array(this.masses.length + 1);
    const springs = new Int32Array(2 * this.springs.length);
    for (let at = 0; at < springs.length; at++) starts[ends[at]]++;
    for (let index = 1; index < starts.length; index++) starts[index] += starts[index - 1];
    for (let at = springs.length - 1; at >= 0; at--) springs[--starts[ends[at]]] = at >> 1;
    this.#adjacency = { revision, starts, springs };
  }

  /** Closes the gaps, and keeps the order. */
  compact() {
    const { mass, spring } = this.#gaps;
    if (spring.length > 0) this.#close(spring, this.springs, SPRING_COLUMNS);
    if (mass.length === 0) return;
    const moved = this.#close(mass, this.masses, MASS_COLUMNS);
    const { ends } = this;
    for (let at = 2 * this.springs.length - 1; at >= 0; at--) ends[at] = moved[ends[at]];
    this.#removed = undefined;
  }

  /**
   * @param {number[]} gaps
   * @param {{ index: number }[]} objects
   * @param {Columns} columns
   * @returns {Int32Array} The new index for each old one.
   */
  #close(gaps, objects, columns) {
    const moved = new Int32Array(objects.length);
    const arrays = this.#arraysOf(columns);
    let [start, kept] = [0, 0];
    for (const end of Int32Array.from([...gaps.splice(0), objects.length]).sort()) {
      if (kept < start && start < end)
        for (const { array, width } of arrays) array.copyWithin(width * kept, width * start, width * end);
      for (; start < end; start++, kept++) {
        moved[start] = kept;
        if (kept === start) continue;
        objects[kept] = objects[start];
        objects[kept].index = kept;
      }
      start++;
    }
    objects.length = kept;
    return moved;
  }

  /**
   * @param {Columns} columns
   * @param {number} count How many objects they hold.
   */
  #grow(columns, count) {
    for (const { name, array, width } of this.#arraysOf(columns)) {
      const grown = Reflect.construct(array.constructor, [width * Math.ceil(1.5 * count + 16)]);
      grown.set(array);
      Reflect.set(this, name, grown);
    }
  }

  /** @param {Columns} columns */
  #arraysOf(columns) {
    return Object.entries(columns).map(([name, width]) => {
      return { name, width, array: this[/** @type {keyof Columns} */ (name)] };
    });
  }
}
