// What a hand did and when, and when the room heard of it. Times are on the page's clock, in milliseconds. A frame's
// time is that of the last input that the room had when it made the frame.

/** @import { Point } from "../protocol/types.js" */

/** The room applies what has arrived at the start of each tick, so as from half a tick earlier on average. */
const TICK_MS = 1000 / 60;
/** Moves further apart than this had a rest between them. */
const REST_MS = 50;

export class Hand {
  releasedAt = Number.POSITIVE_INFINITY;
  /** @type {Point | undefined} What it threw with. */
  velocity;
  /** @type {"nothing" | "grab" | "release"} The last thing that the room has confirmed. */
  confirmed = "nothing";

  #trail;
  #grabbedAt;
  /** The page's time of the confirmed input, and the room's clock when it took effect. */
  #confirmation = { time: 0, clock: 0 };

  /**
   * @param {Point} place
   * @param {number} now
   */
  constructor({ x, y }, now) {
    this.#grabbedAt = now;
    this.#trail = [{ x, y, time: now }];
  }

  get isReleased() {
    return Number.isFinite(this.releasedAt);
  }

  get place() {
    return this.#trail[this.#trail.length - 1];
  }

  /**
   * @param {Point} place
   * @param {number} now
   */
  moveTo({ x, y }, now) {
    if (this.isReleased) return void Object.assign(this.place, { x, y });
    if (now - this.place.time > REST_MS) this.#trail.push({ ...this.place, time: now - TICK_MS });
    this.#trail.push({ x, y, time: now });
  }

  /**
   * The flight begins where the hand was last drawn. From the moment of the release, it would begin with a hitch.
   * @param {Point | undefined} velocity
   * @param {number} drawnAt
   */
  release(velocity, drawnAt) {
    this.velocity = velocity;
    this.releasedAt = Math.max(this.place.time, drawnAt);
  }

  /** @param {number} time */
  placeAt(time) {
    const index = this.#trail.findLastIndex((place) => place.time <= time);
    const [from, to] = [this.#trail[Math.max(index, 0)], this.#trail[index + 1]];
    if (!to || index < 0) return from;
    const share = (time - from.time) / (to.time - from.time);
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
  }

  /**
   * @param {"grab" | "release"} input
   * @param {number} clock The room's, when it sent the news.
   */
  confirm(input, clock) {
    this.confirmed = input;
    this.#confirmation = { time: input === "grab" ? this.#grabbedAt : this.releasedAt, clock: clock - TICK_MS / 2 };
  }

  /**
   * News that came late was dated too late, which the next frame shows: that has at least a tick of its effect.
   * @param {number} clock
   */
  noteFrame(clock) {
    this.#confirmation.clock = Math.min(this.#confirmation.clock, clock - TICK_MS);
  }

  /**
   * The time that a reading of the room's clock stands for. It is never past an input that the room has yet to confirm.
   * @param {number} clock
   */
  timeOf(clock) {
    if (this.confirmed === "nothing") return this.#grabbedAt - REST_MS;
    const time = this.#confirmation.time + clock - this.#confirmation.clock;
    return this.confirmed === "grab" ? Math.min(time, this.releasedAt) : time;
  }
}
