/** @import { Point } from "../protocol/types.js" */

/** About two frames. */
const SHORTEST_MS = 60;
/** A longer gap between two places is a rest, and says nothing of how often they come. */
const LONGEST_GAP_MS = 600;
/** A glide outlasts the last gap by this much, so that a place that comes late does not stop the cursor. */
const SLACK = 1.4;

/** Takes another's cursor steadily to each place that the server gives for it. */
export class CursorGlide {
  to;
  duration = SHORTEST_MS;
  #from;
  #began = Number.NEGATIVE_INFINITY;

  /** @param {Point} at */
  constructor(at) {
    this.#from = this.to = at;
  }

  /**
   * @param {Point} to
   * @param {number} now
   * @param {boolean} isSparse Whether the server may be sending fewer places than the member does, as in a crowd.
   */
  moveTo(to, now, isSparse) {
    const gap = now - this.#began;
    this.#from = this.at(now);
    this.to = to;
    this.#began = now;
    if (!isSparse) this.duration = SHORTEST_MS;
    else if (gap < LONGEST_GAP_MS) this.duration = Math.max(SHORTEST_MS, (this.duration + SLACK * gap) / 2);
  }

  /**
   * @param {number} now
   * @returns {Point} `to` itself once it has arrived.
   */
  at(now) {
    const [from, to, part] = [this.#from, this.to, (now - this.#began) / this.duration];
    // Weighted, since the difference of two places that are very far apart is not finite.
    return part < 1 ? { x: from.x * (1 - part) + to.x * part, y: from.y * (1 - part) + to.y * part } : to;
  }
}
