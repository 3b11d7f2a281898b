// The panel of a scene's own controls and readouts. Everyone has it, and it has a place of its own beside the world.

import { buildReadouts } from "../../instruments/readouts.js";
import { targetOf, usable } from "../../scene/scene-controls.js";
import { byId, el } from "../../ui/dom.js";
import { orderedList } from "../../ui/ordered-list.js";
import { whyDisabled } from "./control-state.js";
import { controlView, describeControl } from "./control-views.js";

/** @import { FieldContext, Network, Ui } from "../../editor/interfaces.js" */
/** @import { Control } from "../../scene/scene.js" */

/** The pixels that each would like, side by side. */
const WIDTHS = { slider: 310, choice: 250, switch: 170, button: 150, readout: 140, margins: 70 };

/**
 * @param {Ui<FieldContext & Network>} ui
 * @param {HTMLElement | ""} previewButton
 */
export function buildControlsPanel(ui, previewButton) {
  const { editor } = ui;
  const { objects } = editor.scene;
  const panel = byId("scene-controls");
  panel.setAttribute("aria-label", "The scene's controls and readouts");
  const list = el("div", { class: "controls" });
  const showList = orderedList(list, (/** @type {ReturnType<typeof describeControl>} */ item) => controlView(ui, item));
  const why = () => (objects.control.size > 0 ? whyDisabled(editor) : "");
  const reason = ui.when(why, el("p", { class: "note", role: "status" }));
  ui.text(reason, why);
  const [readouts, slot] = buildReadouts(ui);
  const body = el("div", { class: "controls-body" }, reason, list, readouts, slot);
  panel.append(body, previewButton);

  ui.watch(() => {
    // A player is not sent the control of a hidden value.
    const isSent = (/** @type {Control} */ control) =>
      !editor.room.previewing || !targetOf(editor.scene, control).hidden;
    const controls = usable(editor.scene, "control").filter(isSent);
    showList(controls.map((control) => describeControl(editor, control)));
    list.hidden = controls.length === 0;
    panel.hidden = controls.length + objects.readout.size === 0;
    const widths = controls.reduce((sum, { style }) => sum + WIDTHS[style], WIDTHS.margins);
    const readoutWidths = (objects.readout.size + (slot.hidden ? 0 : 1.4)) * WIDTHS.readout;
    panel.style.setProperty("--wanted", `${widths + readoutWidths}px`);
    // With nothing in it that takes the focus, the keyboard could not scroll it.
    if (list.hidden || why()) body.tabIndex = 0;
    else body.removeAttribute("tabindex");
  });
}
