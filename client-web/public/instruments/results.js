// What the graph has measured since the scene was last disturbed.

import { OSCILLATION_RESULTS } from "../common/measurement.js";
import { formatSignificant } from "../common/numbers.js";
import { METRE, SECOND, unitOf } from "../common/units.js";
import { el, setText } from "../ui/dom.js";
import { HERTZ } from "./quantities.js";
import { watchOscillations } from "./undisturbed.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { RoomState, Ui } from "../editor/interfaces.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Log } from "./log.js" */

/**
 * @param {Ui<RoomState>} ui
 * @param {Log} log
 * @param {() => Trace} trace
 */
export function buildResults(ui, log, trace) {
  const { editor } = ui;
  const oscillations = watchOscillations(editor, log);
  const oscillation = () => oscillations(`${trace().label} ${trace().symbol}`, () => [trace()]);

  /** @returns {Result[]} Each is NaN until it is known. */
  function all() {
    const { period = Number.NaN, amplitude = Number.NaN, halfLife = Number.NaN } = oscillation();
    const [seconds, hertz] = [SECOND, HERTZ].map((si) => unitOf(editor.scene.settings, si).symbol);
    const units = [seconds, hertz, trace().symbol, seconds];
    return [period, 1 / period, amplitude, halfLife].map((value, index) => ({
      ...OSCILLATION_RESULTS[index],
      unit: units[index],
      value,
    }));
  }

  const cells = OSCILLATION_RESULTS.map(() => el("dd"));
  const list = el(
    "dl",
    { class: "results" },
    ...OSCILLATION_RESULTS.map(({ name }, index) => el("div", {}, el("dt", {}, name), cells[index])),
  );
  ui.watch(() => {
    for (const [index, { value, unit }] of all().entries()) {
      const none = index === 0 && oscillation().irregular ? "Uneven" : "–";
      setText(cells[index], Number.isNaN(value) ? none : `${formatSignificant(value)} ${unit}`.trim());
    }
  });
  /** Under a heading in metres, a velocity's amplitude would be wrong. */
  const forTable = () =>
    all().filter(({ quantity, value }) => !Number.isNaN(value) && (quantity !== "amplitude" || trace().si === METRE));
  return { list, all, forTable };
}
