// Where masses are within a few pixels of each other, their links cannot be told apart, and lines would only make
// moiré. There each link gives half its ink to each of its ends, and each mass is one patch that meets its neighbours'.

import { mix, NO_INK } from "./ink.js";
import { prefetch } from "./prefetch.js";

/** @import { Ink } from "./ink.js" */
/** @import { Raster } from "./raster.js" */

/** In pixels: the largest dot that a mass would have, and how far a link may reach along either axis. */
const LARGEST_DOT = 0.6;
const LONGEST = 6.5;
/** A patch reaches as far as its longest link. */
const EDGE = LONGEST + 1;
/** Ten bits hold each sum for this many links. */
const MOST_LINKS = 16;
/** A mass with this many is taken to be surrounded. */
const SURROUNDED = 6;
/** Its box is then about this many times its share of the fabric, which is at most so many squares of its dot's radius. */
const OVERLAP = 2.25;
const CELL = 40;
/** A link's length is about this share of its reach along both axes together, as lines that cross hide a little more. */
const LENGTH = 0.95;

/**
 * The words of a mass's record. Its place is in 64ths of a pixel. The others hold sums over its links, of ten bits each:
 * the six high bits of red, green and blue; and their reach across and down in eighths of a pixel, and their number.
 */
const X = 0;
const Y = 1;
const COLOURS = 2;
const SHAPE = 3;
const WORDS = 4;
/** 4 / n, in 1,024ths. That makes a sum of colours their mean, and one of eighths twice their mean in sixteenths. */
const QUADRUPLE_OVER = Int32Array.from({ length: MOST_LINKS + 1 }, (_, n) => 4096 / n);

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
      if (isFine && x > EDGE && y > EDGE && x < width - EDGE && y < height - EDGE) {
        records[WORDS * mass + X] = 64 * x;
        records[WORDS * mass + Y] = 64 * y;
        isInView = true;
      } else {
        // As if it were full, so that it takes no link.
        records[WORDS * mass + SHAPE] = MOST_LINKS << 20;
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
      const a = ends[link << 1] << 2;
      const b = ends[(link << 1) | 1] << 2;
      const across = (Math.abs((records[a + X] - records[b + X]) | 0) + 4) >> 3;
      const down = (Math.abs((records[a + Y] - records[b + Y]) | 0) + 4) >> 3;
      const isFull = (records[a + SHAPE] | records[b + SHAPE]) >= MOST_LINKS << 20;
      if (isFull || across > 8 * LONGEST || down > 8 * LONGEST) {
        areLeft = true;
        continue;
      }
      const colours = ((ink & 0xfc) >> 2) | (ink & 0xfc00) | ((ink & 0xfc0000) << 2);
      const shape = across | (down << 10) | (1 << 20);
      records[a + COLOURS] += colours;
      records[a + SHAPE] += shape;
      records[b + COLOURS] += colours;
      records[b + SHAPE] += shape;
      inks[link] = none;
    }
    return areLeft;
  }

  /**
   * Whether a mass has taken any ink.
   * @param {number} mass
   */
  has(mass) {
    return (this.#records[WORDS * mass + SHAPE] & 0xfffff) !== 0;
  }

  /**
   * @param {Raster} raster
   * @param {number} mass
   * @param {Ink} ink Its own.
   * @param {number} share That of its own ink in the patch, out of 128.
   * @param {number} width Its links'.
   * @param {number} dot The radius that it would have as a dot, as the raster takes it.
   */
  paint(raster, mass, ink, share, width, dot) {
    const records = this.#records;
    const at = WORDS * mass;
    const colours = records[at + COLOURS];
    const shape = records[at + SHAPE];
    const each = QUADRUPLE_OVER[shape >> 20];
    const red = (Math.imul(colours & 1023, each) >> 10) + 2;
    const green = (Math.imul((colours >> 10) & 1023, each) >> 10) + 2;
    const blue = (Math.imul(colours >> 20, each) >> 10) + 2;
    const blended = mix(red | (green << 8) | (blue << 16), ink, share);
    const across = shape & 1023;
    const down = (shape >> 10) & 1023;
    // Twice the mean reach is the spacing of a square grid, and more than that of any with more links.
    const wide = (Math.imul(across, each) >> 10) + 1;
    const high = (Math.imul(down, each) >> 10) + 1;
    const area = (LENGTH * (across + down) * width) | 0;
    const x = records[at + X] << 2;
    const y = records[at + Y] << 2;
    if (shape < SURROUNDED << 20) return raster.patch(x, y, blended, wide, high, area);
    // The boxes overlap here, so each is simply filled, as densely as its ink would cover the mass's share of the fabric.
    const cell = Math.min(Math.imul(wide, high) / OVERLAP, CELL * dot * dot);
    raster.fill(x, y, blended, wide, high, ((32 * area) / cell) | 0);
  }
}
