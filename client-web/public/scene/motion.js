// Plays frames back a little behind their arrival, so that there is always a next one to move towards. Playback goes
// by the room's clock in each frame, so neither the network's jitter nor the display's rate shows in the motion.

import { clamp } from "../common/numbers.js";
import { RESOLUTION } from "../protocol/frames.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Body, SceneMirror } from "./scene.js" */

const FRAME_MS = 1000 / 30;
/** Frames further apart than this had a rest between them, over which no movement may be spread. */
const GAP_MS = 150;
const DELAY_MS = { least: 45, most: 160 };
/** A frame this late means that the line stalled or the clock jumped. */
const STALL_MS = 300;
/** A hidden tab draws nothing, and must not hoard frames. */
const MOST_WAITING = 10;
const ROUNDING = 0.5 / RESOLUTION;

export class Motion {
  /** @type {Frame | null} The newest frame, which may not be on show yet. */
  latest = null;
  /** The simulated time on show. */
  shownTime = 0;

  #scene;
  /** @type {Frame[]} */
  #waiting = [];
  #received = 0;
  /** This page's clock less the room's, for the frames that came fastest. */
  #offset = Number.POSITIVE_INFINITY;
  #lateness = 0;
  #playhead = 0;
  /** The stretch being played: its ends on the room's clock, and the simulated time at its end and across it. */
  #span = { start: 0, end: 0, time: 0, duration: 0 };

  /** @param {SceneMirror} scene */
  constructor(scene) {
    this.#scene = scene;
  }

  /**
   * @param {Frame} frame
   * @param {number} now
   */
  receive(frame, now) {
    this.latest = frame;
    this.#received++;
    this.#waiting.push(frame);
    const late = now - frame.clock - this.#offset;
    if (frame.key || late < 0 || late > STALL_MS) {
      this.#offset = now - frame.clock;
    } else {
      // Creeping up follows a clock that drifts or a route that got longer.
      this.#offset += late * 0.01;
      this.#lateness += (late - this.#lateness) * 0.05;
    }
    while (this.#waiting.length > (frame.key ? 0 : MOST_WAITING)) this.#advance();
    if (frame.key) this.#span.start = this.#span.end = Number.NEGATIVE_INFINITY;
  }

  /**
   * Shows masses where an edit put them, at once, and keeps older frames from pulling them back.
   * @param {Body[]} bodies
   */
  settle(bodies) {
    for (const body of bodies) this.pin(body, body);
  }

  /**
   * Keeps a mass at a place until a frame newer than all those received says otherwise.
   * @param {Body} body
   * @param {Point} place
   */
  pin(body, { x, y }) {
    body.shownX = body.fromX = body.toX = x;
    body.shownY = body.fromY = body.toY = y;
    body.settledAt = this.#received;
  }

  /**
   * Sets where each mass is shown at this instant.
   * @param {number} now
   * @returns {boolean} Whether there is more to play.
   */
  show(now) {
    const span = this.#span;
    this.#playhead = now - this.#offset - clamp(DELAY_MS.least + 2 * this.#lateness, 0, DELAY_MS.most);
    while (this.#waiting.length > 0 && this.#playhead >= span.end) this.#advance();
    const done = span.end === span.start || this.#playhead >= span.end;
    const left = done ? 0 : Math.min((span.end - this.#playhead) / (span.end - span.start), 1);
    this.shownTime = span.time - span.duration * left;
    for (const body of this.#scene.masses.values()) {
      body.shownX = body.toX - (body.toX - body.fromX) * left;
      body.shownY = body.toY - (body.toY - body.fromY) * left;
    }
    return !done || this.#waiting.length > 0;
  }

  /**
   * The mean velocity over the stretch being played, as frames carry only positions.
   * @param {Body} body
   */
  velocityOf(body) {
    const { duration, end } = this.#span;
    const resting = performance.now() - this.#offset - end > GAP_MS + DELAY_MS.most;
    if (body.fixed || resting || duration <= 0) return { vx: 0, vy: 0 };
    return { vx: (body.toX - body.fromX) / duration, vy: (body.toY - body.fromY) / duration };
  }

  #advance() {
    const number = this.#received - this.#waiting.length + 1;
    const { clock, time, ids, positions } = /** @type {Frame} */ (this.#waiting.shift());
    const span = this.#span;
    span.start = clock - span.end > GAP_MS ? clock - FRAME_MS : Math.min(span.end, clock);
    span.end = clock;
    span.duration = time - span.time;
    span.time = time;
    for (let i = 0; i < ids.length; i++) {
      const body = this.#scene.masses.get(ids[i]);
      if (!body || number <= body.settledAt) continue;
      const x = positions[2 * i];
      const y = positions[2 * i + 1];
      body.fromX = body.toX;
      body.fromY = body.toY;
      // Where a frame only rounds the mirror's value, the mirror's is the better one.
      body.toX = Math.abs(x - body.x) <= ROUNDING ? body.x : x;
      body.toY = Math.abs(y - body.y) <= ROUNDING ? body.y : y;
    }
  }
}
