// A small solver for the masses that one hand affects. It runs a fraction of a second ahead of the newest frame, so it
// has to be stable and near the server's motion, but not exact: semi-implicit Euler, with RATTLE's two passes.

import { clamp } from "../common/numbers.js";
import { hasKeys } from "../scene/parts.js";
import { lookUp } from "../scene/scene.js";
import { isSolid } from "../scene/solids.js";
import { restLengthOf } from "../scene/wave.js";
import { bounceOffWalls, Constraint, correctStick, Rod } from "./constraints.js";
import { findContacts, Shape } from "./contacts.js";
import { accelerate, angleGradient, isRigid, norm, RADIANS, stableStep, tug } from "./forces.js";

/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Hinge, Mass, SceneMirror, SceneObject, Skin, Spring } from "../scene/scene.js" */
/** @import { Body, Link } from "./body.js" */
/** @typedef {{ hinge: Hinge, bodies: Body[] }} Joint */
/** @typedef {{ skin: Skin, bodies: Body[] }} Balloon */

/** Steps in a second of play. The room's own time step is used if it is in this range, and stable. */
const STEP_RATE = { least: 30, most: 240 };
/** Steps of a mass or a spring in a second of play. No more bodies wake once it is spent. */
const MOST_WORK = 400_000;
/** The work for a body in a step: alone, for each end of a link, and for its contacts. Loose balls pack most tightly. */
const WORK = { body: 1, spring: 0.5, rigid: 4, linked: 4, loose: 24 };
/** Sweeps over the constraints in each of the two passes. */
const SWEEPS = 4;

export class Model {
  /** @type {Map<Mass, Body>} */
  bodies = new Map();
  /** @type {Body[]} With those that the hand carries. */
  awake = [];
  /** @type {Link[]} These three lists have only what acts on a body that is awake. */
  springs = [];
  /** @type {Set<Joint>} */
  joints = new Set();
  /** @type {Set<Balloon>} */
  balloons = new Set();
  /** @type {Body | undefined} */
  tugged;
  /** Simulated time past the instant that the rest of the scene is drawn at, which gives the muscles their phase. */
  ahead = 0;

  /** @type {Link[]} */
  #sticks = [];
  /** @type {Rod[]} */
  #rods = [];
  /** @type {Set<Link>} */
  #acting = new Set();
  /** @type {Shape[]} */
  #shapes = [];
  /** @type {Map<Body, { joints: Joint[], balloons: Balloon[] }>} */
  #groups = new Map();
  #work = 0;

  /**
   * @param {SceneMirror} scene
   * @param {Map<Mass, Spring[]>} surroundings
   * @param {(mass: Mass) => Body} bodyOf
   * @param {{ has: (id: Id) => boolean }} taken The masses that others hold.
   */
  constructor(scene, surroundings, bodyOf, taken) {
    this.scene = scene;
    const { settings } = scene;
    this.longestStep = clamp(settings.time_step, settings.speed / STEP_RATE.most, settings.speed / STEP_RATE.least);
    for (const [mass, springs] of surroundings) {
      const isWhole = springs.every(({ from, to }) => surroundings.has(from) && surroundings.has(to));
      const mayWake = isWhole && !mass.fixed && mass.parts.driver === "none" && !taken.has(mass.id);
      const body = Object.assign(bodyOf(mass), { mayWake, isAwake: false, links: [], structure: undefined });
      body.setFree(false);
      this.bodies.set(mass, body);
      this.#groups.set(body, { joints: [], balloons: [] });
    }
    this.centre = this.bodies.get(/** @type {Mass} */ (scene.masses.get(settings.centre ?? -1)));

    /** @type {Link[]} */
    const links = [...new Set([...surroundings.values()].flat())].flatMap((spring) => {
      const [a, b] = [this.bodies.get(spring.from), this.bodies.get(spring.to)];
      return a && b ? { spring, a, b } : [];
    });
    for (const link of links) for (const end of [link.a, link.b]) end.links.push(link);
    this.#findGroups();
    this.#findStructures();
    const solids = isSolid(settings) ? links.filter(({ spring }) => spring.parts.solid) : [];
    if (settings.collisions || solids.length > 0) {
      const discs = [...this.bodies.values()].filter((body) => !isInGround(body)).map((body) => new Shape(body));
      this.#shapes = [...discs, ...solids.map(({ a, b, spring }) => new Shape(a, b, spring))];
    }
  }

