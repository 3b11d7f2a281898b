// The graph of one object, with what it measures.

import { unitOf } from "../common/units.js";
import { WITHHELD_QUANTITIES } from "../protocol/limits.js";
import { discOf } from "../scene/geometry.js";
import { givenName, wordsFor } from "../scene/names.js";
import { inOrder } from "../scene/scene.js";
import { arcOf } from "../scene/solids.js";
import { button, el, setText } from "../ui/dom.js";
import { buildChart } from "./chart.js";
import { offerResults } from "./class-results.js";
import { logButtons } from "./export.js";
import { Log } from "./log.js";
import { persistLog } from "./log-storage.js";
import { provideMeasurements } from "./measurements.js";
import { noiseOf, withoutNoise } from "./noise.js";
import { buildParameters, likelyTarget } from "./parameters.js";
import { OF_MASS, subjectFor } from "./quantities.js";
import { WITHHELD } from "./readings.js";
import { buildResults } from "./results.js";
import { APPARATUS } from "./scene-changes.js";
import { spectrumSwitch } from "./spectrum/switch.js";

/** @import { InstrumentContext, Painter, Ui } from "../editor/interfaces.js" */
/** @import { Id } from "../protocol/types.js" */
/** @import { SceneObject } from "../scene/scene.js" */
/** @import { Trace } from "./chart.js" */
/** @import { Tab } from "./panel.js" */
/** @import { ReadingsSource } from "./readings.js" */

/** A larger scene's objects are picked on the canvas, or in the table of objects. */
const MAX_LISTED = 60;

/**
 * What the list of objects has: the named ones first. A player has only those, if the scene has any.
 * @param {InstrumentContext} editor
 * @param {SceneObject[]} needed It has these in any case.
 */
function listedObjects({ scene, isPlaying }, needed) {
  const named = APPARATUS.flatMap((kind) => [...scene.having(kind, givenName)]);
  const hasOthers = scene.masses.size + scene.springs.size <= MAX_LISTED && !(isPlaying && named.length > 0);
  const others = hasOthers ? APPARATUS.flatMap((kind) => [...scene.objects[kind].values()]) : [];
  return [...new Set([...inOrder(named).slice(0, MAX_LISTED), ...inOrder([...others, ...needed])])];
}

/**
 * A list to pick from.
 * @param {string} label
 * @param {(value: number) => void} pick
 */
function picker(label, pick) {
  const select = el("select", { "aria-label": label });
  select.addEventListener("change", () => pick(Number(select.value)));
  let offered = "";
  /** @type {(options: [number, string][], value: number | undefined) => void} */
  const offer = (options, value) => {
    if (offered !== JSON.stringify(options)) {
      offered = JSON.stringify(options);
      select.replaceChildren(...options.map(([value, text]) => el("option", { value }, text)));
    }
    if (select.value !== String(value)) select.value = String(value);
  };
  return { select, offer };
}

/** @param {import("../scene/scene.js").Mass} mass */
const isShaker = ({ parts }) => parts.driver === "sine";

/**
 * Then a mass's height swings at twice the frequency of the shaking, which would mislead.
 * @param {InstrumentContext["scene"]} scene
 */
function isShakenSideways(scene) {
  const shakers = [...scene.having("mass", isShaker)];
  return shakers.length > 0 && shakers.every(({ parts }) => parts.sine_y === 0);
}

/**
 * @param {Ui<InstrumentContext>} ui
 * @param {ReadingsSource} source
 * @returns {Tab}
 */
