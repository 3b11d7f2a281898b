// What the instruments show just now, for whatever wants to note it down, such as a class's table.

import { Signal } from "./signal.js";

/** @typedef {{ name: string, unit: string, value: number }} Result In SI units, if the scene has a scale. */

export const measurement = {
  /** @type {Result[]} Only what is known: there is no period until one has been measured since the last edit. */
  results: [],
  changed: new Signal(),
  /** @type {HTMLElement} A place under the graph's results, for a button that takes them. */
  slot: document.createElement("span"),
};

/**
 * The value for a column whose heading starts with a result's name, as "Period (s)" does.
 * @param {string} heading
 */
export function resultFor(heading) {
  const name = heading
    .replace(/[([/].*/, "")
    .trim()
    .toLowerCase();
  return measurement.results.find((result) => `${name} `.startsWith(`${result.name.toLowerCase()} `))?.value;
}
