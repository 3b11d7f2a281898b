// The top left corner: the menu, the scene's title, and whether everything is saved.

import { ACTIONS, TOOL_ACTIONS } from "../editor/actions.js";
import { fileOf } from "../editor/file-name.js";
import { settingBinding } from "../panels/bindings.js";
import { textInput } from "../panels/fields.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { popover } from "../ui/popover.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { FieldContext, Network, RoomState, ToolState, Ui } from "../editor/interfaces.js" */

/**
 * @param {Ui<FieldContext & Network & ToolState>} ui
 * @param {Action[]} sheets What opens the panels and the help.
 */
export function buildHeader(ui, sheets) {
  const { editor } = ui;
  const title = textInput(ui, settingBinding(editor, "title"));
  title.className = "title";
  ui.watch(() => {
    const placeholder = fileOf(editor)?.stem || "Untitled room";
    if (title.placeholder !== placeholder) title.placeholder = placeholder;
    const name = `${editor.scene.settings.title || placeholder} · Springroom`;
    if (document.title !== name) document.title = name;
  });
  byId("header").append(menu(ui, sheets), title, saveState(ui));
}

/**
 * @param {Ui} ui
 * @param {Action[]} sheets
 */
function menu(ui, sheets) {
  /** @type {(keyof typeof ACTIONS)[][]} */
  const names = [
    ["open", "insert", "download", "exportJson", "exportPng", "exportSvg", "clip"],
    ["openGallery", "openLibrary", "saveLibrary", "history", "startClass", "manage"],
    ["selectAll", "cut", "copy", "paste", "fitSelection", "follow"],
    ["setUpRace", "setStart", "saveState", "restoreState", "reset"],
  ];
  const [files, places, edits, states] = names.map((group) => group.map((name) => ACTIONS[name]));
  const addNote = TOOL_ACTIONS.filter(({ name }) => name === "note");
  const groups = [[...addNote, ...files], places, edits, states, sheets].map((actions) =>
    ui.when(
      () => actions.some((action) => ui.allows(action)),
      el("div", {}, ...actions.map((action) => ui.button(action, "menu"))),
    ),
  );
  const sharing = TOOL_ACTIONS.filter(({ name }) => name === "ground" || name === "construct");
  const tools = sharing.map((action) => ui.button({ ...action, label: `${action.label} tool` }, "menu"));
  groups.unshift(
    ui.when(() => sharing.some((action) => ui.allows(action)), el("div", { class: "spare-tools" }, ...tools)),
  );
  const home = el("div", {}, el("a", { class: "menu-button", href: "/" }, "Springroom home"));
  const openButton = button({ "aria-label": "Menu", title: "Menu" }, icon("menu"));
  const { element, sheet, show } = popover(openButton, "menu", home, ...groups);
  // Closed first, so that a dialog which the item opens hands the focus back to the menu's button.
  sheet.addEventListener("click", () => show(false), { capture: true });
  return element;
}

/**
 * @param {RoomState & Network & ToolState} editor
 * @returns {[import("../ui/icons.js").IconName, string]}
 */
function describe({ connection, unsaved, edits, held, room }) {
  if (!connection.online) return ["alert", "Offline"];
  if (room.role === "view") return ["eye", "View only"];
  if (unsaved > 0 || held.previews.size > 0) return ["saving", "Saving…"];
  return edits.failed || edits.heldBack.length > 0 ? ["alert", "Not saved"] : ["saved", "Saved"];
}

/** @param {Ui<RoomState & Network & ToolState>} ui */
function saveState(ui) {
  const element = el("span", { id: "save-state" });
  const label = el("span", { class: "wide-only" });
  ui.watch(() => {
    const [name, text] = describe(ui.editor);
    if (element.title === text) return;
    Object.assign(element, { className: name, title: text }).replaceChildren(icon(name), label);
    setText(label, text);
  });
  return element;
}
