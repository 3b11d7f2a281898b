// Runs the model from the newest frame through the inputs that the room has yet to act on. Frames carry no velocities,
// so each one also corrects those of the model, as an alpha-beta filter does.

import { clamp } from "../common/numbers.js";
import { RESOLUTION } from "../protocol/frames.js";
import { Body } from "./body.js";
import { Model } from "./model.js";
import { surroundingsOf } from "./surroundings.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Room } from "../room/room.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { State } from "./body.js" */
/** @import { Hand } from "./hand.js" */

/**
 * What a hand has hold of.
 * @typedef {object} Grip
 * @property {Mass} lead The mass that is at the pointer, or is tugged towards it.
 * @property {Map<Mass, Point>} [places] Where it carries each mass just now. A tug has none.
 */

/** The share of a frame's surprise that is put down to a wrong velocity. More would pass on the frames' rounding. */
const GAIN = 0.6;
/** A room sends no frames while nothing moves, so a longer gap than this was a rest. */
const GAP_MS = 500;
/** No more of a drag than this is played again. If the newest frame is older, the scene has been at rest since. */
const LONGEST_REPLAY_MS = 1200;
/** A model with a full load passes over frames, so that it plays each moment no more than about so many times. */
const MOST_REPLAYS = 3;
/** A shorter step is put off, since constraints divide by it. */
const SHORTEST_MS = 1;
/** Frames give simulated time to this. */
const TIME_RESOLUTION = 0.001;

export class Simulation {
  /** The time that the bodies' `base` states are at. */
  baseTime;
  model;

  #room;
  #hand;
  #grip;
  #drawnState;
  /** The time that the bodies are at, and whether the hand had let go by then. */
  #time;
  #isReleased = false;
  /** Of the frame that the base states come from: the simulated time, and what the room had confirmed. */
  #base;
  /** @type {{ clock: number, time: number, confirmed: Hand["confirmed"] } | undefined} */
  #frame;
  /** @type {Map<Body, State>} The carried bodies as they were grabbed. A plain release gives them that velocity back. */
  #carried = new Map();

  /**
   * @param {Room} room
   * @param {Hand} hand
   * @param {Grip} grip
   * @param {(mass: Mass) => State} drawnState
   * @param {Map<Id, unknown>} taken The masses that others hold.
   */
  constructor(room, hand, grip, drawnState, taken) {
    this.#room = room;
    this.#hand = hand;
    this.#grip = grip;
    this.#drawnState = drawnState;
    this.baseTime = this.#time = hand.place.time;
    this.#base = { clock: 0, time: room.motion.shownTime, confirmed: hand.confirmed };
    this.model = this.#build(new Map(), taken);
    this.#rewind();
  }

  /** Simulated time in a millisecond. */
  get #rate() {
    return (this.#room.scene.settings.speed * this.#room.status.pace) / 1000;
  }

