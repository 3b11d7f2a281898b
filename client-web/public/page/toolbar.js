// The bottom of the page: undo, the tools and their choices, and zoom.

import { capitalised } from "../common/text.js";
import { ACTIONS, TOOL_ACTIONS } from "../editor/actions.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { formatShortcut } from "../input/shortcuts.js";
import { isSolid } from "../scene/solids.js";
import { TOOLS } from "../tools/registry.js";
import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { RoomState, Selecting, ToolContext, ToolState, Ui, Viewport } from "../editor/interfaces.js" */

/** @type {import("../scene/shapes.js").ShapeName[]} */
const SHAPES = ["rope", "cloth", "truss", "jelly", "balloon", "box", "wheel", "motor"];

/** @param {Ui<ToolContext>} ui */
export function buildToolbar(ui) {
  buildUndo(ui);
  buildTools(ui);
  buildShapes(ui);
  buildLinks(ui);
  buildModes(ui);
  buildSelectMore(ui);
  buildZoom(ui);
}

/** @param {Ui<RoomState>} ui */
function buildUndo(ui) {
  const { editor } = ui;
  for (const name of /** @type {const} */ (["undo", "redo"])) {
    const element = byId("undo-bar").appendChild(ui.button(ACTIONS[name]));
    const { label, keys } = ACTIONS[name];
    ui.watch(() => {
      const edit = editor.room.undoable[name];
      element.title = `${edit ? `${label} ${edit}` : label} (${formatShortcut(keys[0])})`;
    });
  }
  byId("undo-bar")
    .appendChild(ui.button({ ...ACTIONS.history, label: "History" }))
    .classList.add("optional");
  ui.when(() => editor.canEdit, byId("undo-bar"));
}

/** @param {Ui<ToolContext>} ui */
function buildTools(ui) {
  const { editor } = ui;
  ui.when(() => !editor.isPlaying, byId("tools"));
  for (const action of TOOL_ACTIONS) {
    const element = byId("tools").appendChild(ui.button(action));
    element.append(el("span", {}, action.label));
    element.dataset.tool = action.name;
    const { shown } = TOOLS[action.name];
    if (shown) ui.when(() => ui.allows(action) && shown(editor), element);
    ui.pressed(element, () => editor.tools.name === action.name);
  }
  ui.watch(() => {
    byId("canvas").dataset.tool = editor.tools.panKey ? "pan" : editor.tools.name;
    // A phone has one place for Ground and Construct. It goes to the one in use, or else to the one that suits the scene.
    const { name, starting } = editor.tools;
    const usual = isSolid(editor.scene.settings) && starting !== "construct" ? "ground" : "construct";
    byId("tools").dataset.prefers = name === "ground" || name === "construct" ? name : usual;
  });
}

/** @param {Ui<RoomState & ToolState>} ui */
function buildShapes(ui) {
  const { editor } = ui;
  const shapes = ui.when(() => editor.tools.name === "shape", byId("shapes"));
  for (const name of SHAPES) {
    const choose = () => {
      editor.tools.shape = name;
      editor.refresh();
    };
    const element = shapes.appendChild(button({ onclick: choose }, icon(name), el("span", {}, capitalised(name))));
    ui.pressed(element, () => editor.tools.shape === name);
  }
}

/**
 * The choice between springs and rods, and what can be done with a loop that has just been closed.
 * @param {Ui<RoomState & ToolState>} ui
 */
function buildLinks(ui) {
  const { editor } = ui;
  const { tools } = editor;
  const bar = ui.when(() => tools.isLinking, byId("links"));
  for (const name of /** @type {const} */ (["spring", "rod"])) {
    const choose = () => {
      tools.rods = name === "rod";
      if (tools.name === "chain") editor.refresh();
      else tools.use(name);
    };
    const element = bar.appendChild(button({ onclick: choose }, icon(name), `${capitalised(name)}s`));
    ui.pressed(element, () => (tools.name === "chain" ? tools.rods === (name === "rod") : tools.name === name));
  }
  for (const action of [ACTIONS.fill, ACTIONS.inflate]) {
    const element = button({ class: "primary", onclick: () => ui.perform(action) }, action.label);
    bar.append(ui.when(() => tools.isLinking && ui.applies(action), element));
  }
}

/** @param {Ui<RoomState & ToolState>} ui */
function buildModes(ui) {
  const { editor } = ui;
  const modes = ui.when(() => editor.tools.name === "construct", byId("modes"));
  for (const action of [CONSTRUCT_ACTIONS.build, CONSTRUCT_ACTIONS.simulate]) {
    const element = modes.appendChild(ui.button(action, "text"));
    const running = action === CONSTRUCT_ACTIONS.simulate;
    ui.pressed(element, () => editor.room.status.running === running);
  }
}

/** @param {Ui<RoomState & Selecting & ToolState>} ui */
function buildSelectMore(ui) {
  const { editor } = ui;
  const { tools } = editor;
  const toggle = () => {
    tools.adding = !tools.adding;
    editor.refresh();
  };
  const element = button({ onclick: toggle }, icon("plus"), "Select more");
  ui.watch(() => {
    tools.adding &&= editor.selection.size > 0;
    element.setAttribute("aria-pressed", String(tools.adding));
  });
  ui.when(() => tools.name === "select" && editor.selection.size > 0 && !editor.isPlaying, byId("select-more")).append(
    element,
  );
}

/** @param {Ui<Viewport>} ui */
function buildZoom(ui) {
  const { camera } = ui.editor;
  const level = el("span", { class: "zoom-level" });
  ui.text(level, () => (camera.scale < 0.01 ? "<1%" : `${Math.round(camera.scale * 100)}%`));
  byId("zoom").append(
    el("span", { class: "zoom-steps" }, ui.button(ACTIONS.zoomOut), level, ui.button(ACTIONS.zoomIn)),
    ui.button(ACTIONS.fit),
  );
}
