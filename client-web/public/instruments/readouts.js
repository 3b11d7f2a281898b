// Shows a scene's readouts, with digits that keep their places as the values change.

import { OSCILLATION_RESULTS } from "../common/measurement.js";
import { clamp, formatSignificant } from "../common/numbers.js";
import { unitOf } from "../common/units.js";
import { READOUT_QUANTITIES, siOfReadout, unitOfReadout } from "../scene/readouts.js";
import { labelOf, objectsOf, usable } from "../scene/scene-controls.js";
import { el, setText } from "../ui/dom.js";
import { orderedList } from "../ui/ordered-list.js";
import { offerResults } from "./class-results.js";
import { provideMeasurements } from "./measurements.js";
import { buildParameters } from "./parameters.js";
import { readingsOf } from "./readings.js";
import { needsSwings, ReadoutValues } from "./readout-values.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { FieldContext, Network, Ui } from "../editor/interfaces.js" */
/** @import { Readout } from "../scene/scene.js" */
/** @import { Measurement } from "./measurements.js" */
/** @import { ReadoutValue } from "./readout-values.js" */

const DIGITS = 4;
/** While the room runs, numbers change no faster than they can be read. */
const UPDATE_MS = 200;

/**
 * Four digits of the largest value in the run so far, and none that is only noise.
 * @param {number} peak
 * @param {number} noise
 */
function decimalsFor(peak, noise) {
  const significant = peak > 0 ? DIGITS - 1 - Math.floor(Math.log10(peak)) : DIGITS - 1;
  return clamp(Math.min(significant, -Math.floor(Math.log10(noise))), 0, 9);
}

/**
 * @param {Ui<FieldContext & Network>} ui
 * @returns {HTMLElement[]} The readouts, and a place for the button that adds their results to a class's table.
 */
export function buildReadouts(ui) {
  const { editor } = ui;
  const { scene, room } = editor;
  const source = readingsOf(editor);
  const values = new ReadoutValues(editor, source);
  const readouts = () => usable(scene, "readout");
  /** @type {Measurement[]} */
  let shown = [];

  function tile() {
    const [name, number, symbol] = [el("dt"), el("span"), el("small")];
    const explanation = el("span", { class: "visually-hidden" });
    const element = el("div", { class: "readout" }, name, el("dd", {}, number, symbol, explanation));
    let letters = 0;
    let peak = { of: "", size: 0 };

    /** @type {(readout: Readout, reading: ReadoutValue, unit: { symbol: string, factor: number }) => string} */
    function digits({ quantity }, { value, noise = 0 }, { symbol, factor }) {
      const fixed = quantity === "time" && factor === 1 ? 2 : symbol === "°" ? 1 : undefined;
      if (fixed === undefined && needsSwings(quantity)) return formatSignificant(value / factor);
      const of = `${values.run} ${quantity} ${factor}`;
      peak = { of, size: Math.max(peak.of === of ? peak.size : 0, Math.abs(value / factor)) };
      if (peak.size >= 1e7) return formatSignificant(value / factor);
      const text = (value / factor).toFixed(fixed ?? decimalsFor(peak.size, noise / factor));
      return text.replace("-", Number(text) === 0 ? "" : "−");
    }

    /** @param {Readout} readout */
    function update(readout) {
      const [reading, unit] = [values.read(readout), unitOfReadout(scene, readout)];
      const label = labelOf(scene, readout, READOUT_QUANTITIES[readout.quantity].label);
      const text = reading.mark ?? digits(readout, reading, unit);
      setText(name, label);
      setText(number, text);
      setText(symbol, reading.mark || !unit.symbol ? "" : unit.symbol === "°" ? "°" : `\u00a0${unit.symbol}`);
      setText(explanation, reading.why ? ` ${reading.why}` : "");
      // It only ever grows, so that its neighbours stay still. A unit's letters are smaller.
      letters = Math.max(letters, Math.max(text.length, DIGITS + 2) + 0.7 * unit.symbol.length);
      element.style.setProperty("--letters", String(letters));
      element.title = reading.why ?? label;
      element.classList.toggle("degrees", unit.symbol === "°");
      element.classList.toggle("unknown", reading.mark !== undefined);
      shown.push({ label, value: Number(text.replaceAll("−", "-")), unit: unit.symbol });
    }
    return { element, update };
  }

  const list = el("dl", { class: "readouts" });
  const showList = orderedList(list, tile);
  function update() {
    values.plan();
    shown = [];
    showList(readouts());
    list.hidden = shown.length === 0;
  }
  let timer = 0;
  source.received.on(() => {
    if (scene.objects.readout.size === 0) return;
    if (!room.status.running) return editor.changed.emit();
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      update();
    }, UPDATE_MS);
  });
  ui.watch(update);
  provideMeasurements(editor, () => shown);

  // A row of the table is about one object: the first whose swings are measured.
  const timed = () => readouts().filter(({ quantity }) => needsSwings(quantity));
  const subject = () => timed().map((readout) => objectsOf(scene, readout)[0])[0];
  const parameters = buildParameters(ui, subject);
  /** @returns {Result[]} */
  function results() {
    const [readout, first] = [timed()[0], subject()];
    if (!readout || !room.class) return [];
    const measured = OSCILLATION_RESULTS.flatMap(({ quantity, name }) => {
      if (quantity === "half_life") return [];
      const si = siOfReadout(quantity, first);
      const { symbol, factor } = unitOf(scene.settings, si);
      const value = values.read({ ...readout, quantity }).value / factor;
      // Under a heading in metres, an angle's amplitude would be wrong.
      return Number.isNaN(value) || (quantity === "amplitude" && si.symbol !== "m")
        ? []
        : { quantity, name, unit: symbol, value };
    });
    return [...measured, ...parameters.values()];
  }
  const place = ui.when(() => room.class && scene.settings.table_columns && subject(), el("div", { class: "slot" }));
  offerResults(ui, "readouts", { results, place });
  return [list, place];
}
