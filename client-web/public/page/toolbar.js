// The bottom of the page: undo, the tools and their choices, and zoom.

import { ACTIONS, allows, TOOL_ACTIONS } from "../editor/actions.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { SHAPES } from "../scene/shapes.js";
import { TOOLS } from "../tools/registry.js";
import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Controls } from "./controls.js" */

/** @param {Controls} controls */
export function buildToolbar(controls) {
  buildUndo(controls);
  buildTools(controls);
  buildShapes(controls);
  buildModes(controls);
  buildSelectMore(controls);
  buildZoom(controls);
}

/** @param {Controls} controls */
function buildUndo(controls) {
  const { editor } = controls;
  for (const name of /** @type {const} */ (["undo", "redo"])) {
    const element = byId("undo-bar").appendChild(controls.button(ACTIONS[name]));
    const { title } = element;
    controls.watch(() => {
      const edit = editor.room.undoable[name];
      element.title = edit ? title.replace(" ", ` ${edit} `) : title;
    });
  }
  byId("undo-bar")
    .appendChild(controls.button({ ...ACTIONS.history, label: "History" }))
    .classList.add("optional");
  controls.when(() => editor.canEdit, byId("undo-bar"));
}

/** @param {Controls} controls */
function buildTools(controls) {
  const { editor } = controls;
  for (const action of TOOL_ACTIONS) {
    const element = byId("tools").appendChild(controls.button(action));
    element.append(el("span", {}, action.label));
    element.dataset.tool = action.name;
    const { shown } = TOOLS[action.name];
    if (shown) controls.when(() => allows(editor, action) && shown(editor), element);
    controls.pressed(element, () => editor.tools.name === action.name);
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
    controls.pressed(element, () => editor.tools.shape === name);
  }
}

/** @param {Controls} controls */
function buildModes(controls) {
  const { editor } = controls;
  const modes = controls.when(() => editor.tools.name === "construct", byId("modes"));
  for (const action of [CONSTRUCT_ACTIONS.build, CONSTRUCT_ACTIONS.simulate]) {
    const element = modes.appendChild(controls.button(action, "text"));
    const running = action === CONSTRUCT_ACTIONS.simulate;
    controls.pressed(element, () => editor.room.status.running === running);
  }
}

/** @param {Controls} controls */
function buildSelectMore(controls) {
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
  controls.when(() => tools.name === "select" && editor.selection.size > 0, byId("select-more")).append(element);
}

/** @param {Controls} controls */
function buildZoom(controls) {
  const { camera } = controls.editor;
  const level = el("span", { class: "zoom-level" });
  controls.text(level, () => (camera.scale < 0.01 ? "<1%" : `${Math.round(camera.scale * 100)}%`));
  byId("zoom").append(
    el("span", { class: "zoom-steps" }, controls.button(ACTIONS.zoomOut), level, controls.button(ACTIONS.zoomIn)),
    controls.button(ACTIONS.fit),
  );
}
