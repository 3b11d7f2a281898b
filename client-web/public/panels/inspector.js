// The inspector panel: the selection's values, or those that the tool gives to new objects.

import { count } from "../common/text.js";
import { METRE } from "../common/units.js";
import { ACTIONS, applies } from "../editor/actions.js";
import { TOOLS } from "../tools/registry.js";
import { byId, el, setText } from "../ui/dom.js";
import { localNumber, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { massFields, springFields } from "./object-fields.js";
import { collapseButton, collapsibleSection, group, NARROW } from "./sections.js";

/** @import { Controls } from "../page/controls.js" */

/** @param {Controls} controls */
export function buildInspector(controls) {
  const { editor } = controls;
  const { tools } = editor;
  const making = () => Boolean(TOOLS[tools.name].makes);
  // Coming up in the middle of a drag, it could cover the very thing that is being dragged.
  let wanted = false;
  const panel = controls.when(() => {
    if (!tools.gesture) wanted = making() || editor.selection.size > 0;
    return wanted;
  }, byId("inspector"));

  const title = el("span");
  controls.watch(() => {
    const { selectedMasses: masses, selectedSprings: springs } = editor;
    const parts = [masses.length && count(masses.length, "mass"), springs.length && count(springs.length, "spring")];
    setText(
      title,
      parts.filter(Boolean).join(", ") || (making() ? `${TOOLS[tools.name].label} tool` : "Nothing selected"),
    );
  });

  const startsOpen = !matchMedia(NARROW).matches;
  const { toggleButton, body } = collapseButton(controls, title, () => startsOpen);
  const quick = el("span", { class: "row" }, controls.button(ACTIONS.duplicate), controls.button(ACTIONS.delete));
  body.append(...selectionGroups(controls), ...toolGroups(controls));
  panel.append(
    el(
      "div",
      { class: "heading" },
      el("h2", {}, toggleButton),
      controls.when(() => editor.selection.size, quick),
    ),
    body,
  );
}

/** @param {Controls} controls */
function selectionGroups(controls) {
  const { editor } = controls;
  const [masses, springs] = [() => editor.selectedMasses, () => editor.selectedSprings];
  /** @param {(keyof typeof ACTIONS)[]} names */
  const commands = (...names) =>
    el(
      "div",
      { class: "commands" },
      ...names.map((name) =>
        controls.when(() => applies(editor, ACTIONS[name]), controls.button(ACTIONS[name], "text")),
      ),
    );
  const arranging = /** @type {const} */ ([
    "rotateLeft",
    "rotateRight",
    "mirrorAcross",
    "mirrorDown",
    "shrink",
    "grow",
  ]);

  return [
    controls.when(
      () => masses().length,
      group("Selected masses", ...massFields(controls, masses), commands("connect", "stop", "setCentre")),
    ),
    controls.when(
      () => springs().length,
      group("Selected springs", ...springFields(controls, springs), commands("setRestLength", "reverse")),
    ),
    controls.when(
      () => editor.canEdit && masses().length > 1,
      group("Arrange", el("div", { class: "row spread" }, ...arranging.map((name) => controls.button(ACTIONS[name])))),
    ),
  ];
}

/** @param {Controls} controls */
function toolGroups(controls) {
  const { editor } = controls;
  const { tools } = editor;
  /** @param {Parameters<typeof settingBinding>[1][]} names */
  const settings = (...names) => names.map((name) => field(controls, settingBinding(editor, name)));
  const spacing = field(controls, {
    property: localNumber("Spacing", "How far apart the masses are laid.", [15, 100], METRE),
    local: true,
    values: () => [tools.spacing],
    async write(value) {
      tools.spacing = Number(value);
    },
  });
  const fixed = controls.when(() => tools.name !== "nail", settings("new_fixed")[0]);
  return [
    controls.when(() => TOOLS[tools.name].spaced, group("Layout", spacing)),
    controls.when(
      () => TOOLS[tools.name].makes?.includes("masses"),
      group(
        "New masses",
        ...settings("new_mass", "new_elasticity"),
        fixed,
        collapsibleSection(
          controls,
          "Radius, drag and grip",
          ...settings("new_radius", "new_velocity_kept", "new_wall_grip"),
        ),
      ),
    ),
    controls.when(
      () => TOOLS[tools.name].makes?.includes("springs"),
      group("New springs", ...settings("new_stiffness", "new_damping", "new_breaks_at")),
    ),
  ];
}
