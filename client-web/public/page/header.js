// The top left corner: the menu, the scene's title, and whether everything is saved.

import { ACTIONS, allows } from "../editor/actions.js";
import { fileOf } from "../editor/file-name.js";
import { settingBinding } from "../panels/bindings.js";
import { textInput } from "../panels/fields.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { popover } from "../ui/popover.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Editor } from "../editor/editor.js" */
/** @import { Controls } from "./controls.js" */

/**
 * @param {Controls} controls
 * @param {Action[]} sheets What opens the panels and the help.
 */
export function buildHeader(controls, sheets) {
  const { editor } = controls;
  const title = textInput(controls, settingBinding(editor, "title"));
  title.className = "title";
  controls.watch(() => {
    const placeholder = fileOf(editor)?.stem || "Untitled room";
    if (title.placeholder !== placeholder) title.placeholder = placeholder;
    const name = `${editor.scene.settings.title || placeholder} · Springroom`;
    if (document.title !== name) document.title = name;
  });
  byId("header").append(menu(controls, sheets), title, saveState(controls));
}

/**
 * @param {Controls} controls
 * @param {Action[]} sheets
 */
function menu(controls, sheets) {
  /** @type {(keyof typeof ACTIONS)[][]} */
  const names = [
    ["open", "insert", "download", "exportJson", "exportPng", "exportSvg"],
    ["openGallery", "openLibrary", "saveLibrary", "history", "startClass", "manage"],
    ["selectAll", "cut", "copy", "paste", "fitSelection"],
    ["setStart", "saveState", "restoreState", "reset"],
  ];
  const groups = [...names.map((group) => group.map((name) => ACTIONS[name])), sheets].map((actions) =>
    controls.when(
      () => actions.some((action) => allows(controls.editor, action)),
      el("div", {}, ...actions.map((action) => controls.button(action, "menu"))),
    ),
  );
  const home = el("div", {}, el("a", { class: "menu-button", href: "/" }, "Springroom home"));
  const openButton = button({ "aria-label": "Menu", title: "Menu" }, icon("menu"));
  const { element, sheet, show } = popover(openButton, "menu", home, ...groups);
  // Closed first, so that a dialog which the item opens hands the focus back to the menu's button.
  sheet.addEventListener("click", () => show(false), { capture: true });
  return element;
}

/**
 * @param {Editor} editor
 * @returns {[import("../ui/icons.js").IconName, string]}
 */
function describe({ connection, unsaved, edits, held, room }) {
  if (!connection.online) return ["alert", "Offline"];
  if (room.role === "view") return ["eye", "View only"];
  if (unsaved > 0 || held.previews.size > 0) return ["saving", "Saving…"];
  return edits.failed ? ["alert", "Not saved"] : ["saved", "Saved"];
}

/** @param {Controls} controls */
function saveState(controls) {
  const element = el("span", { id: "save-state" });
  const label = el("span", { class: "wide-only" });
  controls.watch(() => {
    const [name, text] = describe(controls.editor);
    if (element.title === text) return;
    Object.assign(element, { className: name, title: text }).replaceChildren(icon(name), label);
    setText(label, text);
  });
  return element;
}
