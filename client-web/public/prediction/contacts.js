// Finds what is about to touch what, by sweep and prune, and bounces it.

import { clamp } from "../common/numbers.js";
import { isSolid } from "../scene/solids.js";
import { Constraint, gapToWall, isNearWall, WALLS } from "./constraints.js";
import { norm } from "./forces.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Spring } from "../scene/scene.js" */
/** @import { Body } from "./body.js" */

/** Things this near are in contact, since a rod may yet push them together within the step. */
const MARGIN = 0.5;
/** Frames round positions, so things that only touch may seem to overlap by this much. */
const SLOP = 0.1;

export class Contact extends Constraint {
  /**
   * @param {Body[]} bodies A mass, and then what it touches: nothing for a wall, another mass, or the ends of a link.
   * @param {number[]} shares Of the push, for each body.
   * @param {{ nx: number, ny: number, gap: number, elasticity: number, friction: number }} touch
   */
  constructor(bodies, shares, { nx, ny, gap, elasticity, friction }) {
    super(bodies, gradientOf(shares, nx, ny));
    this.least = 0;
    this.gap = gap < 0 ? Math.min(gap + SLOP, 0) : gap;
    this.elasticity = elasticity;
    this.friction = friction;
    this.sliding = new Constraint(bodies, gradientOf(shares, -ny, nx));
  }

  /** @override @type {Constraint["solve"]} */
  solve(delay) {
    super.solve(delay);
    if (this.friction > 0) this.sliding.limit(this.friction * this.impulse).solve(delay);
  }

  /**
   * Bounces at the time of impact, if that is within the step.
   * @param {number} h
   * @param {number} slowest A slower impact does not bounce, which is how things come to rest.
   */
  bounce(h, slowest) {
    const approach = -this.rate;
    if (approach <= slowest || this.gap > approach * h) return;
    const delay = Math.max(this.gap, 0) / approach;
    this.target = this.elasticity * approach;
    this.solve(delay);
    this.gap -= (this.target + approach) * delay;
    this.impulse = this.sliding.impulse = 0;
  }
}

/** @type {(shares: number[], x: number, y: number) => number[]} */
function gradientOf(shares, x, y) {
  const gradient = [];
  for (const share of shares) gradient.push(share * x, share * y);
  return gradient;
}

/** A mass or a solid link, and the box that it sweeps in a step. */
export class Shape {
  left = 0;
  right = 0;
  bottom = 0;
  top = 0;
  isActive = false;

  /**
   * @param {Body} a
   * @param {Body} b
   * @param {Spring} [link]
   */
  constructor(a, b = a, link = undefined) {
    this.a = a;
    this.b = b;
    this.link = link;
    this.radius = link ? link.parts.thickness / 2 : a.mass.radius;
    this.structure = a.mass.fixed ? b.structure : a.structure;
  }

  /** @param {number} h */
  sweep(h) {
    const { a, b } = this;
    const reach = this.radius + MARGIN + h * Math.max(norm(a.vx, a.vy), norm(b.vx, b.vy));
    this.left = Math.min(a.x, b.x) - reach;
    this.right = Math.max(a.x, b.x) + reach;
    this.bottom = Math.min(a.y, b.y) - reach;
    this.top = Math.max(a.y, b.y) + reach;
    this.isActive = a.isAwake || b.isAwake;
  }
}

/**
 * The contacts of bodies that are awake. Under classic contacts, those are only masses that overlap.
 * @param {Shape[]} shapes They are left sorted, which makes the next call quick.
 * @param {Body[]} awake
 * @param {Settings} settings
 * @param {number} h
 */
export function findContacts(shapes, awake, settings, h) {
  const solid = isSolid(settings);
  const contacts = solid ? wallContacts(awake, settings, h) : [];
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (const shape of shapes) {
    shape.sweep(h);
    if (!shape.isActive) continue;
    left = Math.min(left, shape.left);
    right = Math.max(right, shape.right);
    bottom = Math.min(bottom, shape.bottom);
    top = Math.max(top, shape.top);
  }
  shapes.sort((one, other) => one.left - other.left);
  const near = shapes.filter((it) => it.left <= right && it.right >= left && it.bottom <= top && it.top >= bottom);
  for (let i = 0; i < near.length; i++) {
    const one = near[i];
    for (let j = i + 1; j < near.length && near[j].left <= one.right; j++) {
      const other = near[j];
      if (!(one.isActive || other.isActive) || other.bottom > one.top || other.top < one.bottom) continue;
      if (solid && !settings.self_collisions && one.structure === other.structure) continue;
      const contact = one.link ? contactOf(other, one, settings, h) : contactOf(one, other, settings, h);
      if (contact) contacts.push(contact);
    }
  }
  return contacts;
}

/** @type {(disc: Shape, other: Shape, settings: Settings, h: number) => Contact | undefined} */
function contactOf(disc, { a, b, link, radius }, settings, h) {
  const body = disc.a;
  if (disc.link || body === a || body === b || !(link || settings.collisions)) return undefined;
  const [lx, ly] = [b.x - a.x, b.y - a.y];
  const along = clamp(((body.x - a.x) * lx + (body.y - a.y) * ly) / (lx * lx + ly * ly) || 0, 0, 1);
  const [dx, dy] = [body.x - a.x - along * lx, body.y - a.y - along * ly];
  const distance = norm(dx, dy);
  const gap = distance - disc.radius - radius;
  const solid = isSolid(settings);
  const speed = Math.max(norm(body.vx - a.vx, body.vy - a.vy), norm(body.vx - b.vx, body.vy - b.vy));
  if (distance === 0 || gap > (solid ? MARGIN + speed * h : 0)) return undefined;
  const elasticity = link ? body.mass.elasticity : (body.mass.elasticity + a.mass.elasticity) / 2;
  return new Contact(link ? [body, a, b] : [body, a], link ? [1, along - 1, -along] : [1, -1], {
    nx: dx / distance,
    ny: dy / distance,
    gap,
    elasticity: solid ? Math.min(elasticity, 1) : elasticity,
    friction: solid ? Math.min(body.mass.parts.friction, (link ?? a.mass).parts.friction) : 0,
  });
}

/** @type {(bodies: Body[], settings: Settings, h: number) => Contact[]} */
function wallContacts(bodies, settings, h) {
  const contacts = [];
  for (const body of bodies) {
    if (!isNearWall(body, settings, MARGIN + norm(body.vx, body.vy) * h)) continue;
    const { radius, elasticity, parts } = body.mass;
    for (const wall of WALLS) {
      const gap = gapToWall(wall, body, settings, radius + MARGIN);
      if (gap > MARGIN + Math.abs(body[wall.across]) * h) continue;
      const [nx, ny] = wall.axis === "x" ? [wall.inwards, 0] : [0, wall.inwards];
      const friction = Math.min(parts.friction, settings.wall_friction);
      contacts.push(new Contact([body], [1], { nx, ny, gap, elasticity: Math.min(elasticity, 1), friction }));
    }
  }
  return contacts;
}
