// The switches for the overlays: the ruler, the stopwatch, trails and arrows. Each stays on when the panel is closed.

import { localFlag } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { MAX_ARROWS } from "../protocol/limits.js";
import { isSolid } from "../scene/solids.js";
import { el } from "../ui/dom.js";
import { Arrows } from "./arrows.js";
import { WITHHELD } from "./readings.js";
import { buildRuler } from "./ruler.js";
import { buildStopwatch } from "./stopwatch.js";
import { buildTrails } from "./trails.js";

/** @import { InstrumentContext, RoomState, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Tab } from "./panel.js" */
/** @import { ReadingsSource } from "./readings.js" */

/**
 * The selected masses that can move or, if there are none, an even spread of all of them.
 * @param {RoomState & Selecting} editor
 */
function markedMasses({ selectedMasses, scene }) {
  /** @param {Mass} mass */
  const moves = (mass) => !mass.fixed || mass.parts.driver === "sine";
  const masses = (selectedMasses.some(moves) ? selectedMasses : [...scene.masses.values()]).filter(moves);
  return masses.filter((_, index) => index % Math.ceil(masses.length / MAX_ARROWS) === 0);
}

/**
 * @param {Ui<InstrumentContext>} ui
 * @param {ReadingsSource} source
 * @returns {Tab}
 */
export function overlaysTab(ui, source) {
  const { editor } = ui;
  const arrows = new Arrows(editor, source);
  const trails = buildTrails(editor);
  /** @type {Set<string>} */
  const active = new Set();

  /** @type {(id: string, label: string, help: string, turn: (on: boolean) => void) => HTMLElement} */
  const overlaySwitch = (id, label, help, turn) =>
    field(ui, {
      property: localFlag(label, help),
      local: true,
      values: () => [active.has(id)],
      async write(on) {
        active[on ? "add" : "delete"](id);
        turn(Boolean(on));
      },
    });
  /** @param {() => string} text */
  const note = (text) => {
    const element = ui.when(text, el("p", { class: "note" }));
    ui.text(element, text);
    return element;
  };

  ui.watch(() => {
    const masses = trails.on || arrows.on ? markedMasses(editor) : [];
    trails.follow(masses);
    arrows.follow(masses);
  });
  const showStopwatch = buildStopwatch(ui, source, () => {
    active.delete("stopwatch");
    showStopwatch(false);
    editor.refresh();
  });
  const content = [
    overlaySwitch("ruler", "Ruler", "Measures a distance.", buildRuler(editor)),
    note(() =>
      active.has("ruler")
        ? "Drag its ends, or move them with the arrow keys. An end dropped on a mass stays on it."
        : "",
    ),
    overlaySwitch("stopwatch", "Stopwatch", "Counts simulated time, so it is right at any speed.", showStopwatch),
    overlaySwitch("trails", "Trails", "Shows where masses have just been.", trails.turn),
    overlaySwitch("velocity", "Velocity arrows", "Shows how fast masses move, and which way.", (on) =>
      arrows.turn("velocity", on),
    ),
    note(() => arrows.legend("velocity")),
    overlaySwitch(
      "force",
      "Force arrows",
      "Shows the net force on masses and, under solid contacts, the normal force and friction.",
      (on) => arrows.turn("force", on),
    ),
    note(() => (active.has("force") && source.withheld ? WITHHELD : arrows.legend("force"))),
    note(() =>
      active.has("force") && isSolid(editor.scene.settings) && !source.withheld
        ? "F is the net force, N the normal force, and f friction."
        : "",
    ),
    note(() => `Trails and arrows are on the selected masses, or else on up to ${MAX_ARROWS} of them all.`),
  ];
  return { content: [el("div", { class: "overlays" }, ...content)] };
}
