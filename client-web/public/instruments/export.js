// The buttons under a chart that save and clear its log.

import { labelWithUnit, SECOND, unitOf } from "../common/units.js";
import { csvExport } from "../ui/csv.js";
import { button, el } from "../ui/dom.js";

/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Log } from "./log.js" */

/**
 * @param {SceneMirror} scene
 * @param {Log} log
 * @param {() => string} subject
 * @param {() => Trace[]} traces
 */
export function logButtons(scene, log, subject, traces) {
  const csvRows = () => {
    const columns = traces();
    const headings = [
      "Run",
      labelWithUnit("Time", unitOf(scene.settings, SECOND)),
      ...columns.map((trace) => labelWithUnit(trace.label, trace)),
    ];
    const samples = log.runs.flatMap(({ number, rows }) =>
      rows.map((row) => [number, row[0], ...columns.map(({ of }) => of(row))]),
    );
    return [headings, ...samples.filter((cells) => cells.slice(2).some(Number.isFinite))];
  };
  return el(
    "div",
    { class: "commands" },
    csvExport(() => `${scene.settings.title} ${subject()}`, csvRows),
    button({ class: "text-button", onclick: () => log.clear() }, "Clear"),
  );
}
