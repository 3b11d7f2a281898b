// Chooses whose results go to a class's table: the graph's while it is in sight, and otherwise the readouts'.

import { measurement } from "../common/measurement.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { Ui } from "../editor/interfaces.js" */

/**
 * @typedef {object} ResultSource
 * @property {() => Result[]} results
 * @property {HTMLElement} place Where the button that takes them goes, while that is in sight.
 */

/** @type {{ graph?: ResultSource, readouts?: ResultSource }} */
const sources = {};

/**
 * @param {Ui} ui
 * @param {keyof typeof sources} name
 * @param {ResultSource} source
 */
export function offerResults(ui, name, source) {
  sources[name] = source;
  ui.watch(update);
}

function update() {
  const present = [sources.graph, sources.readouts].flatMap((source) => source ?? []);
  const chosen = present.find(({ place }) => place.isConnected && !place.closest("[hidden]")) ?? present[0];
  if (measurement.slot.parentElement !== chosen.place) chosen.place.append(measurement.slot);
  // One row has one source, since two may be about different objects.
  const results = chosen.results();
  if (JSON.stringify(results) === JSON.stringify(measurement.results)) return;
  measurement.results = results;
  measurement.changed.emit();
}
