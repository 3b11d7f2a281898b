// Plays frames back a little behind their arrival, so that there is always a next one to move towards. Playback goes
// by the room's clock in each frame, so neither the network's jitter nor the display's rate shows in the motion.

import { clamp } from "../common/numbers.js";
import { RESOLUTION } from "../protocol/frames.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, SceneMirror } from "./scene.js" */

const FRAME_MS = 1000 / 30;
/** Frames further apart than this had a pause between them, so they are not interpolated across the whole gap. */
const GAP_MS = 150;
const DELAY_MS = { least: 45, most: 160 };
/** A frame this late means that the connection stalled or the clock jumped. */
const STALL_MS = 300;
/** A hidden tab draws nothing, so its queue of frames needs a bound. */
const MAX_WAITING = 10;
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
      // Raise the offset slowly, to follow clock drift or a slower network route.
      this.#offset += late * 0.01;
      this.#lateness += (late - this.#lateness) * 0.05;
    }
    while (this.#waiting.length > (frame.key ? 0 : MAX_WAITING)) this.#advance();
    if (frame.key) this.#span.start = this.#span.end = Number.NEGATIVE_INFINITY;
  }

  /**
   * Shows masses where an edit put them, at once, and keeps older frames from pulling them back.
   * @param {Mass[]} masses
   */
  settle(masses) {
    for (const mass of masses) this.pin(mass, mass);
  }

  /**
   * Keeps a mass at a place until a frame newer than all those received says otherwise.
   * @param {Mass} mass
   * @param {Point} place
   */
  pin(mass, { x, y }) {
    mass.shownX = mass.fromX = mass.toX = x;
    mass.shownY = mass.fromY = mass.toY = y;
    mass.settledAt = this.#received;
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
    for (const mass of this.#scene.masses.values()) {
      mass.shownX = mass.toX - (mass.toX - mass.fromX) * left;
      mass.shownY = mass.toY - (mass.toY - mass.fromY) * left;
    }
    return !done || this.#waiting.length > 0;
  }

  /**
   * The mean velocity over the stretch being played, as frames carry only positions.
   * @param {Mass} mass
   */
  velocityOf(mass) {
    const { duration, end } = this.#span;
    const resting = performance.now() - this.#offset - end > GAP_MS + DELAY_MS.most;
    if (mass.fixed || resting || duration <= 0) return { vx: 0, vy: 0 };
    return { vx: (mass.toX - mass.fromX) / duration, vy: (mass.toY - mass.fromY) / duration };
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
      const mass = this.#scene.masses.get(ids[i]);
      if (!mass || number <= mass.settledAt) continue;
      const x = positions[2 * i];
      const y = positions[2 * i + 1];
      mass.fromX = mass.toX;
      mass.fromY = mass.toY;
      // Where a frame only rounds the mirror's value, the mirror's is the better one.
      mass.toX = Math.abs(x - mass.x) <= ROUNDING ? mass.x : x;
      mass.toY = Math.abs(y - mass.y) <= ROUNDING ? mass.y : y;
    }
  }
}
