// Keeps the frames of the race that this page has watched, and plays them again. That is smoother than the room's
// history, which the server must rebuild for every moment, and it works in a visitor's copy, which has no history.

import { clamp } from "../common/numbers.js";
import { Signal } from "../common/signal.js";
import { isEdit, isSnapshot, SceneMirror } from "../scene/scene.js";
import { sceneOf } from "../scene/wire.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Delta } from "../protocol/types.js" */
/** @import { RaceContext } from "./race.js" */
/**
 * @typedef {object} RecordedRace
 * @property {SceneMirror} scene As it was at the start.
 * @property {Frame[]} frames
 * @property {{ time: number, changes: Delta[] }[]} edits Links that snapped, and times at the finish.
 */

/** A race with more coordinates than this, which take 32 MB, is left to the history. */
const MOST_VALUES = 4e6;

/** @type {(scene: SceneMirror) => SceneMirror} */
const copyOf = (scene) => SceneMirror.of({ ...sceneOf(scene), settings: { ...scene.settings } });

/**
 * @param {RaceContext} editor
 * @returns {() => RecordedRace | undefined} The last race, if this page saw all of it.
 */
export function recordRaces({ room, scene, connection }) {
  /** @type {RecordedRace | undefined} */
  let recorded;
  let values = 0;
  let isRunning = false;
  function follow() {
    isRunning = room.race?.phase === "running";
    if (room.race?.phase === "countdown") recorded = undefined;
    if (!isRunning || room.race?.clock !== 0) return;
    recorded = { scene: copyOf(scene), frames: [], edits: [] };
    values = 0;
  }
  room.applied.on((event) => {
    if (event.type === "race") follow();
    // Someone who was away may have missed a part of this race, or all of another.
    else if (event.type === "welcome" || (isRunning && isSnapshot(event))) recorded = undefined;
    else if (isRunning && isEdit(event))
      recorded?.edits.push({ time: recorded.frames.at(-1)?.time ?? 0, changes: event.changes });
  });
  connection.frames.on((frame) => {
    if (!isRunning || !recorded || frame.time <= (recorded.frames.at(-1)?.time ?? -1)) return;
    recorded.frames.push({ ...frame, positions: frame.positions.slice() });
    values += frame.positions.length;
    if (values > MOST_VALUES) recorded = undefined;
  });
  return () => (recorded?.frames.length ? recorded : undefined);
}

/** Plays a recorded race, with as much of `HistoryPlayer`'s interface as a replay uses. Moments are simulated time. */
export class RecordedPlayer {
  at = 0;
  /** 1 is the pace at which it ran. */
  rate = 1;
  playing = false;
  problem = "";
  changed = new Signal();

  #recorded;
  /** How many of the edits `scene` has. */
  #applied = 0;
  #request = 0;

  /** @param {RecordedRace} recorded */
  constructor(recorded) {
    this.#recorded = recorded;
    this.scene = copyOf(recorded.scene);
    this.timeline = { start: 0, end: recorded.frames[recorded.frames.length - 1].time };
  }

  /** From the end, it starts over. */
  play() {
    this.seek(this.at < this.timeline.end ? this.at : 0);
    this.playing = true;
    let before = performance.now();
    const advance = () => {
      const now = performance.now();
      this.#show(this.at + ((now - before) / 1000) * this.rate * this.scene.settings.speed);
      before = now;
      if (this.at < this.timeline.end) this.#request = requestAnimationFrame(advance);
      else this.pause();
    };
    advance();
  }

  pause() {
    cancelAnimationFrame(this.#request);
    this.playing = false;
    this.changed.emit();
  }

  /** @param {number} at */
  seek(at) {
    this.pause();
    this.#show(at);
  }

  /** @param {number} time */
  #show(time) {
    const { frames, edits } = this.#recorded;
    const at = clamp(time, 0, this.timeline.end);
    if (edits[this.#applied - 1]?.time > at) [this.scene, this.#applied] = [copyOf(this.#recorded.scene), 0];
    const { scene } = this;
    while (edits[this.#applied]?.time <= at) for (const change of edits[this.#applied++].changes) scene.apply(change);

    const next = frames.findIndex((frame) => frame.time >= at);
    const to = frames[next];
    // Two frames with different masses cannot be blended.
    const from = frames[next - 1]?.ids === to.ids ? frames[next - 1] : to;
    const share = from === to ? 1 : (at - from.time) / (to.time - from.time);
    /** @param {number} index */
    const between = (index) => from.positions[index] + share * (to.positions[index] - from.positions[index]);
    for (const [index, id] of to.ids.entries()) {
      const mass = scene.masses.get(id);
      if (mass) [mass.shownX, mass.shownY] = [between(2 * index), between(2 * index + 1)];
    }
    scene.shownPhase = this.#recorded.scene.settings.wave_phase + scene.settings.wave_speed * at;
    this.at = at;
    this.changed.emit();
  }
}
