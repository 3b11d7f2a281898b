import { clamp } from "../common/numbers.js";
import { Signal } from "../common/signal.js";
import { middleOf } from "../scene/geometry.js";

/** @import { Point, View } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */

const SCALE = { least: 1e-5, most: 40 };
/** A box is shown this much smaller, at most, if that lets it be in the middle of the screen. */
const FOR_SYMMETRY = 0.8;

/** Maps the world, where y points up, to a screen in CSS pixels, where it points down. */
export class Camera {
  /** The point of the world in the middle of the screen. */
  x = 0;
  y = 0;
  /** Pixels for each unit. */
  scale = 1;
  width = 1;
  height = 1;

  /**
   * True when a person moved it, rather than fitting or following.
   * @type {Signal<boolean>}
   */
  moved = new Signal();

  /** @param {number} x */
  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  screenY(y) {
    return (this.y - y) * this.scale + this.height / 2;
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    return { x: this.screenX(x), y: this.screenY(y) };
  }

  /** @param {Point} pixel */
  toWorld({ x, y }) {
    return { x: this.x + (x - this.width / 2) / this.scale, y: this.y - (y - this.height / 2) / this.scale };
  }

  /** @returns {View} */
  get view() {
    return { x: this.x, y: this.y, width: this.width / this.scale, height: this.height / this.scale };
  }

  /**
   * Slides the picture by so many pixels.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y += dy / this.scale;
    this.moved.emit(true);
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] The place on the screen that stays put.
   */
  zoom(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const anchor = this.toWorld(pixel);
    this.scale = clamp(this.scale * factor, SCALE.least, SCALE.most);
    this.pan(pixel.x - this.screenX(anchor.x), pixel.y - this.screenY(anchor.y));
  }

  /**
   * Shows all of a box.
   * @param {Box} box
   * @param {Box} [margins] Pixels to leave clear along each edge of the screen.
   */
  fit(box, { left, right, bottom, top } = { left: 0, right: 0, bottom: 0, top: 0 }) {
    const across = Math.max(this.width - left - right, this.width / 4) / (box.right - box.left);
    const upwards = Math.max(this.height - top - bottom, this.height / 8) / (box.top - box.bottom);
    const largest = Math.min(across, upwards);
    const centred = Math.min((this.width - 2 * Math.max(left, right)) / (box.right - box.left), largest);
    this.scale = clamp(centred > FOR_SYMMETRY * largest ? centred : largest, SCALE.least, SCALE.most);
    const middle = middleOf(box);
    // It stays in the middle of the screen, over the tools, for as long as the margins let it.
    const slack = Math.max((this.width - left - right - (box.right - box.left) * this.scale) / 2, 0);
    const shift = (left - right) / 2;
    this.x = middle.x - (shift - clamp(shift, -slack, slack)) / this.scale;
    this.y = middle.y + (top - bottom) / 2 / this.scale;
    this.moved.emit(false);
  }
}
