// The parameters that decide how the graphed object moves, such as its mass. They are under its graph, label its runs,
// and go with its results, so that an experiment needs no other panel.

import { unitOfProperty } from "../common/units.js";
import { objectBinding } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { HELP } from "../protocol/help.js";
import { givenName } from "../scene/names.js";
import { el } from "../ui/dom.js";
import { APPARATUS } from "./scene-changes.js";

/** @import { FieldContext, RoomState, Selecting, Ui } from "../editor/interfaces.js" */
/** @import { Result } from "../common/measurement.js" */
/** @import { Binding } from "../panels/bindings.js" */
/** @import { ColumnQuantity } from "../protocol/types.js" */
/** @import { Mass, SceneObject, Spring } from "../scene/scene.js" */

/**
 * @param {Ui<FieldContext>} ui
 * @param {() => SceneObject | undefined} target
 */
export function buildParameters(ui, target) {
  const { editor } = ui;
  const { scene } = editor;
  /** @type {{ masses: Mass[], springs: Spring[], drivers: Mass[] }} */
  let related = { masses: [], springs: [], drivers: [] };
  /** @type {SceneObject | undefined | null} Null after an edit. */
  let cachedFor = null;
  editor.room.applied.on(({ type }) => {
    if (type === "changed" || type === "snapshot" || type === "welcome") cachedFor = null;
  });

  /** A mass with its only spring, or a spring with its only free mass, and whichever end swings on a sine. */
  function findRelated() {
    const object = target();
    if (cachedFor === object) return related;
    cachedFor = object;
    const attached =
      object?.objectKind === "mass" ? scene.packed.springsOn(object) : object?.objectKind === "spring" ? [object] : [];
    const springs = attached.length === 1 ? attached : [];
    const ends = springs.flatMap(({ from, to }) => [from, to]);
    const drivers = ends.filter(({ parts }) => parts.driver === "sine").slice(0, 1);
    const free = ends.filter((mass) => !mass.fixed && mass.parts.driver !== "sine");
    related = { masses: object?.objectKind === "mass" ? [object] : free.length === 1 ? free : [], springs, drivers };
    return related;
  }

  const [masses, springs, drivers] = [
    () => findRelated().masses,
    () => findRelated().springs,
    () => findRelated().drivers,
  ];
  const isUpright = () => masses()[0]?.parts.rail !== "horizontal";
  /** @type {[ColumnQuantity, string, Binding][]} */
  const rows = [
    ["mass", "Mass", objectBinding(editor, "mass", "mass", masses)],
    ["stiffness", "Stiffness", objectBinding(editor, "spring", "stiffness", springs)],
    ["damping", "Damping", objectBinding(editor, "spring", "damping", springs)],
    ["drive_frequency", "Drive frequency", objectBinding(editor, "mass", "sine_frequency", drivers)],
    [
      "drive_amplitude",
      "Drive amplitude",
      objectBinding(editor, "mass", "sine_x", () => (isUpright() ? [] : drivers())),
    ],
    ["drive_height", "Drive height", objectBinding(editor, "mass", "sine_y", () => (isUpright() ? drivers() : []))],
  ];
  const parameters = rows.map(([quantity, label, binding]) => ({
    ...binding,
    quantity,
    property: { ...binding.property, label, help: HELP.get(binding.property) ?? "" },
  }));

  /** @returns {Result[]} Those that this member is shown. */
  function values() {
    return parameters.flatMap(({ quantity, property, values, hidden }) => {
      const [[value], { symbol, factor }] = [values(), unitOfProperty(scene.settings, property)];
      const told = typeof value === "number" && (editor.room.showsHidden || !hidden?.());
      return told ? [{ quantity, name: property.label, unit: symbol, value: value / factor }] : [];
    });
  }

  return {
    values,
    // The scene's own controls say better which values matter.
    fields: () =>
      ui.when(
        () => scene.objects.control.size === 0 && !editor.isPlaying,
        el(
          "div",
          { class: "parameters", role: "group", "aria-label": "The experiment" },
          ...parameters.map((parameter) => ui.when(() => parameter.values().length, field(ui, parameter))),
        ),
      ),
  };
}

/**
 * The selected part of the apparatus, or else the first mass that can move, and a named one if there is any.
 * @param {RoomState & Selecting} editor
 * @returns {SceneObject | undefined}
 */
export function likelyTarget({ selection, scene }) {
  const selected = selection.size === 1 ? scene.get([...selection][0]) : undefined;
  if (selected && APPARATUS.includes(selected.objectKind)) return selected;
  for (const mass of scene.having("mass", givenName)) if (!mass.fixed) return mass;
  for (const mass of scene.masses.values()) if (!mass.fixed) return mass;
  return undefined;
}
