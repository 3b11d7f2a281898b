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
  /** The room's clock at the instant on show. */
  playhead = 0;

  #scene;
  /** @type {Frame[]} */
  #waiting = [];
  /** @type {Float64Array[]} The positions of frames that have been played, to be filled again. */
  #spare = [];
  #received = 0;
  /** This page's clock less the room's, for the frames that came fastest. */
  #offset = Number.POSITIVE_INFINITY;
  #lateness = 0;
  /** The share of the span that is still to play. */
  #left = 0;
  /** The stretch being played: its ends on the room's clock, and the simulated time at its end and across it. */
  #span = { start: 0, end: 0, time: 0, duration: 0 };
  /** The index of the mass that has each of a frame's ids, or -1, and what that was worked out from. */
  #places = { indices: new Int32Array(0), ids: /** @type {Frame["ids"]} */ ([]), packed: {}, revision: 0 };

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
    let positions = this.#spare.pop();
    if (positions?.length !== frame.positions.length) positions = new Float64Array(frame.positions.length);
    positions.set(frame.positions);
    this.#waiting.push({ ...frame, positions });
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
    mass.packed.pin(mass.index, x, y, this.#received);
  }

  /**
   * Sets where each mass is shown at this instant.
   * @param {number} now
   * @returns {boolean} Whether there is more to play.
   */
  show(now) {
    const span = this.#span;
    this.playhead = now - this.#offset - clamp(DELAY_MS.least + 2 * this.#lateness, 0, DELAY_MS.most);
    while (this.#waiting.length > 0 && this.playhead >= span.end) this.#advance();
    const done = span.end === span.start || this.playhead >= span.end;
    const left = done ? 0 : Math.min((span.end - this.playhead) / (span.end - span.start), 1);
    this.#left = left;
    this.shownTime = span.time - span.duration * left;
    const { masses, shown, from, to } = this.#scene.packed;
    for (let at = 2 * masses.length - 1; at >= 0; at--) shown[at] = to[at] - (to[at] - from[at]) * left;
    return !done || this.#waiting.length > 0;
  }

  /**
   * The room's clock when it sent what arrives now, if that came as fast as the fastest frames.
   * @param {number} now
   */
  clockAt(now) {
    return now - this.#offset;
  }

  /**
   * Where the frames have a mass at the instant on show. A drag or a prediction may draw it elsewhere.
   * @param {Mass} mass
   */
  positionOf({ packed: { from, to }, index }) {
    const [x, y] = [2 * index, 2 * index + 1].map((at) => to[at] - (to[at] - from[at]) * this.#left);
    return { x, y };
  }

  /**
   * Where the newest frame has a mass, if it has it.
   * @param {Mass} mass
   */
  latestOf({ id }) {
    if (!this.latest) return undefined;
    const { ids, positions } = this.latest;
    let low = 0;
    for (let high = ids.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (ids[middle] < id) low = middle + 1;
      else high = middle;
    }
    return ids[low] === id ? { x: positions[2 * low], y: positions[2 * low + 1] } : undefined;
  }

  /**
   * The mean velocity over the stretch being played, as frames carry only positions.
   * @param {Mass} mass
   */
  velocityOf(mass, now = performance.now()) {
    const { duration, end } = this.#span;
    const resting = now - this.#offset - end > GAP_MS + DELAY_MS.most;
    if (mass.fixed || resting || duration <= 0) return { vx: 0, vy: 0 };
    const { from, to } = mass.packed;
    const at = 2 * mass.index;
    return { vx: (to[at] - from[at]) / duration, vy: (to[at + 1] - from[at + 1]) / duration };
  }

  #advance() {
    const number = this.#received - this.#waiting.length + 1;
    const { clock, time, ids, positions } = /** @type {Frame} */ (this.#waiting.shift());
    const span = this.#span;
    span.start = clock - span.end > GAP_MS ? clock - FRAME_MS : Math.min(span.end, clock);
    span.end = clock;
    span.duration = time - span.time;
    span.time = time;
    const { from, to, exact, settledAt } = this.#scene.packed;
    const indices = this.#indicesOf(ids);
    for (let i = 0; i < indices.length; i++) {
      const index = indices[i];
      if (index < 0 || number <= settledAt[index]) continue;
      for (let axis = 0; axis < 2; axis++) {
        const at = 2 * index + axis;
        const position = positions[2 * i + axis];
        from[at] = to[at];
        // Where a frame only rounds the mirror's value, the mirror's is the better one.
        to[at] = Math.abs(position - exact[at]) <= ROUNDING ? exact[at] : position;
      }
    }
    this.#spare.push(positions);
  }

  /** @param {Frame["ids"]} ids Frames share one list for as long as they have the same masses. */
  #indicesOf(ids) {
    const { packed, masses } = this.#scene;
    const known = this.#places;
    if (known.ids === ids && known.packed === packed && known.revision === packed.revision) return known.indices;
    const indices = new Int32Array(ids.length);
    // Both are in the order of the ids, except after an undo.
    for (let i = 0, index = -1; i < ids.length; i++) {
      index = packed.masses[index + 1]?.id === ids[i] ? index + 1 : (masses.get(ids[i])?.index ?? -1);
      indices[i] = index;
    }
    this.#places = { indices, ids, packed, revision: packed.revision };
    return indices;
  }
}
