// Rods, motors and solid contacts, solved by sequential impulses, and the classic rules for sticks and walls.

import { clamp } from "../common/numbers.js";
import { norm } from "./forces.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Body, Link } from "./body.js" */

/** A condition on the velocities of a few bodies: the sum of each velocity along its gradient is to be `target`. */
export class Constraint {
  target = 0;
  /** The impulse so far, which stays from `least` to `most`. */
  impulse = 0;
  least = Number.NEGATIVE_INFINITY;
  most = Number.POSITIVE_INFINITY;

  /**
   * @param {Body[]} bodies
   * @param {number[]} gradient x and y for each body in turn.
   */
  constructor(bodies, gradient) {
    this.bodies = bodies;
    this.gradient = gradient;
  }

  get rate() {
    const { bodies, gradient } = this;
    let rate = 0;
    for (let n = 0; n < bodies.length; n++) rate += gradient[2 * n] * bodies[n].vx + gradient[2 * n + 1] * bodies[n].vy;
    return rate;
  }

  /**
   * Applies the impulse that reaches the target, within its bounds.
   * @param {number} [delay] How far into the coming step it acts. The positions make up for that.
   */
  solve(delay = 0) {
    const { bodies, gradient } = this;
    let mobility = 0;
    for (let n = 0; n < bodies.length; n++) {
      mobility += gradient[2 * n] ** 2 * bodies[n].wx + gradient[2 * n + 1] ** 2 * bodies[n].wy;
    }
    if (mobility < 1e-12) return;
    const change = clamp(this.impulse + (this.target - this.rate) / mobility, this.least, this.most) - this.impulse;
    this.impulse += change;
    for (let n = 0; n < bodies.length; n++) {
      const body = bodies[n];
      const dvx = change * gradient[2 * n] * body.wx;
      const dvy = change * gradient[2 * n + 1] * body.wy;
      body.vx += dvx;
      body.vy += dvy;
      body.x -= dvx * delay;
      body.y -= dvy * delay;
    }
  }

  /** @param {number} most The largest impulse either way. */
  limit(most) {
    this.least = -most;
    this.most = most;
    return this;
  }
}

export class Rod extends Constraint {
  length = 0;

  /** @param {Link} link */
  constructor({ spring, a, b }) {
    super([a, b], [0, 0, 0, 0]);
    this.spring = spring;
  }

  /** Points the gradient along the rod as it lies now. */
  align() {
    const { bodies, gradient } = this;
    const dx = bodies[1].x - bodies[0].x;
    const dy = bodies[1].y - bodies[0].y;
    this.length = norm(dx, dy);
    gradient[2] = dx / this.length || 0;
    gradient[3] = dy / this.length || 0;
    gradient[0] = -gradient[2];
    gradient[1] = -gradient[3];
    this.target = 0;
  }

  /**
   * Aims to have a length at the end of a step. Turning alone lengthens it by `(v h)² / 2 l`.
   * @param {number} length
   * @param {number} h
   */
  aimAt(length, h) {
    this.align();
    const [a, b] = this.bodies;
    const across = ((b.vy - a.vy) * this.gradient[2] - (b.vx - a.vx) * this.gradient[3]) * h;
    this.target = (Math.sqrt(Math.max(length * length - across * across, 0)) - this.length) / h;
  }
}

/**
 * A classic stick takes a share of the error in its length out of its ends' positions, and out of their velocities.
 * @param {Link} link
 * @param {number} restLength
 * @param {number} h
 * @param {number} timeStep The room's, on which a stick's give depends.
 */
export function correctStick({ spring: { parts }, a, b }, restLength, h, timeStep) {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const leader = parts.one_way ? 0 : a.mobility;
  const share = Math.min((parts.kind === "rod" ? 1 : parts.rigidity) * (h / timeStep) ** 2, 1);
  const error = (share * (1 - restLength / norm(dx, dy))) / (leader + b.mobility);
  if (!Number.isFinite(error)) return;
  /** @type {(body: Body, by: number) => void} */
  const shift = (body, by) => {
    body.x += by * dx * body.wx;
    body.y += by * dy * body.wy;
    body.vx += (by * dx * body.wx) / h;
    body.vy += (by * dy * body.wy) / h;
  };
  if (leader > 0) shift(a, error);
  shift(b, -error);
}

/** For each wall: its setting, the axis across it and its velocity, the velocity along it, and which way is inwards. */
export const WALLS = /** @type {const} */ ([
  { name: "wall_left", axis: "x", across: "vx", along: "vy", kick: "kick_x", inwards: 1, size: null },
  { name: "wall_right", axis: "x", across: "vx", along: "vy", kick: "kick_x", inwards: -1, size: "width" },
  { name: "wall_bottom", axis: "y", across: "vy", along: "vx", kick: "kick_y", inwards: 1, size: null },
  { name: "wall_top", axis: "y", across: "vy", along: "vx", kick: "kick_y", inwards: -1, size: "height" },
]);

/**
 * A quick test, which spares most bodies a look at each wall.
 * @type {(body: Body, settings: Settings, reach: number) => boolean}
 */
export function isNearWall({ x, y, mass }, { width, height }, reach) {
  return Math.min(x, y, width - x, height - y) - mass.radius <= reach;
}

/**
 * From a body's rim to a wall. It is infinite if that wall does not stop the body: walls let in what is outside.
 * @param {(typeof WALLS)[number]} wall
 * @param {Body} body
 * @param {Settings} settings
 * @param {number} slack How far past the wall it may be, and still count as inside.
 */
export function gapToWall({ name, axis, inwards, size }, body, settings, slack) {
  const gap = inwards * (body[axis] - (size ? settings[size] : 0)) - body.mass.radius;
  const stops = settings[name] && body.mass.parts.soft_wall === null && (gap >= -slack || settings.solid_walls);
  return stops ? gap : Number.POSITIVE_INFINITY;
}

/**
 * The classic bounce, at the end of a step.
 * @param {Body} body
 * @param {Settings} settings
 * @param {number} h
 */
export function bounceOffWalls(body, settings, h) {
  if (!isNearWall(body, settings, 0)) return;
  const { mass, elasticity, parts, radius } = body.mass;
  for (const wall of WALLS) {
    const { axis, across, along, kick, inwards } = wall;
    const approach = -inwards * body[across];
    const gap = gapToWall(wall, body, settings, radius / 2 + Math.abs(approach) * h);
    if (gap >= 0) continue;
    body[axis] -= inwards * gap;
    if (approach <= 0) continue;
    const [away, hold] = [approach * elasticity, settings.stickiness / (mass || 1)];
    body[along] *= away > 0 && away < hold ? 0 : (parts.wall_grip ?? elasticity);
    body[across] = inwards * (parts[kick] ?? Math.max(away - hold, 0));
  }
}
