// The muscles' waves. The server states a phase only at a pause or a turn, so in between it goes by the frames' time.

import { clamp } from "../common/numbers.js";
import { lengthOf } from "./geometry.js";
import { hasOwnWave } from "./parts.js";
import { idsOf, isSnapshot, lookUp } from "./scene.js";

/** @import { Event } from "../protocol/types.js" */
/** @import { Spring, SceneMirror } from "./scene.js" */

/** @type {WeakMap<Spring, { stated: number, phase: number }>} For each link with a wave of its own. */
const ownPhases = new WeakMap();

/** @param {SceneMirror} scene Its wave's cycles in a time unit. */
const sceneRate = ({ settings }) => settings.wave_speed * (settings.wave_backwards ? -1 : 1);
/** @param {Spring} spring */
const ownRate = ({ parts }) => (parts.own_speed ?? 0) * (parts.own_backwards ? -1 : 1);

export class Wave {
  #scene;
  /** The phase as of the newest frame, and that frame's simulated time. */
  #phase;
  #time = Number.NaN;

  /** @param {SceneMirror} scene */
  constructor(scene) {
    this.#scene = scene;
    this.#phase = scene.settings.wave_phase;
  }

  get #rate() {
    return sceneRate(this.#scene);
  }

  /** @param {Event} event One that the mirror has applied. */
  handleEvent(event) {
    const snapshot = isSnapshot(event);
    const stated =
      event.type === "changed" &&
      event.changes.some((change) => change.type === "set_settings" && "wave_phase" in change.settings);
    for (const change of event.type === "changed" ? event.changes : []) {
      const stopped = change.type === "set_springs" ? change.springs.filter(({ own_speed }) => own_speed === null) : [];
      for (const spring of lookUp(this.#scene.springs, idsOf(stopped))) ownPhases.delete(spring);
    }
    if (snapshot) this.#time = Number.NaN;
    if (snapshot || stated) this.#phase = this.#scene.settings.wave_phase;
  }

  /**
   * @param {number} time A new frame's simulated time.
   * @param {boolean} running
   */
  advance(time, running) {
    if (!running) this.#phase = this.#scene.settings.wave_phase;
    else if (time > this.#time) this.#phase += (time - this.#time) * this.#rate;
    for (const spring of this.#scene.having("spring", hasOwnWave)) {
      const [own, stated] = [ownPhases.get(spring), spring.parts.own_phase];
      if (!running || own?.stated !== stated) ownPhases.set(spring, { stated, phase: stated });
      else if (time > this.#time) own.phase += (time - this.#time) * ownRate(spring);
    }
    this.#time = time;
  }

  /**
   * Sets the phase that is shown.
   * @param {number} time The simulated time on show, which is a little behind the newest frame's.
   * @param {boolean} running
   */
  show(time, running) {
    const phase = running ? this.#phase - (this.#time - time || 0) * this.#rate : this.#scene.settings.wave_phase;
    this.#scene.shownPhase = phase - Math.floor(phase);
    this.#scene.shownLag = running ? this.#time - time || 0 : null;
  }
}

/**
 * The wave's height at a muscle's phase, as a share of the rest length: `A sin(2π(φ - w))`.
 * @param {SceneMirror} scene
 * @param {number} phase
 * @param {Spring} [spring] If it has a wave of its own, that is the one.
 */
export function waveAt({ settings, shownPhase, shownLag }, phase, spring) {
  let amplitude = settings.wave_amplitude;
  if (spring && spring.parts.own_speed !== null) {
    const own = ownPhases.get(spring);
    amplitude = spring.parts.own_amplitude;
    shownPhase = own && shownLag !== null ? own.phase - shownLag * ownRate(spring) : spring.parts.own_phase;
  }
  return amplitude * Math.sin(2 * Math.PI * (phase - shownPhase));
}

/**
 * The length that a spring is after at this instant. Frames do not say how far a key has pulled a link, so that is
 * taken to be whatever strains it least.
 * @param {SceneMirror} scene
 * @param {Spring} spring
 * @param {number} ahead Simulated time past the instant that is drawn.
 */
export function restLengthOf(scene, spring, ahead = 0) {
  const { rest_length, parts } = spring;
  let length = rest_length;
  if (parts.muscle > 0) {
    const rate = parts.own_speed === null ? sceneRate(scene) : ownRate(spring);
    length *= 1 + parts.muscle * waveAt(scene, parts.muscle_phase - ahead * rate, spring);
  }
  if (parts.pull_key === "none") return length;
  const pulled = length * (1 - parts.pull);
  return clamp(lengthOf(spring), Math.min(length, pulled), Math.max(length, pulled));
}
