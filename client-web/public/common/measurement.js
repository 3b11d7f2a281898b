// What the instruments show just now, for whatever wants to note it down, such as a class's table.

import { Signal } from "./signal.js";

/** @import { ClassTable, ColumnQuantity } from "../protocol/types.js" */

/**
 * In SI units, if the scene has a scale.
 * @typedef {{ quantity: ColumnQuantity, name: string, unit: string, value: number }} Result
 */

/** The results that take a few swings to measure. */
export const OSCILLATION_RESULTS = /** @type {const} */ ([
  { quantity: "period", name: "Period" },
  { quantity: "frequency", name: "Frequency" },
  { quantity: "amplitude", name: "Amplitude" },
  { quantity: "half_life", name: "Half-life" },
]);

export const measurement = {
  /** @type {Result[]} Only what is known: there is no period until one has been measured since the last edit. */
  results: [],
  changed: new Signal(),
  /** @type {HTMLElement} A place under the graph's results, for a button that takes them. */
  slot: document.createElement("span"),
};

/**
 * The number that each column of a class's table asks for, or null where the instruments have none.
 * @param {ClassTable} table
 */
export function measuredRow({ columns, quantities = [], conversions = [] }) {
  return columns.map((_, index) => {
    const result = measurement.results.find(({ quantity }) => quantity === quantities[index]);
    const conversion = conversions[index];
    if (!result || !conversion) return null;
    const value = result.value ** conversion.power * (result.unit ? (conversion.factor ?? Number.NaN) : 1);
    return Number.isFinite(value) ? Number(value.toPrecision(12)) : null;
  });
}
