// The Foraging panel: whether creatures eat, and how fast they go.

import { foragersOf } from "../scene/parts.js";
import { objectBinding, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { hasSpaceForPanel, sidePanel } from "./side-panel.js";

/** @import { FieldContext, ToolState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<FieldContext & ToolState>} ui */
export function buildForaging(ui) {
  const { editor } = ui;
  const foragers = () => foragersOf(editor.scene);
  sidePanel(ui, "Foraging", () => foragers().length, hasSpaceForPanel, [
    field(ui, settingBinding(editor, "food_mode")),
    field(ui, objectBinding(editor, "mass", "wander_speed", foragers)),
  ]);
}
