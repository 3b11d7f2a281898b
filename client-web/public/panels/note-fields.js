// What a scene with notes adds to the page: their fields in the inspector, and their words for screen readers.

import "../protocol/annotation-tables.js";
import { inOrder } from "../scene/scene.js";
import { notesOf } from "../tools/note-layer.js";
import { byId, el, keyedList, loadStyle, setText } from "../ui/dom.js";
import { objectBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection, group } from "./sections.js";

/** @import { ToolContext, Ui } from "../editor/interfaces.js" */
/** @import { Note } from "../scene/scene.js" */

/** The table of objects has the rest. */
const MOST_READ_OUT = 30;

/**
 * @param {Ui<ToolContext>} ui
 * @param {HTMLElement} place In the inspector.
 */
export function buildNotes(ui, place) {
  const { editor } = ui;
  loadStyle("authoring");
  notesOf(editor);
  /** @param {import("./bindings.js").PropertyName<"note">} name */
  const fieldFor = (name) =>
    field(
      ui,
      objectBinding(editor, "note", name, () => editor.selected.note),
    );
  const fields = group(
    "Selected notes",
    ui.when(() => editor.selected.note.length === 1, el("div", { class: "stack" }, fieldFor("text"), fieldFor("name"))),
    fieldFor("colour"),
    ui.when(() => editor.may("host"), fieldFor("locked")),
    collapsibleSection(ui, "Position", fieldFor("x"), fieldFor("y")),
  );
  place.append(ui.when(() => editor.selected.note.length, fields));

  const list = el("ul", { class: "visually-hidden", "aria-label": "Notes in the scene" });
  const show = keyedList(list, (/** @type {Note} */ _) => {
    const element = el("li");
    return { element, update: ({ name, text }) => setText(element, name ? `${name}: ${text}` : text) };
  });
  ui.watch(() => show(inOrder(editor.scene.objects.note.values()).slice(0, MOST_READ_OUT)));
  byId("announcer").after(ui.when(() => editor.scene.objects.note.size, list));
}
