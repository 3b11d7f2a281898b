// The small panels that are there while the scene has a use for them. The larger ones are fetched only then.

import { foragersOf, musclesOf } from "../scene/parts.js";
import { objectBinding, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { hasSpaceForPanel, sidePanel } from "./side-panel.js";

/** @import { Controls } from "../page/controls.js" */

/** @param {Controls} ui */
export function buildSidePanels(ui) {
  const { editor } = ui;
  const { scene } = editor;
  /** @type {(wanted: () => unknown, load: () => unknown) => void} */
  const once = (wanted, load) => {
    let loaded = false;
    ui.watch(() => {
      if (loaded || !editor.connection.online || !wanted()) return;
      loaded = true;
      load();
    });
  };

  once(
    () => scene.settings.budget || [...scene.massesWithParts].some(({ parts }) => parts.driver === "load"),
    () => editor.load(import("./challenge.js"), ({ buildChallenge }) => buildChallenge(ui)),
  );
  once(
    () => editor.selectedSprings.length + musclesOf(scene).length,
    () => editor.load(import("./wave.js"), ({ buildWave }) => buildWave(ui)),
  );
  sidePanel(ui, "Foraging", () => foragersOf(scene).length, hasSpaceForPanel, [
    field(ui, settingBinding(editor, "food_mode")),
    field(
      ui,
      objectBinding(editor, "mass", "wander_speed", () => foragersOf(scene)),
    ),
  ]);
}
