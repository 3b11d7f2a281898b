// Seeks and plays through a room's history, and fetches the scene at the chosen moment. It affects nobody else.

import { clamp } from "../common/numbers.js";
import { Signal } from "../common/signal.js";
import { messageOf } from "../common/text.js";
import { fetchScene, fetchTimeline } from "../protocol/history.js";
import { SceneMirror } from "../scene/scene.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { RoomHistory, Version, When } from "../protocol/types.js" */

/** The server replays the motion for each moment, so playing asks for no more of them than the eye needs. */
const PLAY_MS = 50;

export class HistoryPlayer {
  /** @type {Version | null} Shown in place of the moment `at`. */
  version = null;
  /** @type {SceneMirror | null} */
  scene = null;
  /** Whether `scene` is still that of an earlier choice. */
  loading = false;
  problem = "";
  changed = new Signal();

  #address;
  #timer = 0;

  /**
   * @param {Address} address
   * @param {RoomHistory} timeline
   * @param {number} [at] The moment that it shows first.
   */
  constructor(address, timeline, at = timeline.end) {
    this.#address = address;
    this.timeline = timeline;
    /** Microseconds on the room's clock. */
    this.at = at;
    this.#load();
  }

  /** @returns {When} */
  get when() {
    return this.version ? { version: this.version.number } : { at: this.at };
  }

  get playing() {
    return this.#timer !== 0;
  }

  /** The edits that can be gone back to, oldest first. */
  get edits() {
    return this.timeline.edits.filter(({ at }) => at >= this.timeline.start);
  }

  /** The latest edit that the moment has. */
  get lastEdit() {
    return this.version ? undefined : this.timeline.edits.findLast(({ at }) => at <= this.at);
  }

  /** @param {number} at */
  seek(at) {
    this.pause();
    this.#go(at);
  }

  /** @param {1 | -1} direction Goes to just after the next or the previous edit, or to that end of the timeline. */
  skip(direction) {
    const { start, end } = this.timeline;
    const stops = this.edits.map(({ at }) => at).filter((at) => Math.sign(at - this.at) === direction);
    this.seek(direction > 0 ? (stops[0] ?? end) : (stops.at(-1) ?? start));
  }

  /** @param {Version} version */
  open(version) {
    this.pause();
    this.version = version;
    this.#load();
  }

  /** Plays at the pace at which it happened. From the end, it starts over. */
  play() {
    this.seek(this.at < this.timeline.end ? this.at : this.timeline.start);
    const [from, began] = [this.at, performance.now()];
    this.#timer = setInterval(() => {
      this.#go(from + 1000 * (performance.now() - began));
      if (this.at === this.timeline.end || document.hidden) this.pause();
    }, PLAY_MS);
    this.changed.emit();
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.changed.emit();
  }

  /** Takes in what has happened since. The moment stays, as far as it is still kept. */
  async refresh() {
    this.timeline = await fetchTimeline(this.#address);
    const isGone = this.version
      ? !this.timeline.versions.some(({ number }) => number === this.version?.number)
      : this.at < this.timeline.start;
    if (isGone) this.#go(this.at);
    this.changed.emit();
  }

  /** @param {number} at */
  #go(at) {
    this.version = null;
    this.at = clamp(Math.round(at), this.timeline.start, this.timeline.end);
    this.#load();
  }

  /** Only one request is in flight at a time. When it ends, the next asks for the latest moment chosen. */
  async #load() {
    const wasLoading = this.loading;
    this.loading = true;
    this.changed.emit();
    if (wasLoading) return;
    while (this.loading) {
      const { when } = this;
      try {
        this.scene = SceneMirror.of(await fetchScene(this.#address, when));
        this.problem = "";
      } catch (error) {
        // Clear the scene, or an earlier moment would be shown as if it were this one.
        this.scene = null;
        this.problem = messageOf(error);
        this.pause();
        // The oldest moments drop out while the room runs.
        await this.refresh().catch(() => {});
      }
      this.loading = JSON.stringify(when) !== JSON.stringify(this.when);
      this.changed.emit();
    }
  }
}
