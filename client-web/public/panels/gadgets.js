// The small panels that are there while the scene has a use for them. The larger ones are fetched only then.

import { foragersOf, musclesOf } from "../scene/parts.js";
import { massBinding, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { gadget, isRoomy } from "./gadget.js";

/** @param {import("../page/controls.js").Controls} controls */
export function buildGadgets(controls) {
  const { editor } = controls;
  const { scene } = editor;
  /** @type {(wanted: () => unknown, load: () => unknown) => void} */
  const once = (wanted, load) => {
    let loaded = false;
    controls.watch(() => {
      if (loaded || !editor.connection.online || !wanted()) return;
      loaded = true;
      load();
    });
  };

  once(
    () => scene.settings.budget || [...scene.massesWithParts].some(({ parts }) => parts.driver === "load"),
    () => editor.load(import("./challenge.js"), ({ buildChallenge }) => buildChallenge(controls)),
  );
  once(
    () => editor.selectedSprings.length + musclesOf(scene).length,
    () => editor.load(import("./wave.js"), ({ buildWave }) => buildWave(controls)),
  );
  gadget(controls, "Foraging", () => foragersOf(scene).length, isRoomy, [
    field(controls, settingBinding(editor, "food_mode")),
    field(
      controls,
      massBinding(editor, "wander_speed", () => foragersOf(scene)),
    ),
  ]);
}
