// A few seconds of a scene's motion, as a run sampled it, played back on the scene's mirror.

import { clamp } from "../common/numbers.js";
import { lengthOf } from "./geometry.js";
import { tensionOf } from "./tension.js";

/** @import { Mass, SceneMirror, Spring } from "./scene.js" */
/** @typedef {{ columns: string[], rows: (number | null)[][] }} Samples What `POST /run` answers. */

const SECONDS = 5;
const SAMPLES_A_SECOND = { least: 12, most: 30 };
/** A scene of many masses is sampled less often, and then for less long, so that a run has at most so many numbers. */
const MOST_VALUES = 20_000;
/** A scene whose steps are small or dear is recorded for less long. This is in the units of `--max-run-work`. */
const MOST_WORK = 10_000_000;
const WORK_OF_A_STEP = 50;
/** The probes of more masses than this could make an address too long for a proxy. */
const MOST_NAMED = 200;
/** Food that has been eaten is put at this height, far below any picture. */
const GONE = -1e9;
/** A whole rod or rope is never longer than its rest length by this share. */
const STRETCH = 0.05;

/**
 * The query of the run that records a scene.
 * @param {SceneMirror} scene
 * @returns {{ time: number, every: number, probes?: string } | undefined} Nothing if it has nothing that can move.
 */
export function runFor({ masses, springs, settings }) {
  const moving = [...masses.values()].filter(({ fixed, parts }) => !fixed || parts.driver !== "none" || parts.food);
  if (moving.length === 0) return undefined;
  const samples = Math.floor(MOST_VALUES / (2 * moving.length));
  const rate = clamp(samples / SECONDS, SAMPLES_A_SECOND.least, SAMPLES_A_SECOND.most);
  // Unasked, a run leaves out nails, even those that are driven.
  const mustName = moving.length <= MOST_NAMED && moving.some(({ fixed }) => fixed);
  const affordable = (MOST_WORK / (masses.size + springs.size + WORK_OF_A_STEP)) * settings.time_step;
  return {
    time: Math.min(Math.min(SECONDS, samples / rate) * settings.speed, affordable),
    every: settings.speed / rate,
    probes: mustName ? moving.map(({ id }) => `x:${id},y:${id}`).join() : undefined,
  };
}

/**
 * A recording starts by letting go each link that a key can.
 * @param {Partial<Spring["parts"]>} link
 */
export const isReleasable = ({ release_key = "none" }) => release_key !== "none";

/**
 * A run gives only positions, so a link is known to have snapped by a length that it could not have borne.
 * @param {Spring} link
 */
function hasSnapped(link) {
  const { parts, stiffness, rest_length } = link;
  if (isReleasable(parts)) return true;
  const length = lengthOf(link);
  const rest = rest_length * (1 + parts.muscle);
  if (parts.kind === "rod" || parts.kind === "rope") return length > rest * (1 + STRETCH);
  return (tensionOf(parts, stiffness, length, rest) ?? 0) > (parts.breaks_at ?? Infinity);
}

export class Recording {
  /** How long it plays, at the scene's own speed. */
  seconds;
  #scene;
  #rows;
  /** @type {{ mass: Mass, column: number }[]} Its `y` is in the column after. */
  #tracks;
  /** @type {{ link: Spring, at: number }[]} */
  #snaps = [];

  /**
   * @param {SceneMirror} scene
   * @param {Samples} samples
   */
  constructor(scene, { columns, rows }) {
    this.#scene = scene;
    this.#rows = rows;
    this.#tracks = columns.flatMap((name, column) => {
      const mass = name.startsWith("x:") && scene.masses.get(Number(name.slice(2)));
      return mass ? { mass, column } : [];
    });
    this.seconds = this.#secondsAt(rows.length - 1);

    const whole = new Set(
      [...scene.springsWithParts].filter(
        ({ parts }) => (parts.breaks_at !== null || isReleasable(parts)) && !parts.broken,
      ),
    );
    for (let row = 1; row < rows.length && whole.size > 0; row++) {
      const at = this.#secondsAt(row);
      this.show(at);
      for (const link of [...whole].filter(hasSnapped)) {
        whole.delete(link);
        this.#snaps.push({ link, at });
      }
    }
    this.show(0);
  }

  /** @param {number} row */
  #secondsAt(row) {
    return ((this.#rows[row][0] ?? 0) - (this.#rows[0][0] ?? 0)) / this.#scene.settings.speed;
  }

  /**
   * Puts the scene as it was so long after the start.
   * @param {number} seconds
   */
  show(seconds) {
    const found = this.#rows.findIndex((_, row) => this.#secondsAt(row) >= seconds);
    const next = found < 0 ? this.#rows.length - 1 : found;
    const last = Math.max(next - 1, 0);
    const [from, to] = [this.#secondsAt(last), this.#secondsAt(next)];
    const share = to > from ? Math.min((seconds - from) / (to - from), 1) : 0;
    /** @type {(column: number, start: number) => number} A mass that has been eaten has no more samples. */
    const between = (column, start) => {
      const before = this.#rows[last][column] ?? start;
      return before + share * ((this.#rows[next][column] ?? before) - before);
    };
    for (const { mass, column } of this.#tracks) {
      mass.shownX = between(column, mass.x);
      mass.shownY = mass.parts.food && this.#rows[last][column] === null ? GONE : between(column + 1, mass.y);
    }
    const springs = this.#snaps
      .filter(({ link, at }) => link.parts.broken !== seconds >= at)
      .map(({ link }) => ({ id: link.id, broken: !link.parts.broken }));
    if (springs.length > 0) this.#scene.apply({ type: "set_springs", springs });
    const { wave_phase, wave_speed, speed } = this.#scene.settings;
    this.#scene.shownPhase = wave_phase + wave_speed * speed * seconds;
  }
}
