// The switches for the overlays. Each stays on when the panel is closed.

import { localFlag } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { MAX_ARROWS } from "../protocol/limits.js";
import { isSolid } from "../scene/solids.js";
import { el } from "../ui/dom.js";
import { MAX_MARKED } from "./natural-length.js";
import { OVERLAY_NAMES, OVERLAYS } from "./overlays.js";
import { WITHHELD } from "./readings.js";

/** @import { InstrumentContext, Ui } from "../editor/interfaces.js" */
/** @import { OverlayName, Overlays } from "./overlays.js" */
/** @import { Tab } from "./panel.js" */
/** @import { ReadingsSource } from "./readings.js" */

/**
 * @param {Ui<InstrumentContext>} ui
 * @param {ReadingsSource} source
 * @param {Overlays} overlays
 * @returns {Tab}
 */
export function overlaysTab(ui, source, { arrows, offers, isOn, choose }) {
  const { editor } = ui;
  const { scene } = editor;
  const contacts = () => (isSolid(scene.settings) ? " F is the net force, N the normal force, and f friction." : "");
  /** @type {{ [N in OverlayName]?: () => string }} What is said under each while it is on. */
  const notes = {
    ruler: () => "Drag its ends, or move them with the arrow keys. An end dropped on a mass stays on it.",
    protractor: () =>
      "Drag its centre and its arm onto masses. It reads from the vertical, until you turn its dashed line.",
    natural_length: () =>
      scene.springs.size > MAX_MARKED
        ? `Select up to ${MAX_MARKED} springs to mark them.`
        : "The dashed line is where a spring would end with no load. The arrow is its extension.",
    velocity: () => arrows.legend("velocity"),
    force: () => (source.withheld ? WITHHELD : arrows.legend("force") + contacts()),
  };
  /** @param {() => string} text */
  const note = (text) => {
    const element = ui.when(text, el("p", { class: "note" }));
    ui.text(element, text);
    return element;
  };

  const rows = OVERLAY_NAMES.flatMap((name) => [
    ui.when(
      () => offers(name),
      field(ui, {
        property: localFlag(OVERLAYS[name].label, OVERLAYS[name].help),
        local: true,
        values: () => [isOn(name)],
        write: async (on) => choose(name, Boolean(on)),
      }),
    ),
    note(() => (isOn(name) && notes[name]?.()) || ""),
  ]);
  const marked = `Trails and arrows are on the selected masses, or else on up to ${MAX_ARROWS} of them all.`;
  return {
    content: [
      el(
        "div",
        { class: "overlays" },
        ...rows,
        note(() => (editor.isPlaying ? "" : marked)),
      ),
    ],
  };
}
