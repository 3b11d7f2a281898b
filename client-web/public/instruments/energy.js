// The scene's energy accounts, as bars and over time. The room works out each on its own, so what they leave
// unexplained is the solver's error.

import { formatSignificant } from "../common/numbers.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { unitOf } from "../common/units.js";
import { el, setText } from "../ui/dom.js";
import { buildChart } from "./chart.js";
import { logButtons } from "./export.js";
import { Log } from "./log.js";
import { persistLog } from "./log-storage.js";
import { provideMeasurements } from "./measurements.js";
import { noiseOf, withoutNoise } from "./noise.js";
import { buildParameters, likelyTarget } from "./parameters.js";
import { JOULE } from "./quantities.js";
import { WITHHELD } from "./readings.js";
import { onSceneReplaced } from "./scene-changes.js";

/** @import { FieldContext, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Quantity } from "../protocol/types.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Row } from "./log.js" */
/** @import { Tab } from "./panel.js" */
/** @import { ReadingsSource } from "./readings.js" */

/** @type {Quantity[]} In the order of a row, after its time. */
const PROBES = ["kinetic", "elastic", "potential", "dissipated", "hands", "drivers", "initial"];

/** @param {Row} row */
const total = ([, kinetic, elastic, potential]) => kinetic + elastic + potential;
/** @param {Row} row */
const error = (row) => total(row) + row[4] - row[5] - row[6] - row[7];

/** @type {{ label: string, help: string, colour: number, of: Trace["of"], always?: boolean }[]} */
const ACCOUNTS = [
  { label: "Kinetic", help: "In the masses' motion.", colour: 2, of: (row) => row[1], always: true },
  { label: "Elastic", help: "In stretched and squeezed links.", colour: 0, of: (row) => row[2], always: true },
  { label: "Potential", help: "In gravity and the other fields.", colour: 4, of: (row) => row[3] },
  { label: "Total", help: "Kinetic, elastic and potential together.", colour: 6, of: total, always: true },
  {
    label: "Dissipated",
    help: "Lost to damping, drag, bounces and snapped links.",
    colour: 1,
    of: (row) => row[4],
    always: true,
  },
  { label: "Work by hands", help: "Put in by dragging, throwing and editing.", colour: 3, of: (row) => row[5] },
  { label: "Work by drivers", help: "Put in by drivers, muscles and kicks.", colour: 5, of: (row) => row[6] },
];
/** An account below this share of the largest is rounding, and is shown as empty. */
const ROUNDING = 1e-12;

/**
 * @param {Ui<FieldContext & Selecting>} ui
 * @param {ReadingsSource} source
 * @returns {Tab}
 */
export function energyTab(ui, source) {
  const { editor } = ui;
  const { scene } = editor;
  // Only where there is one spring is it clear which values the experiment is about.
  const parameters = buildParameters(ui, () => (scene.springs.size === 1 ? likelyTarget(editor) : undefined));
  const log = new Log(source, parameters.values);
  log.follow(PROBES.map((quantity) => ({ quantity })));
  const stored = persistLog(editor, "energy", log);
  if (stored) log.resume(stored.excerpt);
  onSceneReplaced(editor, () => log.clear());
  let noise = noiseOf(scene, "kinetic");
  ui.watch(() => {
    noise = noiseOf(scene, "kinetic");
  });

  /** @type {(label: string, of: Trace["of"]) => Trace} */
  const trace = (label, of) => {
    const { symbol, factor } = unitOf(scene.settings, JOULE);
    return { label, si: JOULE, symbol, noise: noise / factor, of: (row) => of(row) / factor };
  };
  /** The largest account so far in this run, which the bars are drawn against. */
  let peak = { run: log.run, size: 0 };
  /** @type {(value: number) => number} */
  const tidy = (value) => withoutNoise(value, Math.max(noise, ROUNDING * peak.size));

  const chart = buildChart(ui, log, "Energy over time", () => {
    const lines = ACCOUNTS.filter(({ of, always }) => of !== total && (always || tidy(of(log.now))));
    const others = lines.map(({ label, colour, of }) => ({ colour, of: trace(label, of).of }));
    return { y: trace("Energy", total), colour: 6, others, zero: true };
  });

  const bars = ACCOUNTS.map(({ label, help, colour }) => {
    const [bar, value] = [el("span"), el("dd")];
    const track = el("dd", { class: "bar", "aria-hidden": "true" }, bar);
    return { bar, value, row: el("div", { class: `ink-${colour}`, title: help }, el("dt", {}, label), track, value) };
  });
  const unexplained = el("p", {
    class: "note",
    title: "Total and dissipated, less the work put in and the energy at the start.",
  });

  const showBars = oncePerPaint(() => {
    const { symbol, factor } = unitOf(scene.settings, JOULE);
    const values = ACCOUNTS.map(({ of }) => of(log.now));
    const before = peak.run === log.run && log.now[0] > 0 ? peak.size : 0;
    peak = { run: log.run, size: Math.max(before, ...values.map((value) => Math.abs(value) || 0)) };
    /** @type {(value: number, digits?: number) => string} */
    const text = (value, digits) => `${formatSignificant(tidy(value) / factor, digits)} ${symbol}`.trim();
    for (const [index, { bar, value, row }] of bars.entries()) {
      bar.style.width = `${(100 * Math.abs(tidy(values[index]))) / peak.size || 0}%`;
      row.classList.toggle("negative", tidy(values[index]) < 0);
      setText(value, text(values[index]));
    }
    const share = (100 * tidy(error(log.now))) / peak.size;
    setText(
      unexplained,
      `Solver error\n${text(error(log.now), 3)}${share ? ` (${formatSignificant(share, 3)}%)` : ""}`,
    );
  });
  log.changed.on(showBars);
  log.changed.on(() => editor.room.status.running || editor.changed.emit());

  const columns = () => [...ACCOUNTS.map(({ label, of }) => trace(label, of)), trace("Solver error", error)];
  const whole = el(
    "div",
    {},
    el("dl", { class: "accounts" }, ...bars.map(({ row }) => row)),
    el("div", { class: "pickers" }, unexplained, chart.bar),
    chart.plot,
    parameters.fields(),
    logButtons(editor, log, () => "energy", columns),
  );
  provideMeasurements(editor, () => {
    if (whole.closest("[hidden]")) return [];
    const { symbol, factor } = unitOf(scene.settings, JOULE);
    return ACCOUNTS.map(({ label, of }) => ({ label, value: tidy(of(log.now)) / factor, unit: symbol }));
  });
  return {
    content: [
      ui.when(() => !source.withheld, whole),
      ui.when(() => source.withheld, el("p", { class: "warning" }, WITHHELD)),
    ],
    record: (priority) => log.record(priority),
  };
}
