// Smooth lines and discs, written straight into pixels and then laid over a canvas. With no graphics card that is many
// times faster than paths. The methods take whole numbers and indices, because a fraction that is passed to a function
// may be put on the heap.

import { clamp } from "../../common/numbers.js";
import { blend, NO_INK, OPAQUE } from "./ink.js";
import { prefetch } from "./prefetch.js";
import { ShortLines } from "./short-lines.js";

/** @import { Ink } from "./ink.js" */

/** Widths and radii are in this many parts of a pixel, so `>> 4` gives whole ones. */
export const SUBPIXELS = 16;
/** A disc of no more than this radius is too small to show its shape. */
const SPECK = 10;
const SPECK_AMOUNTS = Int32Array.from(
  { length: SPECK + 1 },
  (_, radius) => Math.PI * (radius / SUBPIXELS) ** 2 * OPAQUE + 0.5,
);
/** The widest line that is drawn as a thin one, only stronger. */
const THIN = 1.25 * SUBPIXELS;
/** The coverage of a disc up to this radius is worked out once, for each of 4 by 4 places within a pixel. */
const LARGEST_STAMP = 12 * SUBPIXELS;
const MOST_STAMPS = 4096;
/** The opacity of ink that would cover a pixel so many 32nds of a time, if it fell at random. */
const SCATTERED = Uint8Array.from({ length: 160 }, (_, cover) => OPAQUE * (1 - Math.exp(-cover / 32)) + 0.5);

/**
 * The opacity of a disc, or of a ring along its rim, in the pixel whose middle is at `x` and `y` from its own.
 * @type {(x: number, y: number, radius: number, ring: number, isSquare: boolean) => number}
 */
function coverage(x, y, radius, ring, isSquare) {
  const depth = radius + 0.5 - (isSquare ? Math.max(Math.abs(x), Math.abs(y)) : Math.sqrt(x * x + y * y));
  return Math.round(OPAQUE * (clamp(depth + ring / 2, 0, 1) - (ring && clamp(depth - ring / 2, 0, 1))));
}

