// The inspector panel: the selection's values, or those that the tool gives to new objects.

import { count } from "../common/text.js";
import { METRE } from "../common/units.js";
import { ACTIONS } from "../editor/actions.js";
import { TOOLS } from "../tools/registry.js";
import { byId, el, setText } from "../ui/dom.js";
import { localNumber, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { massFields, springFields } from "./object-fields.js";
import { collapseButton, collapsibleSection, group, NARROW } from "./sections.js";

/** @import { FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<FieldContext & Selecting & ToolState>} ui */
export function buildInspector(ui) {
  const { editor } = ui;
  const { tools } = editor;
  const making = () => Boolean(TOOLS[tools.name].makes);
  // Coming up in the middle of a drag, it could cover the very thing that is being dragged.
  let wanted = false;
  const panel = ui.when(() => {
    if (!tools.gesture) wanted = making() || editor.selection.size > 0;
    return wanted;
  }, byId("inspector"));

  const title = el("span");
  ui.watch(() => {
    const { selectedMasses: masses, selectedSprings: springs } = editor;
    const parts = [masses.length && count(masses.length, "mass"), springs.length && count(springs.length, "spring")];
    setText(
      title,
      parts.filter(Boolean).join(", ") || (making() ? `${TOOLS[tools.name].label} tool` : "Nothing selected"),
    );
  });

  const startsOpen = !matchMedia(NARROW).matches;
  const { toggleButton, body } = collapseButton(ui, title, () => startsOpen);
  const quick = el("span", { class: "row" }, ui.button(ACTIONS.duplicate), ui.button(ACTIONS.delete));
  body.append(...selectionGroups(ui), ...toolGroups(ui));
  panel.append(
    el(
      "div",
      { class: "heading" },
      el("h2", {}, toggleButton),
      ui.when(() => editor.selection.size, quick),
    ),
    body,
  );
}

/** @param {Ui<FieldContext & Selecting>} ui */
function selectionGroups(ui) {
  const { editor } = ui;
  const [masses, springs] = [() => editor.selectedMasses, () => editor.selectedSprings];
  /** @param {(keyof typeof ACTIONS)[]} names */
  const commands = (...names) =>
    el(
      "div",
      { class: "commands" },
      ...names.map((name) => ui.when(() => ui.applies(ACTIONS[name]), ui.button(ACTIONS[name], "text"))),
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
    ui.when(
      () => masses().length,
      group("Selected masses", ...massFields(ui, masses), commands("connect", "stop", "setCentre")),
    ),
    ui.when(
      () => springs().length,
      group("Selected springs", ...springFields(ui, springs), commands("setRestLength", "reverse")),
    ),
    ui.when(
      () => editor.canEdit && masses().length > 1,
      group("Arrange", el("div", { class: "row spread" }, ...arranging.map((name) => ui.button(ACTIONS[name])))),
    ),
  ];
}

/** @param {Ui<FieldContext & ToolState>} ui */
function toolGroups(ui) {
  const { editor } = ui;
  const { tools } = editor;
  /** @param {Parameters<typeof settingBinding>[1][]} names */
  const settings = (...names) => names.map((name) => field(ui, settingBinding(editor, name)));
  const spacing = field(ui, {
    property: localNumber("Spacing", "How far apart the masses are laid.", [15, 100], METRE),
    local: true,
    values: () => [tools.spacing],
    async write(value) {
      tools.spacing = Number(value);
    },
  });
  const fixed = ui.when(() => tools.name !== "nail", settings("new_fixed")[0]);
  return [
    ui.when(() => TOOLS[tools.name].spaced, group("Layout", spacing)),
    ui.when(
      () => TOOLS[tools.name].makes?.includes("masses"),
      group(
        "New masses",
        ...settings("new_mass", "new_elasticity"),
        fixed,
        collapsibleSection(
          ui,
          "Radius, drag and grip",
          ...settings("new_radius", "new_velocity_kept", "new_wall_grip"),
        ),
      ),
    ),
    ui.when(
      () => TOOLS[tools.name].makes?.includes("springs"),
      group("New springs", ...settings("new_stiffness", "new_damping", "new_breaks_at")),
    ),
  ];
}
