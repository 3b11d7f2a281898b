// Hints on what to do next: the scene's description, the tool's hint, and the card in an empty room.

import { ACTIONS } from "../editor/actions.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { RoomState, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<RoomState & Selecting & ToolState>} ui */
export function buildHints(ui) {
  buildAbout(ui);
  buildAdvice(ui);
}

/**
 * The scene's description, shown until it is dismissed. It gives way to the tool's hint while someone is at work.
 * @param {Ui<RoomState & Selecting & ToolState>} ui
 */
function buildAbout(ui) {
  const { editor } = ui;
  const description = () => editor.scene.settings.description;
  let dismissed = "";
  const dismiss = () => {
    dismissed = description();
    editor.refresh();
  };
  ui.watch(() => {
    const isFirstTool = ["select", editor.scene.settings.tool].includes(editor.tools.name);
    byId("hints").classList.toggle("working", !isFirstTool || editor.selection.size > 0 || editor.tools.adding);
  });
  const words = el("p");
  ui.text(words, description);
  ui.when(() => description() && description() !== dismissed, byId("about")).append(
    words,
    button({ "aria-label": "Hide the description", onclick: dismiss }, icon("close")),
  );
}

/** @param {Ui<RoomState & ToolState>} ui */
function buildAdvice(ui) {
  const { editor } = ui;
  const { tools, scene, builder } = editor;
  const isEmpty = () => scene.masses.size + scene.objects.note.size === 0 && builder.unconfirmed.size === 0;
  const welcome = ui.when(() => isEmpty() && tools.name === "select", byId("welcome"));
  const hint = ui.when(() => welcome.hidden, byId("hint"));
  ui.text(hint, () => tools.hint);
  const [title, advice] = [el("h2"), el("p")];
  ui.watch(() => {
    setText(title, editor.canEdit ? "Build something springy" : "Nothing here yet");
    setText(
      advice,
      editor.canEdit
        ? "Place a few masses, join them, and press Play. Or draw some ground, and give a box two motors."
        : "What the others build will appear as they make it.",
    );
  });
  /** @type {(name: import("../ui/icons.js").IconName, label: string, onclick: () => void) => HTMLElement} */
  const start = (name, label, onclick) => button({ class: "text-button", onclick }, icon(name), label);
  const starts = el(
    "div",
    {},
    start("mass", "Place a mass", () => tools.use("mass")),
    start("wheel", "Start from a shape", () => tools.use("shape")),
    start("file", "Open an .xsp file", () => ui.perform(ACTIONS.open)),
  );
  welcome.append(
    title,
    advice,
    ui.when(() => editor.canEdit, starts),
  );
}
