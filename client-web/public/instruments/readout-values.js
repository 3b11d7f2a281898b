// Asks the room for what a scene's readouts need, and works their values out.

import { MAX_ARROWS, MAX_PROBES, WITHHELD_QUANTITIES } from "../protocol/limits.js";
import { swingingQuantities } from "../scene/readouts.js";
import { isEdit, isSnapshot } from "../scene/scene.js";
import { objectsOf, usable } from "../scene/scene-controls.js";
import { Log } from "./log.js";
import { noiseOf, withoutNoise } from "./noise.js";
import { keyOf, WITHHELD } from "./readings.js";
import { FORMULAS, needsOf } from "./readout-formulas.js";
import { watchOscillations } from "./undisturbed.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { Id, Probe, ReadoutQuantity } from "../protocol/types.js" */
/** @import { Readout } from "../scene/scene.js" */
/** @import { ReadingsSource } from "./readings.js" */
/** @import { Instantaneous, Sensors, Subjects } from "./readout-formulas.js" */
/**
 * A value in the scene's own units, or NaN with a `mark` to show in its place and the reason.
 * @typedef {{ value: number, noise?: number, mark?: string, why?: string }} ReadoutValue
 */

/** @type {(mark: string, why?: string) => ReadoutValue} */
const none = (mark, why) => ({ value: Number.NaN, mark, why });
const CROWDED = none("–", "Too much is being measured at once. Close the graph, or use fewer readouts.");
const UNKNOWN = [Number.NaN, Number.NaN];

/**
 * @param {ReadoutQuantity} quantity
 * @returns {quantity is "period" | "frequency" | "amplitude"}
 */
export const needsSwings = (quantity) => !(quantity in FORMULAS);

export class ReadoutValues {
  /** The room's number for the run that the latest readings are of. */
  run = 0;

  #editor;
  #source;
  /** One log has the samples for every period, frequency and amplitude. */
  #log;
  /** @type {Probe[]} */
  #logged = [];
  #oscillations;
  /** @type {Map<Id, { subjects: Subjects, needs: ReturnType<typeof needsOf> }>} Each stands for its request. */
  #plans = new Map();
  #isStale = true;
  /** @type {Sensors} */
  #sensors = { time: () => Number.NaN, probe: (_, __, drawn = Number.NaN) => drawn, velocity: () => UNKNOWN };