export function graphTab(ui, source) {
  const { editor } = ui;
  const { scene } = editor;
  /** @type {Id | undefined} */
  let id;
  let subject = subjectFor(scene.settings, "mass") ?? OF_MASS;
  let viewIndex = 0;
  /** @param {Id | undefined} id */
  const find = (id = -1) => scene.get(id);
  const parameters = buildParameters(ui, () => find(id));
  const log = new Log(source, parameters.values);
  const view = () => subject.views[viewIndex];

  /** @param {SceneObject | undefined} object */
  function aim(object) {
    const kind = object && subjectFor(scene.settings, object.objectKind);
    if (!kind || (object.id === id && kind === subject)) return;
    const rail = object.objectKind === "mass" ? object.parts.rail : "none";
    // The second view is a mass's height, and a spring's force.
    const second =
      object.objectKind === "mass"
        ? rail === "vertical" || (rail === "none" && !isShakenSideways(scene))
        : object.objectKind === "spring" && object.parts.breaks_at !== null;
    if (!find(id) || kind !== subject || rail !== "none") viewIndex = second ? 1 : 0;
    [id, subject] = [object.id, kind];
    log.follow(subject.columns.map(({ quantity }) => ({ quantity, id })));
    editor.refresh();
  }

  const stored = persistLog(editor, "graph", log, () => viewIndex);
  aim(find(stored?.excerpt.probes[0]?.id));
  if (stored && id !== undefined) {
    viewIndex = subject.views[stored.view] ? stored.view : viewIndex;
    log.resume(stored.excerpt);
  }

  /** @type {(place: number) => Trace} */
  const trace = (place) => {
    const { label, si, quantity } = subject.columns[place - 1];
    const { symbol, factor } = unitOf(scene.settings, si);
    const object = find(id);
    const name = object && givenName(object);
    const noise = noiseOf(scene, quantity) / factor;
    return { label: name ? `${label} of ${name}` : label, si, symbol, noise, of: (row) => row[place] / factor };
  };
  const chart = buildChart(ui, log, "Graph", () => {
    const { x, y } = view();
    return { x: x ? trace(x) : undefined, y: trace(y) };
  });

  const objects = picker("Object to graph", (picked) => aim(find(picked)));
  const views = picker("Quantity to graph", (picked) => {
    viewIndex = picked;
    editor.refresh();
  });
  function selected() {
    const object = editor.selection.size === 1 ? likelyTarget(editor) : undefined;
    return object && editor.selection.has(object.id) ? object : undefined;
  }
  const switchButton = button({ class: "text-button switch-target", onclick: () => aim(selected()) });
  /** @type {SceneObject | undefined} */
  let wasChosen;
  ui.watch(() => {
    aim(find(id) ?? likelyTarget(editor));
    const chosen = selected();
    // With no samples to lose, follow the selection at once, so that a paused structure's springs can be read one after
    // another.
    if (chosen && chosen !== wasChosen && log.runs.length === 0 && !(chosen.objectKind === "mass" && chosen.fixed))
      aim(chosen);
    wasChosen = chosen;
    const target = find(id);
    const listed = listedObjects(editor, [target ?? [], chosen ?? []].flat());
    objects.offer(
      listed.map((object) => [object.id, wordsFor(object)]),
      id,
    );
    views.offer(
      subject.views.map(({ label }, index) => [index, label]),
      viewIndex,
    );
    switchButton.hidden = !chosen || chosen === target;
    if (chosen) setText(switchButton, `Graph ${givenName(chosen) || wordsFor(chosen).toLowerCase()} instead`);
  });
  // Readings after a pause or an edit come later than anything else that would bring the results up to date.
  log.changed.on(() => editor.room.status.running || editor.changed.emit());

  /** @type {Painter} Shows which object it is. */
  const mark = (pen, { accent }) => {
    const object = find(id);
    // Its name is beside it and on the graph, and a player's page is to be plain.
    if (object && editor.isPlaying && givenName(object)) return;
    if (object?.objectKind === "mass")
      pen.circles(
        [object],
        { stroke: accent, width: 1.5, dash: [3, 3] },
        { grow: 5, square: object.parts.shape === "box" },
      );
    else if (object) {
      const points = object.objectKind === "hinge" ? arcOf(scene, object) : scene.massesOf(object).map(discOf);
      pen.paths([object.objectKind === "skin" ? [...points, points[0]] : points], {
        stroke: accent,
        width: 9,
        alpha: 0.2,
        round: true,
      });
    }
  };

  const isWithheld = () => source.withheld && WITHHELD_QUANTITIES.includes(subject.columns[view().y - 1].quantity);
  const measured = () => trace(view().x ?? view().y);
  const results = buildResults(ui, log, measured);
  const spectrum = spectrumSwitch(ui, log, measured, () => !isWithheld());
  /** @param {HTMLElement} element */
  const inTime = (element) => ui.when(() => !spectrum.shown(), element);
  const slot = el("div", { class: "slot" });
  const fileName = (/** @type {SceneObject | undefined} */ object) =>
    (object && givenName(object)) || `${object?.objectKind.replace("spring", "link")} ${id}`;
  const whole = el(
    "div",
    {},
    el("div", { class: "pickers" }, objects.select, views.select, inTime(chart.bar), spectrum.slots.bar),
    switchButton,
    ui.when(isWithheld, el("p", { class: "warning" }, WITHHELD)),
    ui.when(
      () => !isWithheld(),
      el(
        "div",
        {},
        inTime(chart.plot),
        spectrum.slots.plot,
        el("div", { class: "measured" }, inTime(results.list), spectrum.slots.peaks, spectrum.toggle),
      ),
    ),
    slot,
    parameters.fields(),
    logButtons(
      editor,
      log,
      () => fileName(find(id)) + (spectrum.shown() ? " spectrum" : ""),
      () => subject.columns.map((_, index) => trace(index + 1)),
      () => spectrum.shown()?.table(),
    ),
  );
  const empty = el("p", { class: "note" }, "There is nothing to graph yet. Place a mass, or select a nail or a link.");
  const content = [ui.when(() => find(id), whole), ui.when(() => !find(id), empty)];
  offerResults(ui, "graph", { results: () => [...results.forTable(), ...parameters.values()], place: slot });
  provideMeasurements(editor, () => {
    if (results.list.closest("[hidden]")) return [];
    const { label, symbol, noise, of } = trace(view().y);
    const all = results.all().map(({ name, value, unit }) => ({ label: `${name} on the graph`, value, unit }));
    return [...all, { label, value: withoutNoise(of(log.now), noise), unit: symbol }];
  });
  return {
    content,
    record(priority) {
      log.record(priority);
      editor.painters[priority ? "add" : "delete"](mark);
      editor.refresh();
    },
  };
}
