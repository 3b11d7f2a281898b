// A mass as a prediction has it.

/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */
/** @typedef {Point & { vx: number, vy: number }} State */
/** @typedef {{ spring: Spring, a: Body, b: Body, hasSnapped?: boolean }} Link */

export class Body {
  x = 0;
  y = 0;
  vx = 0;
  vy = 0;
  /** The inverse mass along each axis. It is zero across a rail, and for a body that is held or asleep. */
  wx = 0;
  wy = 0;
  /** The acceleration in the present step. */
  ax = 0;
  ay = 0;
  /** A body is simulated only once the hand has affected it. Until then it is an obstacle, where the frames have it. */
  isAwake = false;
  mayWake = false;
  /** @type {Link[]} */
  links = [];
  /** @type {unknown} The same for bodies that pass through each other. */
  structure;
  /** @type {Point | undefined} Its offset from the pointer, if the hand carries it. */
  carriedAt;

  /**
   * @param {Mass} mass
   * @param {State} state As it is drawn.
   */
  constructor(mass, state) {
    this.mass = mass;
    /** Where the simulation starts from. */
    this.base = { ...state };
    /** As the newest frame has it, with its mean velocity since the frame before. */
    this.framed = { ...state };
    this.take(state);
  }

  /** @param {State} state */
  take({ x, y, vx, vy }) {
    this.x = x;
    this.y = y;
    this.vx = vx;
    this.vy = vy;
  }

  /** @param {boolean} isFree */
  setFree(isFree) {
    const { mass, parts } = this.mass;
    // Only a mass on its own is predicted while its value is hidden, and any value gives it the same motion.
    const inverse = isFree ? 1 / (mass || 1) : 0;
    this.wx = parts.rail === "vertical" ? 0 : inverse;
    this.wy = parts.rail === "horizontal" ? 0 : inverse;
    if (this.wx === 0) this.vx = 0;
    if (this.wy === 0) this.vy = 0;
  }

  /** The inverse mass along the axes on which it moves. */
  get mobility() {
    return Math.max(this.wx, this.wy);
  }

  /**
   * @param {number} fx
   * @param {number} fy
   */
  addForce(fx, fy) {
    this.ax += fx * this.wx;
    this.ay += fy * this.wy;
  }
}