  /**
   * @param {Map<Mass, Body>} before The bodies so far, which keep their states.
   * @param {Map<Id, unknown>} taken
   */
  #build(before, taken) {
    const { scene } = this.#room;
    const { lead, places } = this.#grip;
    const wereAwake = [...before.values()].filter(({ isAwake }) => isAwake);
    const inHand = [...(places?.keys() ?? [lead])].filter((mass) => scene.masses.get(mass.id) === mass);
    const bodyOf = (/** @type {Mass} */ mass) => before.get(mass) ?? new Body(mass, this.#drawnState(mass));
    const model = new Model(scene, surroundingsOf(scene, inHand, this.#hand.place), bodyOf, taken);
    const held = inHand.flatMap((mass) => (taken.has(mass.id) ? [] : (model.bodies.get(mass) ?? [])));
    if (places) this.#carried = new Map(held.map((body) => [body, this.#carried.get(body) ?? { ...body.base }]));
    else model.tugged = held[0];
    for (const body of model.bodies.values()) body.carriedAt = undefined;
    this.takeShape();
    model.wake([...held, ...wereAwake]);
    return model;
  }

  /** Notes where the carried masses are in relation to each other. */
  takeShape() {
    const { lead, places } = this.#grip;
    const origin = places?.get(lead);
    for (const body of this.#carried.keys()) {
      const place = places?.get(body.mass);
      if (place && origin) body.carriedAt = { x: place.x - origin.x, y: place.y - origin.y };
    }
  }

  /**
   * Follows an edit of the scene, or a change in who holds what.
   * @param {Map<Id, unknown>} taken
   */
  rebuild(taken) {
    this.model = this.#build(this.model.bodies, taken);
    this.#rewind();
  }

  /**
   * Keeps a frame for `correct`.
   * @param {Frame} frame The room's newest.
   */
  receive({ clock, time }) {
    const { motion } = this.#room;
    const last = this.#frame;
    const duration = last && clock - last.clock <= GAP_MS ? this.#durationBetween(last, { clock, time }) : 0;
    for (const { mass, framed } of this.model.bodies.values()) {
      const { x, y } = motion.latestOf(mass) ?? framed;
      const [vx, vy] = duration > 0 ? [(x - framed.x) / duration, (y - framed.y) / duration] : [0, 0];
      Object.assign(framed, { x, y, vx, vy });
    }
    this.#frame = { clock, time, confirmed: this.#hand.confirmed };
  }

  /** @type {(from: { clock: number, time: number }, to: { clock: number, time: number }) => number} */
  #durationBetween(from, to) {
    // In a slow scene the clock is the finer of the two.
    const time = to.time - from.time;
    return clamp((to.clock - from.clock) * this.#rate, time - TIME_RESOLUTION, time + TIME_RESOLUTION);
  }

  /** Whether a frame has come that is of use. Those from before the grab show masses that the hand has not touched. */
  get canCorrect() {
    const [frame, base] = [this.#frame, this.#base];
    if (!frame || frame === base || frame.confirmed === "nothing") return false;
    const wait = (this.model.load * (this.#time - this.baseTime)) / MOST_REPLAYS;
    return frame.confirmed !== base.confirmed || frame.clock - base.clock >= Math.min(wait, GAP_MS / 2);
  }

  /** Starts again from the newest frame. */
  correct() {
    const [last, frame] = [this.#base, this.#frame];
    if (!frame) return;
    const time = frame.confirmed === this.#hand.confirmed ? this.#hand.timeOf(frame.clock) : this.#hand.releasedAt;
    const follows = last.confirmed === frame.confirmed && frame.clock - last.clock <= GAP_MS;
    const isFirstOfFlight = frame.confirmed === "release" && last.confirmed !== "release";
    const duration = this.#durationBetween(last, frame);
    this.#rewind();
    if (follows) this.#run(duration, time);
    if (isFirstOfFlight) this.advance(time);

    // When a release took effect is known only to a tick, so the frame after it says nothing of velocities.
    const gain = follows && duration > 0 ? GAIN / duration : 0;
    for (const body of this.model.bodies.values()) {
      const { base, framed } = body;
      Object.assign(base, framed);
      const isSimulated = follows || (isFirstOfFlight && (last.confirmed === "grab" || body.carriedAt));
      if (!isSimulated || body.mobility === 0) continue;
      const [dx, dy] = [beyondRounding(framed.x - body.x), beyondRounding(framed.y - body.y)];
      Object.assign(base, { x: body.x + dx, y: body.y + dy, vx: body.vx + gain * dx, vy: body.vy + gain * dy });
    }
    this.baseTime = time;
    this.#base = frame;
    this.#rewind();
  }

  #rewind() {
    this.#time = this.baseTime;
    this.#isReleased = this.#base.confirmed === "release";
    this.model.ahead = this.#base.time - this.#room.motion.shownTime;
    // The room tells of the links that really snap.
    for (const link of this.model.springs) link.hasSnapped = false;
    for (const body of this.model.bodies.values()) {
      body.take(body.base);
      body.setFree(body.isAwake && body.mayWake && (this.#isReleased || !body.carriedAt));
    }
  }

  /**
   * Takes the bodies on to a time, unless they are past it.
   * @param {number} time
   */
  advance(time) {
    const { releasedAt } = this.#hand;
    this.model.ahead = this.#base.time + (this.#time - this.baseTime) * this.#rate - this.#room.motion.shownTime;
    if (!this.#isReleased) {
      const end = Math.min(time, releasedAt);
      this.#time = Math.max(this.#time, end - LONGEST_REPLAY_MS);
      this.#runTo(end);
      if (time >= releasedAt) this.#release();
    }
    this.#runTo(time);
  }

  /** @param {number} time */
  #runTo(time) {
    if (time - this.#time >= SHORTEST_MS) this.#run((time - this.#time) * this.#rate, time);
  }

  /**
   * @param {number} duration In simulated time.
   * @param {number} end The time that it leads to.
   */
  #run(duration, end) {
    const { model } = this;
    const start = this.#time;
    for (let left = duration; left > 0; ) {
      // A body that wakes may shorten the step. Rounding must not make three steps of the room's two.
      const h = left / Math.max(Math.ceil(left / model.longestStep - 0.05), 1);
      left -= h;
      const pointer = this.#isReleased ? undefined : this.#hand.placeAt(end - ((end - start) * left) / duration);
      if (pointer) this.#carryTo(pointer);
      model.step(h, pointer);
    }
    this.#time = end;
  }

  /** @param {Point} pointer */
  #carryTo({ x, y }) {
    for (const body of this.#carried.keys()) {
      body.x = x + (body.carriedAt?.x ?? 0);
      body.y = y + (body.carriedAt?.y ?? 0);
    }
  }

  #release() {
    const { velocity, place, releasedAt } = this.#hand;
    this.#carryTo(place);
    for (const [body, grabbed] of this.#carried) {
      body.vx = velocity?.x ?? grabbed.vx;
      body.vy = velocity?.y ?? grabbed.vy;
      body.setFree(body.isAwake && body.mayWake);
    }
    [this.#time, this.#isReleased] = [releasedAt, true];
  }
}

/** @param {number} error Of the model, as a frame has it. */
function beyondRounding(error) {
  return error - clamp(error, -0.5 / RESOLUTION, 0.5 / RESOLUTION);
}
