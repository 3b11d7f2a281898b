// Draws the masses that one drag affects ahead of the frames, and then hands them back.
//
// The rest of the scene is drawn a round trip and the playback delay behind the pointer. A throw has to give that lead
// up again, and does so by running slower for a while along its own path. Blending positions would cut corners, and go
// through walls. What a frame corrects is drawn as an offset that dies away.

import { clamp } from "../common/numbers.js";
import { RESOLUTION } from "../protocol/frames.js";
import { allowedMoves, limitMove } from "../scene/walls.js";
import { Hand } from "./hand.js";
import { Simulation } from "./simulation.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Room } from "../room/room.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { State } from "./body.js" */
/** @import { Grip } from "./simulation.js" */
/** @typedef {{ source: Point, offset: State, drawn: Point }} Track How a mass is drawn: at its source plus an offset. */

/** Giving up a lead takes so many times its length. At its slowest, a flight then has `1 - 1.5 / times` of its speed. */
const JOIN = { times: 4, leastMs: 600 };
/** The bounds on a flight's speed, whatever the network does. */
const SPEED = { least: 0.4, most: 1.25 };
/** The time constant of an offset's decay. */
const SMOOTHING_MS = 70;
/** Frames are no more exact than this. */
const NEGLIGIBLE = 1 / RESOLUTION;
/** A release that has had no answer for this long may never have arrived. */
const PATIENCE_MS = 2500;
/** A page that has not drawn for this long was hidden, and has nothing to continue from. */
const HIDDEN_MS = 1000;

export class Prediction {
  hand;

  #room;
  #holders;
  #simulation;
  /** @type {Map<Mass, Track>} */
  #tracks = new Map();
  /** The page's time at the last drawing, and the time that was drawn. */
  #drawnAt;
  #time;
  /** How far it is through giving up its lead, from 0 to 1. */
  #progress = 0;
  #isStale = false;
  #mustStop = false;
  /** Whether the masses are back with the frames, but for their offsets. */
  #isStopped = false;

