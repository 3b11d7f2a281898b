// What a host sets to make a lesson, and what the others are told of it.

import { MASS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { lockedProperties } from "../scene/locks.js";
import { el } from "../ui/dom.js";
import { localFlag, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection } from "./sections.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */

const { mass, fixed, elasticity, velocity_kept, rail, driver } = MASS_PROPERTIES;
const { kind, stiffness, damping, rest_length, breaks_at, muscle } = SPRING_PROPERTIES;
/** The properties that lessons mostly lock. Any other can be typed. */
const USUAL = [
  mass,
  fixed,
  elasticity,
  velocity_kept,
  rail,
  driver,
  kind,
  stiffness,
  damping,
  rest_length,
  breaks_at,
  muscle,
];

/**
 * The names of the locked properties, as text and as switches.
 * @param {Ui<FieldContext>} ui
 */
export function lockedPropertiesField(ui) {
  const { editor } = ui;
  const names = settingBinding(editor, "locked_properties");
  const switches = USUAL.map(({ name, label }) =>
    field(ui, {
      property: { ...localFlag(`Lock ${label.toLowerCase()}`, "Only a host can change it."), name },
      locked: names.locked,
      values: () => [lockedProperties(editor.scene.settings).includes(name)],
      write(on) {
        const others = lockedProperties(editor.scene.settings).filter((other) => other !== name);
        return names.write([...others, ...(on ? [name] : [])].join(" "));
      },
    }),
  );
  return el("div", {}, field(ui, names), collapsibleSection(ui, "Pick properties to lock", ...switches));
}
