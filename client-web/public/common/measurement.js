// What the instruments show just now, for whatever wants to note it down, such as a class's table.

import { Signal } from "./signal.js";

/** @typedef {{ name: string, unit: string, value: number }} Result In SI units, if the scene has a scale. */

/** The results that take a few swings to measure. */
export const OSCILLATION_RESULTS = ["Period", "Frequency", "Amplitude", "Half-life"];

export const measurement = {
  /** @type {Result[]} Only what is known: there is no period until one has been measured since the last edit. */
  results: [],
  changed: new Signal(),
  /** @type {HTMLElement} A place under the graph's results, for a button that takes them. */
  slot: document.createElement("span"),
};

/**
 * Whether a column's heading starts with a result's name, as "Period (s)" does.
 * @param {string} heading
 * @param {string} name
 */
export function isNamed(heading, name) {
  return `${heading.replace(/[([/].*/, "").trim()} `.toLowerCase().startsWith(`${name.toLowerCase()} `);
}

/** @param {string} heading Of a column. */
export function resultFor(heading) {
  return measurement.results.find(({ name }) => isNamed(heading, name))?.value;
}
