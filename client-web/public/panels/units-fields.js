// The World panel's switch for units, and the planets whose gravity it offers.

import { PLANETS } from "../common/planets.js";
import { hasLocks, switchUnits } from "../editor/switch-units.js";
import { el } from "../ui/dom.js";
import { segments } from "../ui/segmented-control.js";
import { localFlag, settingBinding } from "./bindings.js";
import { FieldState } from "./field-state.js";
import { field } from "./fields.js";

/** @import { FieldContext, Network, Ui } from "../editor/interfaces.js" */

/** @param {Ui<FieldContext & Network>} ui */
export function unitsField(ui) {
  const { editor } = ui;
  const isOn = () => Boolean(editor.scene.settings.scale);
  const help = "Converts the scene to a lab-sized world in real time, with the Earth's gravity.";
  return field(ui, {
    property: localFlag("Real units (m, kg, s)", help),
    locked: () => !editor.may("host") && hasLocks(editor.scene),
    values: () => [isOn()],
    write: (on) => switchUnits(editor, Boolean(on)),
  });
}

/** @param {Ui<FieldContext>} ui */
export function gravityField(ui) {
  const { editor } = ui;
  const binding = settingBinding(editor, "gravity_strength");
  const strength = new FieldState(editor, binding);
  const planets = segments(
    Object.entries(PLANETS).map(([name, gravity]) => [gravity, name]),
    (/** @type {number} */ gravity) => strength.write(gravity),
  );
  ui.watch(() => planets.show(Object.values(PLANETS).find((gravity) => Math.abs(gravity - strength.number) < 1e-9)));
  const isOffered = () => editor.scene.settings.scale && !strength.locked;
  return el("div", {}, ui.when(isOffered, planets.element), field(ui, binding));
}