  /**
   * @param {Room} room
   * @param {Grip} grip
   * @param {Point} pointer
   * @param {(mass: Mass) => State} drawnState
   * @param {() => Map<Id, unknown>} holders Gives the masses that others hold.
   */
  constructor(room, grip, pointer, drawnState, holders) {
    this.#room = room;
    this.#holders = holders;
    this.#drawnAt = this.#time = performance.now();
    this.hand = new Hand(pointer, this.#time);
    this.#simulation = new Simulation(room, this.hand, grip, drawnState, holders());
  }

  /** Whether the page knows enough, and has the time, to simulate all that is in the hand. */
  get isPossible() {
    const { isKnown, bodies, awake } = this.#simulation.model;
    return isKnown && awake.length > 0 && [...bodies.values()].every((body) => body.isAwake || !body.carriedAt);
  }

  /** @param {Point} pointer */
  moveTo(pointer) {
    this.hand.moveTo(pointer, performance.now());
    this.#simulation.takeShape();
    // A quick flick of several masses learns their shape, and so may be moved, after it was let go.
    this.#isStale ||= this.hand.isReleased;
  }

  /** @param {Point} [velocity] */
  release(velocity) {
    this.hand.release(velocity, this.#drawnAt);
    // The hand may have left the obstacles that were chosen for it.
    this.#isStale ||= this.#simulation.model.lacksObstacles;
  }

  /** Lets the masses glide to where the frames have them. */
  stop() {
    this.#mustStop = true;
  }

  /** Leaves the masses to the frames at once. */
  discard() {
    this.#mustStop = this.#isStopped = true;
    this.#tracks.clear();
  }

  get isActive() {
    return !this.#mustStop && !this.#isStopped;
  }

  /** @param {Frame} frame */
  receive(frame) {
    if (this.#isStopped) return;
    this.hand.noteFrame(frame.clock);
    this.#simulation.receive(frame);
  }

  /**
   * Follows an edit of the scene, or a change in who holds what.
   * @param {Mass[]} moved The masses that someone has given a place or a velocity, which ends their prediction.
   */
  follow(moved = []) {
    this.#isStale = true;
    for (const mass of moved) {
      if (this.bodyOf(mass)) this.stop();
      this.#tracks.delete(mass);
    }
  }

  /** @param {Mass} mass One that is being predicted has a body. */
  bodyOf(mass) {
    const body = this.#simulation.model.bodies.get(mass);
    return body?.isAwake && !this.#isStopped ? body : undefined;
  }

  /**
   * Works out where to draw the masses at this instant.
   * @param {number} now
   * @returns {boolean} Whether it has any left to draw.
   */
  animate(now) {
    const elapsed = Math.max(now - this.#drawnAt, 0);
    if (elapsed > HIDDEN_MS) this.discard();
    this.#drawnAt += elapsed;
    this.#advanceTime(elapsed);
    for (const { offset } of this.#tracks.values()) decay(offset, elapsed);
    this.#findSources(false);
    if (!this.#isStopped && this.#update()) this.#findSources(true);
    this.#addTracks();

    const { settings } = this.#room.scene;
    for (const [mass, track] of this.#tracks) {
      const { source, offset } = track;
      // An offset must not take a mass any further past a wall than its source is.
      const { left, right, bottom, top } = allowedMoves(settings, [{ ...source, radius: mass.radius }], 0);
      const allowed = {
        left: Math.min(left, 0),
        right: Math.max(right, 0),
        bottom: Math.min(bottom, 0),
        top: Math.max(top, 0),
      };
      const { x, y } = limitMove(allowed, offset);
      track.drawn = { x: source.x + x, y: source.y + y };
      const isDone = !this.bodyOf(mass) && Math.hypot(offset.x, offset.y) < NEGLIGIBLE;
      if (isDone || !Number.isFinite(track.drawn.x + track.drawn.y)) this.#tracks.delete(mass);
    }
    return !this.#isStopped || this.#tracks.size > 0;
  }

  show() {
    for (const [mass, { drawn }] of this.#tracks) {
      mass.shownX = drawn.x;
      mass.shownY = drawn.y;
    }
  }

  /** The time that the rest of the scene is drawn at. */
  get #sceneTime() {
    return this.hand.timeOf(this.#room.motion.playhead);
  }

  /** @param {number} elapsed */
  #advanceTime(elapsed) {
    const flown = clamp(this.#drawnAt - this.hand.releasedAt, 0, elapsed);
    this.#time += elapsed - flown;
    if (flown === 0) return;
    const before = this.#progress;
    const duration = Math.max(JOIN.times * (this.#drawnAt - this.#sceneTime), JOIN.leastMs);
    this.#progress = Math.min(before + flown / duration, 1);
    // The lead is measured afresh each time, so that a change of delay is spread over the time that is left.
    const lead = this.#time + flown - this.#sceneTime;
    const givenUp = lead * (1 - (shareLeft(this.#progress) / shareLeft(before) || 0));
    this.#time += clamp(flown - givenUp, SPEED.least * flown, SPEED.most * flown);
    const isAnswered = this.hand.confirmed === "release";
    if (isAnswered ? this.#progress === 1 : this.#drawnAt - this.hand.releasedAt > PATIENCE_MS) this.stop();
  }

  /** @returns {boolean} Whether anything has come that changes the prediction. */
  #update() {
    const simulation = this.#simulation;
    const { canCorrect } = simulation;
    const isStale = this.#isStale;
    this.#isStale = false;
    if (isStale && !this.#mustStop) simulation.rebuild(this.#holders());
    this.#isStopped = this.#mustStop || (isStale && !this.isPossible);
    if (canCorrect && !this.#isStopped) simulation.correct();
    return this.#isStopped || isStale || canCorrect;
  }

  /** @param {boolean} isCorrection Whether the offsets take up the change, so that nothing jumps. */
  #findSources(isCorrection) {
    if (!this.#isStopped) this.#simulation.advance(this.#time);
    for (const [mass, track] of this.#tracks) {
      const source = this.#sourceOf(mass);
      if (isCorrection) {
        track.offset.x += track.source.x - source.x;
        track.offset.y += track.source.y - source.y;
      }
      track.source = source;
    }
  }

  /** @param {Mass} mass */
  #sourceOf(mass) {
    const body = this.bodyOf(mass);
    const played = this.#room.motion.positionOf(mass);
    if (!body) return played;
    // Near the end, the time that is drawn lies between the frames that are playing and the newest one.
    const [sceneTime, { baseTime }] = [this.#sceneTime, this.#simulation];
    const share = this.#time < baseTime ? clamp((this.#time - sceneTime) / (baseTime - sceneTime), 0, 1) : 1;
    return { x: played.x + share * (body.x - played.x), y: played.y + share * (body.y - played.y) };
  }

  /** A body that has just woken goes on from where it is drawn. The drag draws those that it still carries. */
  #addTracks() {
    for (const body of this.#isStopped ? [] : this.#simulation.model.awake) {
      const { mass } = body;
      if (this.#tracks.has(mass) || (body.carriedAt && !this.hand.isReleased)) continue;
      const source = this.#sourceOf(mass);
      const [x, y] = body.carriedAt ? [0, 0] : [mass.shownX - source.x, mass.shownY - source.y];
      this.#tracks.set(mass, { source, offset: { x, y, vx: 0, vy: 0 }, drawn: source });
    }
  }
}

/** @param {number} progress The share of the lead that is left falls as a smoothstep, so the speed has no step. */
function shareLeft(progress) {
  return 1 - progress * progress * (3 - 2 * progress);
}

/**
 * An offset dies away as a critically damped spring does, so adding to it does not change the velocity that is drawn.
 * @param {State} offset
 * @param {number} elapsed
 */
function decay(offset, elapsed) {
  const [time, { x, y, vx, vy }] = [elapsed / SMOOTHING_MS, offset];
  const kept = Math.exp(-time);
  offset.x = kept * (x + (x + vx) * time);
  offset.y = kept * (y + (y + vy) * time);
  offset.vx = kept * (vx - (x + vx) * time);
  offset.vy = kept * (vy - (y + vy) * time);
}
