// All that this person's readouts and instruments show just now, for whatever takes a number from them.

/** @typedef {{ label: string, value: number, unit: string }} Measurement With no unit in a scene that has no scale. */

/** @type {WeakMap<object, (() => Measurement[])[]>} */
const providers = new WeakMap();

/**
 * @param {object} editor
 * @param {() => Measurement[]} provider What one instrument shows. A value of NaN is left out.
 */
export function provideMeasurements(editor, provider) {
  providers.set(editor, [...(providers.get(editor) ?? []), provider]);
}

/**
 * @param {object} editor
 * @returns {Measurement[]}
 */
export function measurementsOf(editor) {
  return (providers.get(editor) ?? []).flatMap((provider) => provider()).filter(({ value }) => Number.isFinite(value));
}
