// Hints on what to do next: the scene's description, the tool's hint, and the card in an empty room.

import { ACTIONS } from "../editor/actions.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Controls } from "./controls.js" */

/** @param {Controls} controls */
export function buildHints(controls) {
  buildAbout(controls);
  buildAdvice(controls);
}

/**
 * The scene's description, shown until it is dismissed.
 * @param {Controls} controls
 */
function buildAbout(controls) {
  const { editor } = controls;
  const description = () => editor.scene.settings.description;
  let dismissed = "";
  const dismiss = () => {
    dismissed = description();
    editor.refresh();
  };
  const words = el("p");
  controls.text(words, description);
  controls
    .when(() => description() && description() !== dismissed, byId("about"))
    .append(words, button({ "aria-label": "Hide the description", onclick: dismiss }, icon("close")));
}

/** @param {Controls} controls */
function buildAdvice(controls) {
  const { editor } = controls;
  const { tools, scene, builder } = editor;
  const isEmpty = () => scene.masses.size === 0 && builder.unconfirmed.size === 0;
  const welcome = controls.when(() => isEmpty() && tools.name === "select", byId("welcome"));
  const hint = controls.when(() => welcome.hidden, byId("hint"));
  controls.text(hint, () => tools.hint);
  const [title, advice] = [el("h2"), el("p")];
  controls.watch(() => {
    setText(title, editor.canEdit ? "Build something springy" : "Nothing here yet");
    setText(
      advice,
      editor.canEdit
        ? "Place a few masses, join them with springs, and press Play. Make two springs into muscles, and it walks."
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
    start("file", "Open an .xsp file", () => ACTIONS.open.run(editor)),
  );
  welcome.append(
    title,
    advice,
    controls.when(() => editor.canEdit, starts),
  );
}