export class Raster {
  #context = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
  #image;
  #pixels;
  #shortLines;
  /** @type {Map<number, Int32Array>} Each pixel of a stamp is its offset from the middle, then 7 bits of opacity. The solid ones are first. */
  #stamps = new Map();

  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = this.#context.canvas.width = width;
    this.height = this.#context.canvas.height = height;
    this.#image = new ImageData(width, height);
    this.#pixels = new Int32Array(this.#image.data.buffer);
    this.#shortLines = new ShortLines(this.#pixels, width, height);
  }

  /**
   * Its ends are cut along a row or a column of pixels. A short thin line waits for `finishLines`.
   * @param {Float64Array} points The x and y of each in turn, in pixels.
   * @param {number} from
   * @param {number} to
   * @param {Ink} ink
   * @param {number} width
   * @param {number} opacity
   */
  line(points, from, to, ink, width, opacity) {
    if (width > THIN || !this.#shortLines.add(points, from, to, ink, (width * opacity) >> 4))
      this.#walk(points, from, to, ink, width, opacity);
  }

  /**
   * Many opaque lines of one width.
   * @param {Float64Array} points
   * @param {Int32Array} ends Two points for each.
   * @param {Int32Array} inks One for each, or `NO_INK` to leave it out.
   * @param {number} width
   */
  lines(points, ends, inks, width) {
    prefetch(points, 2, ends);
    const [shortLines, density, none] = [width > THIN ? undefined : this.#shortLines, (width * OPAQUE) >> 4, NO_INK];
    for (let line = 0; 2 * line < ends.length; line++) {
      const ink = inks[line];
      if (ink === none || shortLines?.add(points, ends[2 * line], ends[2 * line + 1], ink, density)) continue;
      this.#walk(points, ends[2 * line], ends[2 * line + 1], ink, width, OPAQUE);
    }
  }

  finishLines() {
    this.#shortLines.draw();
  }

  /**
   * Steps along the line's longer axis, `u`, and at each step fills the pixels that it covers along the other, `v`.
   * @param {Float64Array} points
   * @param {number} a
   * @param {number} b
   * @param {Ink} ink
   * @param {number} width
   * @param {number} opacity
   */
  #walk(points, a, b, ink, width, opacity) {
    const axis = Math.abs(points[2 * b] - points[2 * a]) < Math.abs(points[2 * b + 1] - points[2 * a + 1]) ? 1 : 0;
    const from = points[2 * a + axis] < points[2 * b + axis] ? a : b;
    const to = a + b - from;
    const pixels = this.#pixels;
    const uStride = axis ? this.width : 1;
    const vStride = axis ? 1 : this.width;
    const uSize = axis ? this.height : this.width;
    const vSize = axis ? this.width : this.height;
    const u0 = points[2 * from + axis];
    const u1 = points[2 * to + axis];
    const v0 = points[2 * from + 1 - axis];
    const v1 = points[2 * to + 1 - axis];
    const slope = (v1 - v0) / (u1 - u0);
    const across = (width * Math.sqrt(1 + slope * slope)) / SUBPIXELS;
    // A line that is thinner than a pixel is a pixel wide, and fainter.
    const half = across > 1 ? across / 2 : 0.5;
    const strength = (Math.min(across, 1) * opacity * 4 + 0.5) | 0;
    let start = Math.max(u0, 0);
    let end = Math.min(u1, uSize);
    if (!(v0 > 0 && v0 < vSize && v1 > 0 && v1 < vSize)) {
      const enters = u0 + (-half - v0) / slope;
      const leaves = u0 + (vSize + half - v0) / slope;
      start = Math.max(start, Math.min(enters, leaves));
      end = Math.min(end, Math.max(enters, leaves));
    }
    if (!(start < end)) return;

    // From here on, places are in 256ths of a pixel.
    const last = (end * 256) | 0;
    const extent = (half * 512) | 0;
    const vEnd = vSize << 8;
    const step = slope * 256;
    let v = (v0 + ((start | 0) + 0.5 - u0) * slope - half) * 256;
    for (let u = (start * 256) | 0; u < last; v += step) {
      const next = (u | 255) + 1;
      const weight = Math.imul(Math.min(next, last) - u, strength) >> 2;
      let low = v | 0;
      let high = (low + extent) | 0;
      if (extent === 256 && low >= 0 && high < vEnd) {
        // The usual case: a thin line is in two pixels.
        const at = (Math.imul(u >> 8, uStride) + Math.imul(low >> 8, vStride)) | 0;
        const second = (Math.imul(low & 255, weight) + 0x8000) >> 16;
        blend(pixels, at, ink, ((weight + 128) >> 8) - second);
        blend(pixels, (at + vStride) | 0, ink, second);
        u = next;
        continue;
      }
      if (low < 0) low = 0;
      if (high > vEnd) high = vEnd;
      for (let at = (Math.imul(u >> 8, uStride) + Math.imul(low >> 8, vStride)) | 0; low < high; at += vStride) {
        const edge = (low | 255) + 1;
        blend(pixels, at, ink, (Math.imul(Math.min(edge, high) - low, weight) + 0x8000) >> 16);
        low = edge;
      }
      u = next;
    }
  }

  /**
   * Scatters some ink over a box, which must be inside the raster. Boxes that meet or overlap leave no seam.
   * @param {number} middleX In 256ths of a pixel.
   * @param {number} middleY
   * @param {Ink} ink
   * @param {number} width
   * @param {number} height
   * @param {number} area How much the ink could cover.
   */
  patch(middleX, middleY, ink, width, height, area) {
    const pixels = this.#pixels;
    const stride = this.width;
    const cover = Math.min((32 * area) / (width * height), 0x7fff) | 0;
    const left = middleX - (width << 3);
    const right = left + (width << 4);
    let y = middleY - (height << 3);
    for (const bottom = y + (height << 4); y < bottom; y = (y | 255) + 1) {
      const inRow = Math.imul(Math.min((y | 255) + 1, bottom) - y, cover);
      let at = (Math.imul(y >> 8, stride) + (left >> 8)) | 0;
      for (let x = left; x < right; x = (x | 255) + 1) {
        const inPixel = (Math.imul(Math.min((x | 255) + 1, right) - x, inRow) + 0x8000) >> 16;
        blend(pixels, at++, ink, SCATTERED[Math.min(inPixel, SCATTERED.length - 1)]);
      }
    }
  }

  /**
   * Replaces the pixels of a box that is inside the raster, with no smoothing. However thin it is, it has some.
   * @param {number} middleX In 256ths of a pixel.
   * @param {number} middleY
   * @param {Ink} ink
   * @param {number} width
   * @param {number} height
   * @param {number} cover How many 32nds of a time the ink would cover them.
   */
  fill(middleX, middleY, ink, width, height, cover) {
    const pixels = this.#pixels;
    const stride = this.width;
    const pixel = ink | (Math.min(SCATTERED[Math.min(cover, SCATTERED.length - 1)] << 2, 255) << 24);
    const left = (middleX - (width << 3) + 128) >> 8;
    const right = Math.max((middleX + (width << 3) + 128) >> 8, left + 1);
    const top = (middleY - (height << 3) + 128) >> 8;
    const bottom = Math.max((middleY + (height << 3) + 128) >> 8, top + 1);
    for (let row = top; row < bottom; row++) {
      const start = Math.imul(row, stride);
      for (let at = (start + left) | 0, end = (start + right) | 0; at < end; at++) pixels[at] = pixel;
    }
  }

  /**
   * Shares some ink among the four nearest pixels.
   * @param {number} x In 256ths of a pixel.
   * @param {number} y
   * @param {Ink} ink
   * @param {number} amount The opacity that it would have in one pixel.
   */
  #speck(x, y, ink, amount) {
    const column = (x - 128) >> 8;
    const row = (y - 128) >> 8;
    const { width } = this;
    const pixels = this.#pixels;
    const at = (Math.imul(row, width) + column) | 0;
    const right = (x - 128) & 255;
    const below = (Math.imul((y - 128) & 255, amount) + 128) >> 8;
    for (let down = 0, share = amount - below; down <= width; down += width, share = below) {
      const second = (Math.imul(right, share) + 128) >> 8;
      blend(pixels, at + down, ink, share - second);
      blend(pixels, at + down + 1, ink, second);
    }
  }

  /**
   * @param {Float64Array} points
   * @param {number} middle
   * @param {Ink} ink
   * @param {number} radius
   * @param {number} ring The width of a line along its rim, or 0 to fill it.
   * @param {boolean} isSquare
   */
  disc(points, middle, ink, radius, ring, isSquare) {
    const x = points[2 * middle];
    const y = points[2 * middle + 1];
    const reach = ((radius + ring) >> 4) + 2;
    const isInside = x > reach && y > reach && x < this.width - reach && y < this.height - reach;
    if (!isInside || radius > LARGEST_STAMP) this.#scan(points, middle, ink, radius, ring, isSquare);
    else if (ring === 0 && radius <= SPECK) this.#speck((x * 256) | 0, (y * 256) | 0, ink, SPECK_AMOUNTS[radius]);
    else this.#press((x * 4) | 0, (y * 4) | 0, ink, radius, ring, isSquare);
  }

  /**
   * Draws a disc with its stamp.
   * @param {number} x In quarters of a pixel.
   * @param {number} y
   * @param {Ink} ink
   * @param {number} radius
   * @param {number} ring
   * @param {boolean} isSquare
   */
  #press(x, y, ink, radius, ring, isSquare) {
    const place = (x & 3) | ((y & 3) << 2);
    const key = (ring << 13) | (radius << 5) | (isSquare ? 16 : 0) | place;
    const stamp = this.#stamps.get(key) ?? this.#makeStamp(key, radius, ring, isSquare, place);
    const pixels = this.#pixels;
    const origin = (y >> 2) * this.width + (x >> 2);
    const solid = ink | (255 << 24);
    let i = 0;
    for (const opaque = OPAQUE; i < stamp.length && stamp[i] & opaque; i++) pixels[origin + (stamp[i] >> 7)] = solid;
    for (; i < stamp.length; i++) {
      const at = origin + (stamp[i] >> 7);
      if (pixels[at] !== solid) blend(pixels, at, ink, stamp[i] & 127);
    }
  }

  /**
   * @param {number} key
   * @param {number} radius
   * @param {number} ring
   * @param {boolean} isSquare
   * @param {number} place Which quarter of a pixel its middle is in: two bits for y, then two for x.
   */
  #makeStamp(key, radius, ring, isSquare, place) {
    const reach = Math.ceil((radius + ring / 2) / SUBPIXELS) + 1;
    const [x, y] = [place & 3, place >> 2].map((quarter) => (quarter + 0.5) / 4 - 0.5);
    const covered = [];
    for (let row = -reach; row <= reach; row++) {
      for (let column = -reach; column <= reach; column++) {
        const opacity = coverage(column - x, row - y, radius / SUBPIXELS, ring / SUBPIXELS, isSquare);
        if (opacity > 0) covered.push(((row * this.width + column) << 7) | opacity);
      }
    }
    const stamp = Int32Array.from(covered.sort((a, b) => (b & OPAQUE) - (a & OPAQUE)));
    if (this.#stamps.size === MOST_STAMPS) this.#stamps.clear();
    this.#stamps.set(key, stamp);
    return stamp;
  }

  /**
   * A disc of any size and place, row by row.
   * @param {Float64Array} points
   * @param {number} middle
   * @param {Ink} ink
   * @param {number} fineRadius
   * @param {number} fineRing
   * @param {boolean} isSquare
   */
  #scan(points, middle, ink, fineRadius, fineRing, isSquare) {
    const [x, y] = [points[2 * middle], points[2 * middle + 1]];
    const [radius, ring] = [fineRadius / SUBPIXELS, fineRing / SUBPIXELS];
    const pixels = this.#pixels;
    const { width, height } = this;
    const outer = radius + ring / 2 + 0.5;
    const inner = radius - ring / 2 - 0.5;
    for (let row = Math.max(Math.floor(y - outer), 0); row < Math.min(y + outer, height); row++) {
      const down = row + 0.5 - y;
      const wide = isSquare ? outer : Math.sqrt(outer * outer - down * down);
      const narrow = Math.abs(down) >= inner ? 0 : isSquare ? inner : Math.sqrt(inner * inner - down * down);
      const pastInside = Math.min(Math.floor(x + narrow), width);
      for (let column = Math.max(Math.floor(x - wide), 0); column < Math.min(x + wide, width); column++) {
        const at = row * width + column;
        if (column < x - narrow || column >= pastInside) {
          blend(pixels, at, ink, coverage(column + 0.5 - x, down, radius, ring, isSquare));
          continue;
        }
        if (ring === 0) pixels.fill(ink | (255 << 24), at, row * width + pastInside);
        column = pastInside - 1;
      }
    }
  }

  /**
   * Lays what has been drawn over a canvas of the same size, and starts afresh.
   * @param {CanvasRenderingContext2D} context
   * @param {number} opacity From 0 to 1.
   * @param {import("../../scene/geometry.js").Box} box In pixels, so `bottom` is the first row. Nothing is outside it.
   */
  paint(context, opacity, box) {
    const [left, right] = [box.left, box.right].map((x) => clamp(Math.round(x), 0, this.width));
    const [first, end] = [box.bottom, box.top].map((y) => clamp(Math.round(y), 0, this.height));
    if (!(left < right && first < end)) return;
    const area = /** @type {const} */ ([left, first, right - left, end - first]);
    this.#context.putImageData(this.#image, 0, 0, ...area);
    context.save();
    context.resetTransform();
    context.globalAlpha = opacity;
    context.drawImage(this.#context.canvas, ...area, ...area);
    context.restore();
    this.#pixels.fill(0, first * this.width, end * this.width);
  }
}
