// The switches for the overlays: the ruler, the stopwatch, trails and arrows. Each stays on when the panel is closed.

import { localFlag } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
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

/** As many as the room gives arrows for. */
const MAX_MARKED = 200;

/**
 * The selected masses that can move or, if there are none, an even spread of all of them.
 * @param {RoomState & Selecting} editor
 */
function markedMasses({ selectedMasses, scene }) {
  /** @param {Mass} mass */
  const moves = (mass) => !mass.fixed || mass.parts.driver === "sine";
  const masses = (selectedMasses.some(moves) ? selectedMasses : [...scene.masses.values()]).filter(moves);
  return masses.filter((_, index) => index % Math.ceil(masses.length / MAX_MARKED) === 0);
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

  /** @type {(label: string, help: string, turn: (on: boolean) => void) => HTMLElement} */
  const overlaySwitch = (label, help, turn) =>
    field(ui, {
      property: localFlag(label, help),
      local: true,
      values: () => [active.has(label)],
      async write(on) {
        active[on ? "add" : "delete"](label);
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
    active.delete("Stopwatch");
    showStopwatch(false);
    editor.refresh();
  });
  const content = [
    overlaySwitch("Ruler", "Measures a distance.", buildRuler(editor)),
    note(() =>
      active.has("Ruler")
        ? "Drag its ends, or move them with the arrow keys. An end dropped on a mass stays on it."
        : "",
    ),
    overlaySwitch("Stopwatch", "Counts simulated time, so it is right at any speed.", showStopwatch),
    overlaySwitch("Trails", "Shows where masses have just been.", trails.turn),
    overlaySwitch("Velocity arrows", "Shows how fast masses move, and which way.", (on) => arrows.turn("velocity", on)),
    note(() => arrows.legend("velocity")),
    overlaySwitch("Force arrows", "Shows the net force on masses.", (on) => arrows.turn("force", on)),
    note(() => (active.has("Force arrows") && source.withheld ? WITHHELD : arrows.legend("force"))),
    note(() => `Trails and arrows are on the selected masses, or else on up to ${MAX_MARKED} of them all.`),
  ];
  return { content: [el("div", { class: "overlays" }, ...content)] };
}
