// The inspector panel: the selection's values, or those that the tool gives to new objects.

import { count } from "../common/text.js";
import { METRE } from "../common/units.js";
import { ACTIONS } from "../editor/actions.js";
import { KINDS, SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { perRevision, samplesOf } from "../scene/derived.js";
import { KIND_NAMES, propertiesOf } from "../scene/kinds.js";
import { isLocked, restrictedAmong } from "../scene/locks.js";
import { givenName } from "../scene/names.js";
import { isSolid } from "../scene/solids.js";
import { TOOLS } from "../tools/registry.js";
import { byId, el, setText } from "../ui/dom.js";
import { localNumber, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { objectFields } from "./object-fields.js";
import { collapseButton, collapsibleSection, group, NARROW } from "./sections.js";

/** @import { FieldContext, Selecting, ToolContext, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { ObjectKind, SettingsPatch } from "../protocol/types.js" */
/** @import { Spring } from "../scene/scene.js" */
/** @import { Drawer } from "./drawer.js" */

/** Notes get their fields once the scene has one. The drawer has those of controls and readouts. */
const BUILT_KINDS = KIND_NAMES.filter((kind) => !["note", "control", "readout"].includes(kind));

/** @type {{ [K in ObjectKind]?: (keyof typeof ACTIONS)[] }} The buttons under each kind's fields. */
const KIND_ACTIONS = {
  mass: ["connect", "stop", "setCentre"],
  spring: ["setRestLength", "reverse"],
  hinge: ["reverseMotor"],
};

/** @type {{ [A in keyof typeof ACTIONS]?: { [K in ObjectKind | "scene"]?: string[] } }} What each button changes. */
const CHANGES = {
  stop: { mass: ["vx", "vy"] },
  setCentre: { scene: ["centre"] },
  setRestLength: { spring: ["rest_length"] },
  reverse: { spring: ["one_way"] },
  reverseMotor: { hinge: ["motor_speed"] },
  relax: { hinge: ["rest_angle"], skin: ["rest_area"] },
};

/**
 * Whether a lock keeps this member from changing any of these properties of the selection.
 * @param {FieldContext & Selecting} editor
 * @param {(typeof CHANGES)["stop"]} changes
 */
function isBarred(editor, changes = {}) {
  const { settings } = editor.scene;
  const ofObjects = (/** @type {ObjectKind} */ kind) =>
    editor.selected[kind].length > 0 &&
    changes[kind]?.some((name) =>
      isLocked(settings, propertiesOf(kind)[name], restrictedAmong(editor.scene, editor.selected[kind])),
    );
  const ofScene = changes.scene?.some((name) => isLocked(settings, propertiesOf()[name]));
  return !editor.may("host") && (ofScene || KIND_NAMES.some(ofObjects));
}

/** Links go by what they are, if they are all the same. */
const nounForLinks = perRevision((scene, /** @type {Spring[]} */ links) => {
  const nouns = new Set(
    samplesOf(scene, links).map(({ parts }) => (parts.style === "ground" ? "ground link" : parts.kind)),
  );
  const [noun] = nouns;
  return nouns.size === 1 && noun !== "seek" ? noun : "link";
});

/**
 * What the selected objects of a kind are called.
 * @param {FieldContext & Selecting} editor
 * @param {ObjectKind} kind
 */
function nounFor({ scene, selectedSprings }, kind) {
  return kind === "spring" ? nounForLinks(scene, selectedSprings) : kind;
}

/**
 * @param {Ui<ToolContext>} ui
 * @param {Drawer} drawer
 */
export function buildInspector(ui, drawer) {
  const { editor } = ui;
  const { tools } = editor;
  const making = () => Boolean(TOOLS[tools.name].makes);
  // Coming up in the middle of a drag, it could cover the very thing that is being dragged.
  let wanted = false;
  const panel = ui.when(() => {
    if (!tools.gesture) wanted = making() || editor.selection.size > 0;
    return wanted && !editor.isPlaying;
  }, byId("inspector"));

  const title = el("span");
  ui.watch(() => {
    const parts = KIND_NAMES.map(
      (kind) => editor.selected[kind].length && count(editor.selected[kind].length, nounFor(editor, kind)),
    );
    const [only] = editor.selection.size === 1 ? editor.selection.objects : [];
    setText(
      title,
      (only && givenName(only)) ||
        parts.filter(Boolean).join(", ") ||
        (making() ? `${TOOLS[tools.name].label} tool` : "Nothing selected"),
    );
  });

  const startsOpen = !matchMedia(NARROW).matches;
  const { toggleButton, body } = collapseButton(ui, title, () => startsOpen);
  const quick = el("span", { class: "row" }, ui.button(ACTIONS.duplicate), ui.button(ACTIONS.delete));
  body.append(...selectionGroups(ui, drawer), ...toolGroups(ui));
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

/**
 * @param {Ui<ToolContext>} ui
 * @param {Drawer} drawer
 */
function selectionGroups(ui, drawer) {
  const { editor } = ui;
  /** @param {(keyof typeof ACTIONS)[]} names */
  const commands = (names = []) =>
    el(
      "div",
      { class: "commands" },
      ...names.map((name) =>
        ui.when(() => ui.applies(ACTIONS[name]) && !isBarred(editor, CHANGES[name]), ui.button(ACTIONS[name], "text")),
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

  const notes = el("div");
  ui.late(
    () => editor.scene.objects.note.size,
    () => import("./note-fields.js"),
    ({ buildNotes }) => buildNotes(ui, notes),
  );
  /** @param {ObjectKind} kind */
  const adding = (kind) => {
    /** @type {(label: string, ask: "addControl" | "pinReadout") => HTMLElement} */
    const adds = (label, ask) =>
      ui.button(
        { label, run: () => editor.load(import("./add-control.js"), (it) => it[ask](ui, drawer, kind)) },
        "text",
      );
    return el("div", { class: "commands" }, adds("Add a control", "addControl"), adds("Pin a readout", "pinReadout"));
  };

  return [
    // While links are being drawn, the bar over the tools has these.
    ui.when(
      () => editor.selection.size > 0 && !editor.tools.isLinking,
      commands(["fill", "inflate", "addHinge", "selectHinge", "selectSkin"]),
    ),
    ...BUILT_KINDS.map((kind) => {
      const fields = objectFields(ui, kind, () => editor.selected[kind], adding(kind));
      const element = group(`Selected ${KINDS[kind].list}`, ...fields, commands(KIND_ACTIONS[kind]));
      if (kind === "spring") ui.text(element.children[0], () => `Selected ${nounFor(editor, kind)}s`);
      return ui.when(() => editor.selected[kind].length, element);
    }),
    notes,
    commands(["relax"]),
    ui.when(
      () => editor.canEdit && editor.selectedMasses.length > 1 && !isBarred(editor, { mass: ["x", "y"] }),
      group("Arrange", el("div", { class: "row spread" }, ...arranging.map((name) => ui.button(ACTIONS[name])))),
    ),
  ];
}

/** @param {Ui<FieldContext & ToolState>} ui */
function toolGroups(ui) {
  const { editor } = ui;
  const { tools } = editor;
  /** @param {(keyof SettingsPatch)[]} names */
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
  const rare = collapsibleSection(
    ui,
    "Radius, drag and grip",
    ...settings("new_radius", "new_velocity_kept"),
    ui.when(() => !isSolid(editor.scene.settings), settings("new_wall_grip")[0]),
  );
  const names = /** @type {(keyof SettingsPatch)[]} */ (Object.keys(SETTINGS_PROPERTIES));
  /** @param {ObjectKind} kind */
  const templateFields = (kind) =>
    kind === "mass"
      ? [...settings("new_mass", "new_elasticity"), fixed, rare]
      : settings(...names.filter((name) => SETTINGS_PROPERTIES[name].template_for?.kind === kind));
  return [
    ui.when(() => TOOLS[tools.name].spaced, group("Layout", spacing)),
    ...KIND_NAMES.map((kind) =>
      ui.when(() => TOOLS[tools.name].makes?.includes(kind), group(`New ${KINDS[kind].list}`, ...templateFields(kind))),
    ),
  ];
}
