// The decoder of binary frames. It mirrors `protocol/src/frame`, and docs/protocol.md gives the layout bit by bit.

import { BitReader, unzigzag } from "./bits.js";

/** @import { Id } from "./types.js" */

/**
 * @typedef {object} Frame
 * @property {boolean} key
 * @property {number} clock The room's clock, in milliseconds.
 * @property {number} time Simulated time.
 * @property {readonly Id[]} ids
 * @property {Float64Array} positions x and y of each mass in turn. The decoder fills it again for the next frame.
 */

/** Grid points in one world unit. */
export const RESOLUTION = 16;
/** Integers kept for a coordinate: position, velocity and acceleration. */
const AXIS = 3;
const MASS = 2 * AXIS;
const BLOCK = 16 * MASS;
/** In place of a predictor's order: a run of blocks in which nothing moved. */
const STILL = 3;

export class FrameDecoder {
  #keyed = false;
  #clock = 0;
  #thousandths = 0;
  /** @type {Id[]} */
  #ids = [];
  /** An Int32Array wraps as the server's arithmetic does. */
  #axes = new Int32Array(0);
  #positions = new Float64Array(0);

  /**
   * Throws a RangeError for a frame that cannot be read, and then for every frame until the next key frame.
   * @param {Uint8Array} bytes
   * @returns {Frame}
   */
  read(bytes) {
    const input = new BitReader(bytes);
    const wasKeyed = this.#keyed;
    this.#keyed = false;
    const key = input.bits(1) === 1;
    if (key) {
      this.#clock = 0;
      this.#thousandths = 0;
      this.#ids = [];
      this.#axes = new Int32Array(0);
    } else if (!wasKeyed) {
      throw new RangeError("a frame came before any key frame");
    }
    this.#clock += input.varint();
    this.#thousandths += (input.bits(1) === 1 ? -1 : 1) * input.varint();
    if (input.bits(1) === 1) this.#readStructure(input);
    if (!key) this.#readBlocks(input);
    this.#keyed = true;

    if (this.#positions.length !== 2 * this.#ids.length) this.#positions = new Float64Array(2 * this.#ids.length);
    const [positions, axes] = [this.#positions, this.#axes];
    for (let i = 0; i < positions.length; i++) positions[i] = axes[i * AXIS] / RESOLUTION;
    return { key, clock: this.#clock, time: this.#thousandths / 1000, ids: this.#ids, positions };
  }

  /**
   * Merges the masses that stay with those that come. Both lists rise.
   * @param {BitReader} input
   */
  #readStructure(input) {
    const gone = new Set(input.ids());
    const arrivals = input.ids();
    const known = this.#ids;
    const ids = [];
    const axes = new Int32Array((known.length + arrivals.length) * MASS);
    for (let old = 0, fresh = 0; old < known.length || fresh < arrivals.length; ) {
      const at = ids.length * MASS;
      if (old === known.length || arrivals[fresh] < known[old]) {
        for (let i = 0; i < MASS; i++) axes[at + i] = unzigzag(input.varint());
        ids.push(arrivals[fresh++]);
        continue;
      }
      if (!gone.has(known[old])) {
        for (let i = 0; i < MASS; i++) axes[at + i] = this.#axes[old * MASS + i];
        ids.push(known[old]);
      }
      old++;
    }
    this.#ids = ids;
    this.#axes = axes.subarray(0, ids.length * MASS);
  }

  /** @param {BitReader} input */
  #readBlocks(input) {
    const axes = this.#axes;
    const residuals = new Int32Array(BLOCK / AXIS);
    let still = 0;
    for (let start = 0; start < axes.length; start += BLOCK) {
      const order = still > 0 ? STILL : input.bits(2);
      if (order === STILL) still = still > 0 ? still - 1 : input.varint();
      const shift = order === STILL ? 0 : input.bits(4);
      const end = Math.min(start + BLOCK, axes.length);
      if (order !== STILL) input.rice(shift, residuals, (end - start) / AXIS);
      for (let at = start, index = 0; at < end; at += AXIS, index++) {
        let velocity = 0;
        if (order !== STILL) {
          const predicted = (order > 0 ? axes[at + 1] : 0) + (order > 1 ? axes[at + 2] : 0);
          velocity = (predicted + unzigzag(residuals[index])) | 0;
        }
        axes[at] += velocity;
        axes[at + 2] = velocity - axes[at + 1];
        axes[at + 1] = velocity;
      }
    }
    if (still > 0) throw new RangeError("the frame has more blocks than masses");
  }
}
