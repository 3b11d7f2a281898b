// The bottom of the page: undo, the tools and what to do with them, and zoom.

import { ACTIONS, allows } from "../editor/actions.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { foragersOf } from "../scene/parts.js";
import { SHAPES } from "../scene/shapes.js";
import { TOOLS } from "../tools/toolbox.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Entry, ToolName } from "../tools/toolbox.js" */
/** @import { Controls } from "./controls.js" */

/** @type {(Action & { name: ToolName })[]} */
export const TOOL_ACTIONS = /** @type {[ToolName, Entry][]} */ (Object.entries(TOOLS)).map(
  ([name, { label, icon, key, harmless, needs }]) => {
    return { name, label, icon, harmless, needs, keys: [key], run: (editor) => editor.tools.use(name) };
  },
);

/** @param {Controls} controls */
export function buildDock(controls) {
  buildUndo(controls);
  buildTools(controls);
  buildShapes(controls);
  buildModes(controls);
  buildAdding(controls);
  buildAbout(controls);
  buildZoom(controls);
  buildGuidance(controls);
}

/** @param {Controls} controls */
function buildUndo(controls) {
  const { editor } = controls;
  for (const name of /** @type {const} */ (["undo", "redo"])) {
    const element = byId("undoing").appendChild(controls.button(ACTIONS[name]));
    const { title } = element;
    controls.watch(() => {
      const edit = editor.room.undoable[name];
      element.title = edit ? title.replace(" ", ` ${edit} `) : title;
    });
  }
  byId("undoing")
    .appendChild(controls.button({ ...ACTIONS.history, label: "History" }))
    .classList.add("spare");
  controls.when(() => editor.canEdit, byId("undoing"));
}

/** @param {Controls} controls */
function buildTools(controls) {
  const { editor } = controls;
  const { scene, tools } = editor;
  const hasFeeding = () =>
    [tools.name, tools.starting].includes("feed") || scene.settings.food_mode || foragersOf(scene).length;
  for (const action of TOOL_ACTIONS) {
    const element = byId("tools").appendChild(controls.button(action));
    element.append(el("span", {}, action.label));
    element.dataset.tool = action.name;
    if (action.name === "feed") controls.when(() => allows(editor, action) && hasFeeding(), element);
    controls.watch(() => element.setAttribute("aria-pressed", String(editor.tools.name === action.name)));
  }
  controls.watch(() => {
    byId("canvas").dataset.tool = editor.tools.panKey ? "pan" : editor.tools.name;
  });
}

/** @param {Controls} controls */
function buildShapes(controls) {
  const { editor } = controls;
  const shapes = controls.when(() => editor.tools.name === "shape", byId("shapes"));
  for (const name of /** @type {(keyof typeof SHAPES)[]} */ (Object.keys(SHAPES))) {
    const choose = () => {
      editor.tools.shape = name;
      editor.refresh();
    };
    const element = shapes.appendChild(button({ onclick: choose }, icon(name), el("span", {}, SHAPES[name].label)));
    controls.watch(() => element.setAttribute("aria-pressed", String(editor.tools.shape === name)));
  }
}

/** @param {Controls} controls */
function buildModes(controls) {
  const { editor } = controls;
  const modes = controls.when(() => editor.tools.name === "construct", byId("modes"));
  for (const action of [CONSTRUCT_ACTIONS.build, CONSTRUCT_ACTIONS.simulate]) {
    const element = modes.appendChild(controls.button(action, "text"));
    const running = action === CONSTRUCT_ACTIONS.simulate;
    controls.watch(() => element.setAttribute("aria-pressed", String(editor.room.status.running === running)));
  }
}

/**
 * The scene's line on what to try, until it is dismissed.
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
  controls.watch(() => setText(words, description()));
  controls
    .when(() => description() && description() !== dismissed, byId("about"))
    .append(words, button({ "aria-label": "Hide the description", onclick: dismiss }, icon("close")));
}

/** @param {Controls} controls */
function buildAdding(controls) {
  const { editor } = controls;
  const { tools } = editor;
  const toggle = () => {
    tools.adding = !tools.adding;
    editor.refresh();
  };
  const element = button({ onclick: toggle }, icon("plus"), "Select more");
  controls.watch(() => {
    tools.adding &&= editor.selection.size > 0;
    element.setAttribute("aria-pressed", String(tools.adding));
  });
  controls.when(() => tools.name === "select" && editor.selection.size > 0, byId("adding")).append(element);
}

/** @param {Controls} controls */
function buildZoom(controls) {
  const { camera } = controls.editor;
  const level = el("span", { class: "zoom-level" });
  controls.watch(() => setText(level, camera.scale < 0.01 ? "<1%" : `${Math.round(camera.scale * 100)}%`));
  byId("zoom").append(
    el("span", { class: "zoom-steps" }, controls.button(ACTIONS.zoomOut), level, controls.button(ACTIONS.zoomIn)),
    controls.button(ACTIONS.fit),
  );
}

/** @param {Controls} controls */
function buildGuidance(controls) {
  const { editor } = controls;
  const { tools, scene, builder } = editor;
  const isEmpty = () => scene.masses.size === 0 && builder.unconfirmed.size === 0;
  const welcome = controls.when(() => isEmpty() && tools.name === "select", byId("welcome"));
  const hint = controls.when(() => welcome.hidden, byId("hint"));
  controls.watch(() => setText(hint, tools.hint));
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
