// The thin lines of a few pixels that most of a large scene is made of. They are gathered by bands of rows and drawn
// band by band, so that the pixels are in the processor's cache whatever order the links are in.

import { blend } from "./ink.js";

/** @import { Ink } from "./ink.js" */

/** In pixels, along either axis. */
const LONGEST = 15;
/** A band has 2 to this power of rows. */
const BAND = 4;
/** Places are kept in 64ths of a pixel. A line is three words: 20 bits of x and 12 of dx, the same for y, and its ink. */
const FINE = 64;
const WORDS = 3;
const RECIPROCALS = Int32Array.from({ length: LONGEST + 2 }, (_, steps) => 1024 / steps);

export class ShortLines {
  #pixels;
  #width;
  #height;
  #bands;
  /** How many words each band has. */
  #ends;

  /**
   * @param {Int32Array} pixels
   * @param {number} width
   * @param {number} height
   */
  constructor(pixels, width, height) {
    this.#pixels = pixels;
    this.#width = width;
    this.#height = height;
    this.#bands = Array.from({ length: (height >> BAND) + 1 }, () => new Int32Array(64 * WORDS));
    this.#ends = new Int32Array(this.#bands.length);
  }

  /**
   * @param {Float64Array} points
   * @param {number} from
   * @param {number} to
   * @param {Ink} ink
   * @param {number} density Its opacity if it were a pixel wide, up to 90.
   * @returns {boolean} False if it is too long, or too near an edge.
   */
  add(points, from, to, ink, density) {
    const x = points[2 * from];
    const y = points[2 * from + 1];
    const dx = points[2 * to] - x;
    const dy = points[2 * to + 1] - y;
    const near = LONGEST + 1;
    if (!(dx * dx + dy * dy < LONGEST * LONGEST && x > near && y > near)) return false;
    if (x > this.#width - near || y > this.#height - near) return false;
    const band = y >> BAND;
    const end = this.#ends[band];
    const words = end < this.#bands[band].length ? this.#bands[band] : this.#grow(band);
    words[end] = ((x * FINE) << 12) | ((dx * FINE) & 0xfff);
    words[end + 1] = ((y * FINE) << 12) | ((dy * FINE) & 0xfff);
    words[end + 2] = (density << 24) | ink;
    this.#ends[band] = end + WORDS;
    return true;
  }

  /** @param {number} band */
  #grow(band) {
    const words = new Int32Array(2 * this.#bands[band].length);
    words.set(this.#bands[band]);
    this.#bands[band] = words;
    return words;
  }

  draw() {
    for (const [band, words] of this.#bands.entries()) drawBand(this.#pixels, this.#width, words, this.#ends[band]);
    this.#ends.fill(0);
  }
}

/**
 * Takes equal steps of at most a pixel along each line, and shares each step's ink between the two pixels across it, as
 * Wu's algorithm does. Masks choose between the axes, since a branch would be guessed wrong half of the time.
 * @param {Int32Array} pixels
 * @param {number} width
 * @param {Int32Array} words
 * @param {number} end
 */
function drawBand(pixels, width, words, end) {
  for (let word = 0; word < end; word += WORDS) {
    const dx = (words[word] << 20) >> 20;
    const dy = (words[word + 1] << 20) >> 20;
    const ink = words[word + 2] & 0xffffff;
    const wide = (dx ^ (dx >> 31)) - (dx >> 31);
    const high = (dy ^ (dy >> 31)) - (dy >> 31);
    const ifSteep = (wide - high) >> 31;
    const steps = (((high & ifSteep) | (wide & ~ifSteep)) >> 6) + 1;
    const reciprocal = RECIPROCALS[steps];
    // From here on, places are in 65,536ths of a pixel.
    const xStep = Math.imul(dx, reciprocal);
    const yStep = Math.imul(dy, reciprocal);
    let x = (((words[word] >>> 12) << 10) + (xStep >> 1) - (0x8000 & ifSteep)) | 0;
    let y = (((words[word + 1] >>> 12) << 10) + (yStep >> 1) - (0x8000 & ~ifSteep)) | 0;
    const length = Math.imul(Math.sqrt((Math.imul(dx, dx) + Math.imul(dy, dy)) | 0) | 0, reciprocal);
    const amount = (Math.imul(length, words[word + 2] >> 24) + 0x8000) >> 16;
    const across = (1 & ifSteep) | (width & ~ifSteep);
    for (let step = steps; step > 0; step--) {
      const at = (Math.imul(y >> 16, width) + (x >> 16)) | 0;
      const second = (Math.imul(((x & ifSteep) | (y & ~ifSteep)) & 0xffff, amount) + 0x8000) >> 16;
      blend(pixels, at, ink, amount - second);
      blend(pixels, (at + across) | 0, ink, second);
      x = (x + xStep) | 0;
      y = (y + yStep) | 0;
    }
  }
}
