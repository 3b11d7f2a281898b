// Where masses are within a few pixels of each other, their links cannot be told apart, and lines would only make
// moiré. There each link gives half its ink to each of its ends, and each mass is one patch that meets its neighbours'.

import { mix, NO_INK } from "./ink.js";
import { prefetch } from "./prefetch.js";
import { SUBPIXELS } from "./raster.js";

/** @import { Ink } from "./ink.js" */
/** @import { Raster } from "./raster.js" */

/** In pixels: the largest dot that a mass would have, and how far a link may reach along either axis. */
const LARGEST_DOT = 0.6;
const LONGEST = 6.5;
/** With lengths in eighths of a pixel, 16 bits hold the sums for this many links. */
const MOST_LINKS = 24;
/** A link's length is about this share of its reach along both axes together, as lines that cross hide a little more. */
const LENGTH = 0.95;

/**
 * The words of a mass's record. Its place is in 64ths of a pixel. Each of the others holds two sums over its links: red
 * and blue; green and their number; their reach across and down; and the squares of that.
 */
const X = 0;
const Y = 1;
const RED_BLUE = 2;
const GREEN_COUNT = 3;
const REACH = 4;
const SQUARES = 5;
const WORDS = 6;

export class Fabric {
  #records = new Int32Array(0);
  #isInView = false;

  /**
   * @param {Float64Array} points
   * @param {Float32Array} mostRadii
   * @param {number} scale Pixels for each of their units.
   * @param {Raster} raster
   */
  start(points, mostRadii, scale, { width, height }) {
    if (this.#records.length !== WORDS * mostRadii.length) this.#records = new Int32Array(WORDS * mostRadii.length);
    const records = this.#records.fill(0);
    const largest = LARGEST_DOT / scale;
    let isInView = false;
    for (let mass = 0; mass < mostRadii.length; mass++) {
      const x = points[2 * mass];
      const y = points[2 * mass + 1];
      const isFine = mostRadii[mass] > 0 && mostRadii[mass] <= largest;
      if (isFine && x > LONGEST && y > LONGEST && x < width - LONGEST && y < height - LONGEST) {
        records[WORDS * mass + X] = 64 * x;
        records[WORDS * mass + Y] = 64 * y;
        isInView = true;
      } else {
        // As if it were full, so that it takes no link.
        records[WORDS * mass + GREEN_COUNT] = MOST_LINKS << 16;
      }
    }
    this.#isInView = isInView;
  }

  /**
   * Takes the links that belong in it, and leaves `NO_INK` in their places.
   * @param {Int32Array} ends Two masses for each.
   * @param {Int32Array} inks One for each.
   * @returns {boolean} Whether any may be left.
   */
  take(ends, inks) {
    if (!this.#isInView) return true;
    const records = this.#records;
    const none = NO_INK;
    let areLeft = false;
    prefetch(records, WORDS, ends);
    for (let link = 0; link << 1 < ends.length; link++) {
      const ink = inks[link];
      if (ink === none) continue;
      const a = Math.imul(WORDS, ends[link << 1]);
      const b = Math.imul(WORDS, ends[(link << 1) | 1]);
      const across = (Math.abs((records[a + X] - records[b + X]) | 0) + 4) >> 3;
      const down = (Math.abs((records[a + Y] - records[b + Y]) | 0) + 4) >> 3;
      const isFull = Math.max(records[a + GREEN_COUNT], records[b + GREEN_COUNT]) >= MOST_LINKS << 16;
      if (isFull || across > 8 * LONGEST || down > 8 * LONGEST) {
        areLeft = true;
        continue;
      }
      const redBlue = ink & 0xff00ff;
      const greenCount = ((ink >> 8) & 255) | (1 << 16);
      const reach = across | (down << 16);
      const squares = Math.imul(across, across) | (Math.imul(down, down) << 16);
      records[a + RED_BLUE] += redBlue;
      records[a + GREEN_COUNT] += greenCount;
      records[a + REACH] += reach;
      records[a + SQUARES] += squares;
      records[b + RED_BLUE] += redBlue;
      records[b + GREEN_COUNT] += greenCount;
      records[b + REACH] += reach;
      records[b + SQUARES] += squares;
      inks[link] = none;
    }
    return areLeft;
  }

  /**
   * Whether a mass has taken any ink.
   * @param {number} mass
   */
  has(mass) {
    return this.#records[WORDS * mass + REACH] !== 0;
  }

  /**
   * @param {Raster} raster
   * @param {number} mass
   * @param {Ink} ink Its own.
   * @param {number} share That of its own ink in the patch, out of 128.
   * @param {number} width Its links'.
   */
  paint(raster, mass, ink, share, width) {
    const records = this.#records;
    const at = WORDS * mass;
    const each = 1 / (records[at + GREEN_COUNT] >> 16);
    const red = (records[at + RED_BLUE] & 0xffff) * each;
    const green = (records[at + GREEN_COUNT] & 0xffff) * each;
    const blue = (records[at + RED_BLUE] >> 16) * each;
    const across = records[at + REACH] & 0xffff;
    const down = records[at + REACH] >> 16;
    const eighth = SUBPIXELS >> 3;
    // Weighting each reach by itself leaves out the links that run the other way, and gives the spacing of a grid.
    const wide = (((records[at + SQUARES] & 0xffff) * eighth) / (across + 0.01) + 1) | 0;
    const high = (((records[at + SQUARES] >>> 16) * eighth) / (down + 0.01) + 1) | 0;
    const area = ((LENGTH / 2) * (across + down) * eighth * width) | 0;
    const blended = mix(red | (green << 8) | (blue << 16), ink, share);
    raster.patch(records[at + X] << 2, records[at + Y] << 2, blended, wide, high, area);
  }
}