  /** Hinges, and skins that hold gas. */
  #findGroups() {
    const { scene } = this;
    /** @type {(object: SceneObject) => Body[]} None unless all are here. */
    const bodiesOf = (object) => {
      const bodies = scene.massesOf(object).map((mass) => this.bodies.get(mass));
      return bodies.every((body) => body !== undefined) ? bodies : [];
    };
    for (const hinge of scene.objects.hinge.values()) {
      const joint = { hinge, bodies: bodiesOf(hinge) };
      for (const body of joint.bodies) this.#groups.get(body)?.joints.push(joint);
    }
    for (const skin of scene.objects.skin.values()) {
      if (skin.pressure === 0 || hasBurst(scene, skin)) continue;
      const balloon = { skin, bodies: bodiesOf(skin) };
      for (const body of balloon.bodies) this.#groups.get(body)?.balloons.push(balloon);
    }
  }

  /** A nail joins nothing. A race's entrants pass through each other, as the pieces of one structure do. */
  #findStructures() {
    const { objects, masses } = this.scene;
    const [course] = objects.course.values();
    for (const entrant of course?.contact ? [] : objects.entrant.values()) {
      for (const mass of lookUp(masses, entrant.masses))
        Object.assign(this.bodies.get(mass) ?? {}, { structure: course });
    }
    for (const first of this.bodies.values()) {
      const members = new Set(first.structure ? [] : [first]);
      for (const body of members) {
        body.structure = first;
        for (const { a, b } of body.links) if (!a.mass.fixed && !b.mass.fixed) members.add(a).add(b);
      }
    }
  }

  /** The share of the most work that the bodies which are awake take. */
  get load() {
    return (this.#work * this.scene.settings.speed) / this.longestStep / MOST_WORK;
  }

  /** Whether things collide, and the scene is too large for all of them to be here. */
  get lacksObstacles() {
    return this.#shapes.length > 0 && this.bodies.size < this.scene.masses.size;
  }

  /** Whether this member is told all the values that the motion depends on. */
  get isKnown() {
    const { collisions, centring } = this.scene.settings;
    return [...this.bodies.values()].every(
      ({ mass, links }) =>
        links.every(({ spring }) => !Number.isNaN(spring.stiffness + spring.damping)) &&
        !(Number.isNaN(mass.mass) && (links.length > 0 || collisions || centring || mass === this.tugged?.mass)),
    );
  }

  /**
   * Wakes some bodies and those that are joined to them, nearest first, as far as the work allows.
   * @param {Iterable<Body>} bodies
   */
  wake(bodies) {
    const { settings } = this.scene;
    const queue = new Set(bodies);
    for (const body of queue) {
      const groups = this.#groups.get(body);
      if (!groups || body.isAwake || !(body.mayWake || body.carriedAt)) continue;
      // The sketches' solvers are this one, so their step is known to be stable.
      const known = settings.solver === "rk4" || settings.auto_step ? 0 : settings.time_step;
      const stable = body.mayWake ? stableStep(this, body, groups.joints, groups.balloons) : this.longestStep;
      const step = Math.min(this.longestStep, Math.max(stable, known));
      const contacts = this.#shapes.length > 0 && isSolid(settings) ? WORK[body.links.length ? "linked" : "loose"] : 0;
      const links = body.links.reduce((sum, link) => sum + WORK[isRigid(link) ? "rigid" : "spring"], 0);
      const work = this.#work + WORK.body + contacts + links;
      if ((work * settings.speed) / step > MOST_WORK) {
        body.mayWake = false;
        continue;
      }
      [this.longestStep, this.#work, body.isAwake] = [step, work, true];
      body.setFree(body.mayWake);
      this.awake.push(body);
      for (const joint of groups.joints) this.joints.add(joint);
      for (const balloon of groups.balloons) this.balloons.add(balloon);
      for (const link of body.links) {
        this.#act(link);
        queue.add(link.b);
        if (!link.spring.parts.one_way) queue.add(link.a);
      }
    }
  }

  /** @param {Link} link */
  #act(link) {
    if (this.#acting.has(link)) return;
    this.#acting.add(link);
    if (!isRigid(link)) this.springs.push(link);
    else if (isSolid(this.scene.settings) && !link.spring.parts.one_way) this.#rods.push(new Rod(link));
    else this.#sticks.push(link);
  }

  /**
   * @param {number} h
   * @param {Point} [pointer] Where the tugged body is pulled to, until it is let go.
   */
  step(h, pointer) {
    const { scene, awake } = this;
    const { settings } = scene;
    accelerate(this);
    if (this.tugged && pointer) tug(this.tugged, pointer, settings);
    for (const body of awake) this.#kick(body, h);
    this.ahead += h;

    const contacts = findContacts(this.#shapes, awake, settings, h);
    const slowest = isSolid(settings) && settings.gravity ? 3 * h * Math.abs(settings.gravity_strength) : 0;
    for (const contact of contacts) {
      const isNew = contact.bodies.some((body) => body.mayWake && !body.isAwake);
      if (isNew && contact.gap + contact.rate * h < 0) this.wake(contact.bodies);
      contact.bounce(h, slowest);
      contact.target = -contact.gap / h;
    }
    if (isSolid(settings)) this.#moveSolid(h, contacts);
    else this.#move(h);
    for (const link of this.#sticks) {
      correctStick(link, restLengthOf(scene, link.spring, this.ahead), h, settings.time_step);
    }
    if (!isSolid(settings)) for (const body of awake) if (body.mobility > 0) bounceOffWalls(body, settings, h);
  }

  /** @type {(body: Body, h: number) => void} */
  #kick(body, h) {
    const vx = body.wx && body.vx + body.ax * h;
    const vy = body.wy && body.vy + body.ay * h;
    const { speed_limit } = this.scene.settings;
    const { velocity_kept } = body.mass.parts;
    const limited = speed_limit === null ? 1 : Math.min(speed_limit / norm(vx, vy), 1);
    const kept = velocity_kept === 1 ? limited : limited * velocity_kept ** h;
    body.vx = kept * vx;
    body.vy = kept * vy;
  }

  /** @param {number} h */
  #move(h) {
    for (const body of this.awake) {
      body.x += body.vx * h;
      body.y += body.vy * h;
    }
  }

  /**
   * The first pass finds the velocities that lead to the right positions. The second takes out of them what only
   * corrected a position.
   * @param {number} h
   * @param {Constraint[]} contacts
   */
  #moveSolid(h, contacts) {
    const { scene, ahead } = this;
    const motors = [...this.joints].flatMap((joint) => motorOf(joint, h) ?? []);
    for (const rod of this.#rods) rod.aimAt(restLengthOf(scene, rod.spring, ahead), h);
    solve([...motors, ...this.#rods, ...contacts]);
    this.#move(h);
    for (const rod of this.#rods) {
      rod.align();
      rod.target = (restLengthOf(scene, rod.spring, ahead) - restLengthOf(scene, rod.spring, ahead - h)) / h;
    }
    const touching = contacts.filter(({ impulse }) => impulse > 0);
    for (const contact of touching) contact.target = 0;
    solve([...motors, ...this.#rods, ...touching]);
  }
}

/** @type {(scene: SceneMirror, skin: Skin) => boolean} A skin loses its gas once a link of its ring breaks. */
function hasBurst(scene, skin) {
  const ring = scene.massesOf(skin);
  return ring.some((mass, n) => {
    const next = ring[(n + 1) % ring.length];
    return scene.packed.springsOn(mass).some(({ from, to, parts }) => parts.broken && (from === next || to === next));
  });
}

/** @param {Body} body A nail with no radius of its own makes no bump in the solid links that it holds. */
function isInGround({ mass, links }) {
  return mass.fixed && mass.parts.radius === null && links.some(({ spring }) => spring.parts.solid);
}

/** @param {Constraint[]} constraints */
function solve(constraints) {
  for (let sweep = 0; sweep < SWEEPS; sweep++) for (const constraint of constraints) constraint.solve();
}

/**
 * A page is not told whose keys are down, so a motor is taken to have no driver.
 * @param {Joint} joint
 * @param {number} h
 */
function motorOf({ hinge, bodies }, h) {
  const isIdle = hasKeys(hinge) && !hinge.runs_alone;
  if (hinge.motor_speed === null || (isIdle && hinge.idle === "coast")) return undefined;
  const motor = new Constraint(bodies, angleGradient(bodies)).limit((hinge.max_torque ?? Number.POSITIVE_INFINITY) * h);
  motor.target = isIdle ? 0 : hinge.motor_speed * RADIANS;
  return motor;
}
