// What the graph has measured since the scene was last disturbed.

import { measurement, OSCILLATION_RESULTS } from "../common/measurement.js";
import { formatSignificant } from "../common/numbers.js";
import { METRE, SECOND, unitOf } from "../common/units.js";
import { editsIn, propertiesOf } from "../scene/kinds.js";
import { isEdit, isSnapshot } from "../scene/scene.js";
import { el, setText } from "../ui/dom.js";
import { indexAt } from "./log.js";
import { oscillationOf } from "./oscillation.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { RoomState, Ui } from "../editor/interfaces.js" */
/** @import { Delta } from "../protocol/types.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Log } from "./log.js" */
/** @import { Oscillation } from "./oscillation.js" */

/** Besides the flagged properties, these leave the motion as it was. The room sets `time_step` by itself. */
const HARMLESS = ["id", "time_step", "title", "colour"];
/** The last minute of play is plenty for ten swings. */
const MAX_ROWS = 7200;
const HERTZ = { symbol: "Hz", lengths: 0 };

/**
 * Whether the same start would now lead to another motion.
 * @param {Delta} change
 */
function alters(change) {
  if (change.type === "add" || change.type === "remove") return true;
  const { kind, edits = [] } = editsIn(change) ?? {};
  const properties = propertiesOf(kind);
  /** @param {string} name */
  const matters = (name) => {
    const { motion, cosmetic, host_only } = properties[name] ?? {};
    return !(motion || cosmetic || host_only || HARMLESS.includes(name));
  };
  return (change.type === "set_settings" ? [change.settings] : edits).some((patch) => Object.keys(patch).some(matters));
}

/**
 * @param {Ui<RoomState>} ui
 * @param {Log} log
 * @param {() => Trace} trace
 * @param {() => Result[]} parameters
 */
export function buildResults(ui, log, trace, parameters) {
  const { editor } = ui;
  const { room } = editor;
  /** Samples up to `time` in `run` are from before the last disturbance. */
  let since = { run: log.run, time: -Infinity };
  /** @type {"altered" | "moved" | undefined} Until the next readings say when. */
  let disturbed;
  /** Runs before this one were of another scene. */
  let firstRun = 0;

  room.applied.on((event) => {
    if (isSnapshot(event)) disturbed = "altered";
    if (event.type === "holding") disturbed ??= "moved";
    if (!isEdit(event)) return;
    if (event.changes.some(alters)) disturbed = "altered";
    else if (event.by && event.changes.some(({ type }) => type === "set_masses")) disturbed ??= "moved";
  });
  log.changed.on(() => {
    const held = [...room.members.values()].some(({ holding }) => holding.length > 0);
    if (log.earlier.length === 0) firstRun = 0;
    if (disturbed === "altered") firstRun = log.run.number;
    // Going back to the start disturbs the new run, and leaves what was measured in the old one.
    if ((disturbed || held) && (log.now[0] > 0 || disturbed === "altered")) since = { run: log.run, time: log.now[0] };
    disturbed = undefined;
  });

  /** @type {{ label: string, symbol: string, found: Oscillation } | undefined} Kept until there are new readings. */
  let known;
  log.changed.on(() => {
    known = undefined;
  });
  /** @returns {Oscillation} */
  function oscillation() {
    if (disturbed === "altered") return {};
    const { label, symbol } = trace();
    if (known?.label !== label || known.symbol !== symbol) known = { label, symbol, found: measure() };
    return known.found;
  }

  /** @returns {Oscillation} */
  function measure() {
    const run = log.runs.at(-1);
    if (!run || run.number < firstRun) return {};
    const first = indexAt(run.rows, since.run === run ? since.time + 1e-9 : -Infinity);
    const { of } = trace();
    const points = run.rows.slice(Math.max(first, run.rows.length - MAX_ROWS)).map((row) => [row[0], of(row)]);
    const gap = points.findLastIndex(([, value]) => Number.isNaN(value));
    return oscillationOf(points.slice(gap + 1));
  }

  const cells = OSCILLATION_RESULTS.map(() => el("dd"));
  const list = el(
    "dl",
    { class: "results" },
    ...OSCILLATION_RESULTS.map(({ name }, index) => el("div", {}, el("dt", {}, name), cells[index])),
  );
  ui.watch(() => {
    const { period = Number.NaN, amplitude = Number.NaN, halfLife = Number.NaN, irregular } = oscillation();
    const [seconds, hertz] = [SECOND, HERTZ].map((si) => unitOf(editor.scene.settings, si).symbol);
    const units = [seconds, hertz, trace().symbol, seconds];
    const all = [period, 1 / period, amplitude, halfLife].map((value, index) => ({
      ...OSCILLATION_RESULTS[index],
      unit: units[index],
      value,
    }));
    for (const [index, { value, unit }] of all.entries()) {
      setText(
        cells[index],
        Number.isNaN(value)
          ? irregular && index === 0
            ? "Uneven"
            : "–"
          : `${formatSignificant(value)} ${unit}`.trim(),
      );
    }
    // Under a heading in metres, a velocity's amplitude would be wrong.
    const isLength = trace().si === METRE;
    const results = [
      ...all.filter(({ quantity, value }) => !Number.isNaN(value) && (isLength || quantity !== "amplitude")),
      ...parameters(),
    ];
    if (JSON.stringify(results) === JSON.stringify(measurement.results)) return;
    measurement.results = results;
    measurement.changed.emit();
  });
  return list;
}
