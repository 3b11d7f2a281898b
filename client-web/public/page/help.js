// The help sheet. Its shortcuts come from the same tables that the keyboard reads.

import { TOOL_ACTIONS } from "../editor/actions.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { formatShortcut } from "../input/shortcuts.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { RoomState, Ui } from "../editor/interfaces.js" */

const LOOKING = [
  ["Pan", "Two fingers", "Space+drag"],
  ["Zoom", "Pinch", "Ctrl+wheel"],
  ["Add to the selection", "Shift+click"],
  ["Cancel", "Esc"],
];

const CROSSHAIR = [
  ["Move the crosshair, or the selection", "Arrows"],
  ["Move it by one unit", "Shift+arrows"],
  ["Jump to the previous or next mass", "[", "]"],
  ["Click; hold it to drag", "Enter"],
];

const CONSTRUCTING = [
  ["Add a mass", "Click nothing"],
  ["Add a spring", "Click two masses"],
];

const PLAYING = [
  ["Leave food, in food mode", "Click nothing"],
  ["Lead or kick masses", "Pointer", "Finger"],
];

const DRIVING = [
  ["Take a machine, and drive it", "Arrows", "WASD"],
  ["Its action", "Space"],
  ["Let it go", "Esc"],
];

const THREE_BUTTONS = [
  ["Select: move the selection", "Middle drag"],
  ["Select: throw it", "Right drag"],
  ["Select: stop it", "Right click"],
  ["Spring: tug a mass", "Middle drag"],
  ["Spring: join without pulling", "Right drag"],
];

/**
 * @param {string} title
 * @param {string[][]} rows What it does, then the ways to do it.
 */
function section(title, rows) {
  const items = rows.map(([label, ...keys]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, ...keys.map((key) => el("kbd", {}, formatShortcut(key))))),
  );
  return el("section", {}, el("h3", {}, title), el("dl", {}, ...items));
}

/**
 * @param {Ui<RoomState>} ui
 * @param {Action[]} commands
 */
export function openHelp(ui, commands) {
  const { editor } = ui;
  /** @param {Action[]} actions */
  const rowsOf = (actions) =>
    actions.flatMap((action) => (action.keys && ui.allows(action) ? [[action.label, action.keys[0]]] : []));
  const sections = el(
    "div",
    { class: "help" },
    section("Tools", rowsOf(TOOL_ACTIONS)),
    editor.canEdit && section("The Construct tool", [...CONSTRUCTING, ...rowsOf(Object.values(CONSTRUCT_ACTIONS))]),
    editor.canEdit && section("While the room runs", PLAYING),
    editor.may("play") && section("Driving", DRIVING),
    section("Getting around", LOOKING),
    section("Without a mouse", CROSSHAIR),
    editor.canEdit && section("With three buttons", THREE_BUTTONS),
    section("Commands", rowsOf(commands)),
  );
  openDialog("Help and shortcuts", sections).classList.add("wide");
}
