// A coarse map of what is drawn where, for finding a clear place for a label. Its places are in pixels.

/** @import { Point } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */

const CELL = 6;
/** Anything larger is left out, so that marking it costs the same at any zoom. */
const MOST_PIXELS = 600;
const ROW = 2 ** 26;

export class Crowding {
  /** @type {Map<number, number>} What it would cost to cover each cell. */
  #costs = new Map();

  /**
   * @param {number} column
   * @param {number} row
   * @param {number} cost
   */
  #mark(column, row, cost) {
    const key = row * ROW + column;
    if (cost > (this.#costs.get(key) ?? 0)) this.#costs.set(key, cost);
  }

  /**
   * @param {Point} middle
   * @param {number} radius
   * @param {number} cost
   */
  addDisc({ x, y }, radius, cost) {
    this.#mark(Math.round(x / CELL), Math.round(y / CELL), cost);
    if (radius > MOST_PIXELS / 6) return;
    for (let row = Math.ceil((y - radius) / CELL); row * CELL <= y + radius; row++) {
      const half = Math.sqrt(Math.max(radius ** 2 - (row * CELL - y) ** 2, 0));
      for (let column = Math.ceil((x - half) / CELL); column * CELL <= x + half; column++)
        this.#mark(column, row, cost);
    }
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} cost
   */
  addLine(from, to, cost) {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    // Of a longer line, only the ends count.
    for (let along = 0; along < Math.min(length / 2, MOST_PIXELS); along += CELL / 2) {
      for (const share of [along / length, 1 - along / length]) {
        const [x, y] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
        this.#mark(Math.round(x / CELL), Math.round(y / CELL), cost);
      }
    }
  }

  /**
   * @param {Box} box
   * @param {number} cost
   */
  addBox({ left, right, bottom, top }, cost) {
    for (let row = Math.floor(bottom / CELL); row <= Math.ceil(top / CELL); row++) {
      for (let column = Math.floor(left / CELL); column <= Math.ceil(right / CELL); column++)
        this.#mark(column, row, cost);
    }
  }

  /**
   * @param {Box} box
   * @param {number} enough It stops counting once the cost has come to this.
   */
  costOf({ left, right, bottom, top }, enough) {
    let sum = 0;
    for (let row = Math.ceil(bottom / CELL); row * CELL <= top; row++) {
      for (let column = Math.ceil(left / CELL); column * CELL <= right && sum < enough; column++)
        sum += this.#costs.get(row * ROW + column) ?? 0;
    }
    return sum;
  }
}
