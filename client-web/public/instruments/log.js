// The samples of some probes, run by run. A run ends when the room's clock is set back.

import { formatNumber } from "../common/numbers.js";
import { Signal } from "../common/signal.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { Probe, Readings, Sample } from "../protocol/types.js" */
/** @import { Priority, ReadingsSource } from "./readings.js" */
/** @typedef {number[]} Row The time, and then each probe's value. NaN stands for none, and leaves a gap in a line. */
/** @typedef {{ number: number, values: Result[], rows: Row[] }} Run */
/** @typedef {{ probes: Probe[], runs: Run[], roomRun?: number }} Excerpt The last of the runs is the present one. */

/** Five minutes of play. */
const MAX_ROWS = 36_000;
const MAX_EARLIER = 4;

export class Log {
  /** @type {Run} */
  run = { number: 1, values: [], rows: [] };
  /** @type {Run[]} The oldest first. */
  earlier = [];
  /** @type {Row} The present values. */
  now = [0];
  changed = new Signal();

  #source;
  #values;
  /** @type {Probe[]} */
  #probes = [];
  /** @type {Priority | null} Null while it does not record. */
  #priority = null;
  #gap = false;
  /** @type {number | undefined} The room's number for this run. */
  #roomRun;

  /**
   * @param {ReadingsSource} source
   * @param {() => Result[]} values What decides a run, such as its mass.
   */
  constructor(source, values) {
    this.#source = source;
    this.#values = values;
    source.received.on((readings) => this.#receive(readings));
    source.interrupted.on(() => {
      this.#gap = true;
    });
  }

  /** Those that have samples, the oldest first. */
  get runs() {
    return [...this.earlier, this.run].filter(({ rows }) => rows.length > 0);
  }

  /** A name for each earlier run, with the values that tell it from the others and from the present one. */
  get labels() {
    const present = this.#values();
    const all = [present, ...this.earlier.map(({ values }) => values)];
    /** @param {Result} result */
    const differs = ({ name, value }) =>
      // One that is no longer shown has been hidden since.
      present.some((now) => now.name === name) &&
      all.some((values) => values.some((other) => other.name === name && other.value !== value));
    /** @param {Result} result */
    const format = ({ name, unit, value }) =>
      unit ? `${formatNumber(value)} ${unit}` : `${name.toLowerCase()} ${formatNumber(value)}`;
    return this.earlier.map(({ number, values }) => values.filter(differs).map(format).join(", ") || `Run ${number}`);
  }

  /** @param {Probe[]} probes */
  follow(probes) {
    this.#probes = probes;
    this.now = [this.now[0]];
    this.clear();
    // Even for the same probes, since the present values are needed again.
    this.#source.forget(this);
    this.record(this.#priority);
  }

  /** @param {Priority | null} priority Null stops it. */
  record(priority) {
    this.#gap ||= !priority;
    this.#priority = priority;
    this.#source.want(this, priority ? { probes: this.#probes, priority } : {});
  }

  clear() {
    this.earlier = [];
    this.run = { number: 1, values: [], rows: [] };
    this.changed.emit();
  }

  /**
   * The latest rows, to `resume` from.
   * @param {number} most
   * @returns {Excerpt}
   */
  excerpt(most) {
    /** @type {Run[]} */
    const runs = [];
    let left = most;
    for (const run of [...this.earlier, this.run].reverse()) {
      if (left > 0) runs.unshift({ ...run, rows: run.rows.slice(-left) });
      left -= run.rows.length;
    }
    return { probes: this.#probes, runs, roomRun: this.#roomRun };
  }

  /** @param {Excerpt} excerpt It is passed over if it is of other probes. JSON has made its NaNs null. */
  resume({ probes, runs, roomRun }) {
    if (JSON.stringify(probes) !== JSON.stringify(this.#probes)) return;
    this.earlier = runs.map((run) => ({
      ...run,
      rows: run.rows.map((row) => row.map((value) => value ?? Number.NaN)),
    }));
    this.run = this.earlier.pop() ?? this.run;
    this.#roomRun = roomRun;
    this.#gap = true;
    this.changed.emit();
  }

  /** @param {Readings} readings */
  #receive({ probes, samples, skipped, now }) {
    const places = this.#probes.map(({ quantity, id }) =>
      probes.findIndex((probe) => probe.quantity === quantity && probe.id === id),
    );
    this.#gap ||= places.includes(-1);
    if (!this.#priority || places.length === 0 || places.includes(-1)) return;
    /** @param {Sample} sample */
    const rowOf = ({ time, values }) => [time, ...places.map((place) => values[place] ?? Number.NaN)];
    this.#gap ||= skipped;
    for (const sample of samples) {
      this.#keepUp(sample);
      const { rows } = this.run;
      if (this.#gap && rows.length > 0) rows.push([sample.time, ...places.map(() => Number.NaN)]);
      this.#gap = false;
      rows.push(rowOf(sample));
    }
    if (samples.length > 0) this.run.values = this.#values();
    // A tenth at a time, since taking from the front moves all the rest.
    if (this.run.rows.length > 1.1 * MAX_ROWS) this.run.rows.splice(0, this.run.rows.length - MAX_ROWS);
    this.#keepUp(now);
    this.now = rowOf(now);
    this.changed.emit();
  }

  /** @param {Sample} sample */
  #keepUp({ run, time }) {
    const last = this.run.rows.at(-1);
    if (last && (run !== this.#roomRun || time < last[0])) {
      this.earlier = [...this.earlier, this.run].slice(-MAX_EARLIER);
      this.run = { number: this.run.number + 1, values: [], rows: [] };
    }
    this.#roomRun = run;
  }
}

/**
 * The index of the first row at or after a time.
 * @param {Row[]} rows
 * @param {number} time
 */
export function indexAt(rows, time) {
  let [low, high] = [0, rows.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (rows[middle][0] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}
