// The scene's settings, in groups.

import { ACTIONS } from "../editor/actions.js";
import { resizeWorld } from "../editor/resize-world.js";
import { SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { button, el } from "../ui/dom.js";
import { settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { lockedPropertiesField } from "./locked-properties.js";
import { group } from "./sections.js";

/** @import { Controls } from "../page/controls.js" */
/** @typedef {keyof import("../protocol/types.js").SettingsPatch} Name */

/** @type {Record<string, (Name | Name[])[]>} A list is a switch, followed by what shows while it is on. */
const GROUPS = {
  Forces: [
    ["gravity", "gravity_strength", "gravity_direction"],
    "viscosity",
    "collisions",
    ["centring", "centring_strength", "centring_damping"],
    ["attraction", "attraction_strength", "attraction_exponent"],
    "centre",
  ],
  Walls: [
    "wall_top",
    "wall_left",
    "wall_right",
    "wall_bottom",
    "solid_walls",
    "stickiness",
    ["repulsion", "repulsion_strength", "repulsion_exponent"],
  ],
  Size: ["width", "height", "scale"],
  Building: [["grid_snap", "grid_size"], "show_springs"],
  Time: ["speed", "solver", "auto_step", "time_step", ["adaptive", "precision"]],
  Muscles: ["wave_amplitude", "wave_speed", "wave_reverses", "wave_backwards", "wave_phase"],
  "Food and chance": [["food_mode", "food_every", "food_most"], "seed"],
  Looks: ["backdrop", "colouring"],
  Lesson: ["lock_settings", "locked_properties", "hide_gravity", "hide_viscosity", "budget", "table_columns"],
  About: ["description", "group", "tool", "instrument"],
};

/** @type {Partial<Record<Name, (controls: Controls) => HTMLElement>>} */
const SPECIAL = {
  centre: centreField,
  width: (controls) => sizeField(controls, "width"),
  height: (controls) => sizeField(controls, "height"),
  locked_properties: lockedPropertiesField,
};

/** @param {Controls} controls */
export function worldPanel(controls) {
  const { editor } = controls;
  /** @param {Name} name */
  const setting = (name) => SPECIAL[name]?.(controls) ?? field(controls, settingBinding(editor, name));
  /** @param {Name[]} names */
  const switched = ([flag, ...rest]) => {
    const details = el("div", { class: "indented", role: "group", "aria-label": SETTINGS_PROPERTIES[flag].label });
    controls.when(() => editor.scene.settings[flag], details).append(...rest.map(setting));
    const element = el("div", {}, setting(flag), details);
    if (flag !== "adaptive") return element;
    const isRk4 = () => editor.scene.settings.solver === "rk4";
    const why = el(
      "p",
      { class: "note" },
      "An adaptive step and its precision need the Runge–Kutta solver, which alone estimates its error.",
    );
    return el(
      "div",
      {},
      controls.when(isRk4, element),
      controls.when(() => !isRk4(), why),
    );
  };
  return Object.entries(GROUPS).map(([title, entries]) => {
    const fields = group(title, ...entries.map((entry) => (Array.isArray(entry) ? switched(entry) : setting(entry))));
    return title === "Lesson" ? controls.when(() => editor.may("host"), fields) : fields;
  });
}

/**
 * @param {Controls} controls
 * @param {"width" | "height"} side
 */
function sizeField(controls, side) {
  const { editor } = controls;
  return field(controls, {
    ...settingBinding(editor, side),
    write: (value, gesture) => resizeWorld(editor, side, Number(value), gesture),
  });
}

/** @param {Controls} controls */
function centreField(controls) {
  const { editor } = controls;
  const centre = () => editor.scene.settings.centre;
  const { label, help } = SETTINGS_PROPERTIES.centre;
  const shown = el("span");
  controls.text(shown, () => `${label}: ${centre() === null ? "the middle" : `mass ${centre()}`}`);
  const clear = button(
    { class: "text-button", onclick: () => editor.run({ type: "change_settings", centre: null }) },
    "Use the middle",
  );
  const oneMass = () => editor.selectedMasses.length === 1 && editor.selectedMasses[0].id !== centre();
  return el(
    "div",
    { class: "field", title: help },
    shown,
    controls.when(() => editor.canEdit && oneMass(), controls.button(ACTIONS.setCentre, "text")),
    controls.when(() => editor.canEdit && !oneMass() && centre() !== null, clear),
  );
}