  /**
   * @param {RoomState} editor
   * @param {ReadingsSource} source
   */
  constructor(editor, source) {
    this.#editor = editor;
    this.#source = source;
    this.#log = new Log(source, () => []);
    this.#oscillations = watchOscillations(editor, this.#log);
    editor.room.applied.on((event) => {
      this.#isStale ||= isEdit(event) || isSnapshot(event);
    });
    source.received.on(({ probes, now, arrows }) => {
      const values = new Map(probes.map((probe, index) => [keyOf(probe), now.values[index]]));
      const velocities = new Map(arrows.map(({ id, velocity }) => [id, velocity]));
      this.run = now.run;
      this.#sensors = {
        time: () => now.time,
        probe: (quantity, id, drawn = Number.NaN) => values.get(keyOf({ quantity, id })) ?? drawn,
        velocity: ({ id }) => velocities.get(id) ?? UNKNOWN,
      };
    });
  }

  /** Brings the requests up to date with the scene. Call it before `read`. */
  plan() {
    if (!this.#isStale) return;
    this.#isStale = false;
    const { scene } = this.#editor;
    const before = this.#plans;
    this.#plans = new Map();
    /** @type {Map<string, Probe>} */
    const logged = new Map();
    for (const readout of usable(scene, "readout")) {
      const objects = objectsOf(scene, readout);
      const subjects = {
        first: objects[0],
        masses: objects.filter((object) => object.objectKind === "mass"),
        links: objects.filter((object) => object.objectKind === "spring"),
      };
      const { quantity } = readout;
      const quantities = needsSwings(quantity) ? swingingQuantities(subjects.first) : [quantity];
      const all = quantities.map((one) => needsOf(FORMULAS[one], subjects));
      const needs = { ...all[0], probes: all.flatMap(({ probes }) => probes) };
      const plan = Object.assign(before.get(readout.id) ?? {}, { subjects, needs });
      this.#plans.set(readout.id, plan);
      if (needsSwings(quantity)) {
        const added = needs.probes.filter((probe) => !logged.has(keyOf(probe)));
        if (logged.size + added.length <= MAX_PROBES) for (const probe of added) logged.set(keyOf(probe), probe);
        this.#source.want(plan, { clock: true });
      } else {
        const { probes, arrows, canDoWithout } = needs;
        this.#source.want(plan, { probes, arrows, clock: true, priority: canDoWithout ? "spare" : "readout" });
      }
    }
    for (const [id, plan] of before) if (!this.#plans.has(id)) this.#source.forget(plan);
    if ([...logged.keys()].join() === this.#logged.map(keyOf).join()) return;
    this.#logged = [...logged.values()];
    this.#log.follow(this.#logged);
    this.#log.record("readout");
  }

  /**
   * @param {Readout} readout
   * @returns {ReadoutValue}
   */
  read({ id, quantity }) {
    const { room, scene } = this.#editor;
    const plan = this.#plans.get(id);
    if (!plan) return none("–");
    const { subjects, needs } = plan;
    if (needsSwings(quantity)) return this.#swingsOf(quantity, subjects, needs.probes);
    const weighs = quantity === "momentum" || quantity === "kinetic";
    if (weighs && !room.showsHidden && subjects.masses.some(({ parts }) => parts.hide_mass))
      return none("?", "It would give a hidden mass away.");
    if (this.#source.withheld && needs.probes.some((probe) => WITHHELD_QUANTITIES.includes(probe.quantity)))
      return none("?", WITHHELD);
    if (!needs.canDoWithout && this.#source.isCrowdedOut(plan)) return CROWDED;
    const formula = FORMULAS[quantity];
    const noise = formula.noise ? noiseOf(scene, formula.noise) : 0;
    const value = withoutNoise(formula.of(this.#sensors, subjects), noise);
    if (!Number.isNaN(value)) return { value, noise };
    return needs.arrows.length > MAX_ARROWS ? CROWDED : none("–");
  }

  /** @type {(quantity: ReadoutQuantity, subjects: Subjects, probes: Probe[]) => ReadoutValue} */
  #swingsOf(quantity, subjects, probes) {
    const places = new Map(this.#logged.map((probe, index) => [keyOf(probe), index + 1]));
    if (this.#source.isCrowdedOut(this.#log) || probes.some((probe) => !places.has(keyOf(probe)))) return CROWDED;
    const variables = () => swingingQuantities(subjects.first).map((name) => this.#variable(name, subjects, places));
    const { period, amplitude, irregular } = this.#oscillations(String(subjects.first.id), variables);
    if (irregular) return none("Uneven", "The swings differ in length, so there is no one period.");
    if (!period) return none("–", "It needs two whole swings with nothing changed.");
    if (quantity !== "amplitude") return { value: quantity === "period" ? period : 1 / period };
    return amplitude ? { value: amplitude } : none("–", "The swings have died away.");
  }

  /**
   * A quantity, as the log's rows have it.
   * @param {Instantaneous} quantity
   * @param {Subjects} subjects
   * @param {Map<string, number>} places Where each probe is in a row.
   */
  #variable(quantity, subjects, places) {
    const { of, noise = "length" } = FORMULAS[quantity];
    /** @type {number[]} */
    let present = [];
    /** @type {Sensors} */
    const sensors = { ...this.#sensors, probe: (quantity, id) => present[places.get(keyOf({ quantity, id })) ?? -1] };
    return {
      noise: noiseOf(this.#editor.scene, noise),
      /** @param {number[]} row */
      of(row) {
        present = row;
        return of(sensors, subjects);
      },
    };
  }
}
