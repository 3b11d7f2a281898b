// Tugs a mass by a temporary spring to the pointer.

import { massAt } from "../scene/picking.js";
import { panning } from "./pan.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Body } from "../scene/scene.js" */
/** @import { Gesture, Pointer, Tool } from "./table.js" */

/**
 * @param {Editor} editor
 * @param {Body} body
 * @param {Pointer} press
 * @returns {Required<Gesture> | undefined}
 */
export function tugging(editor, body, press) {
  const { connection } = editor;
  if (!editor.hand.tryTake(body)) return undefined;
  let [from, to] = [body, press];
  function tug() {
    editor.run({ type: "tug", id: from.id, x: to.x, y: to.y });
    editor.showOverlay({ tug: { from, to } });
  }
  tug();
  // The room lets go when a line breaks.
  const stopListening = editor.room.applied.on(({ type }) => {
    if (type !== "welcome") return;
    const again = editor.scene.masses.get(from.id);
    if (!again) return editor.tools.interrupt();
    from = again;
    tug();
  });
  function release() {
    stopListening();
    // The server may have let go already, and that is no news to anyone.
    connection.command({ type: "release" });
  }
  return {
    move(pointer) {
      to = pointer;
      connection.tell({ type: "drag", x: to.x, y: to.y });
      editor.showOverlay({ tug: { from, to } });
    },
    up: release,
    cancel: release,
    lasts: () => true,
  };
}

/**
 * Tugs the mass under a press, or else pans.
 * @param {Editor} editor
 * @param {Pointer} press
 */
export function pullOrPan(editor, press) {
  const body = massAt(editor.scene.masses.values(), press, 2 * press.reach);
  if (!body) return panning(editor, press);
  if (!body.fixed) return tugging(editor, body, press);
  editor.say("A nail does not give. Move it with the Select tool.");
  return undefined;
}

/**
 * @param {Editor} editor
 * @returns {Tool}
 */
export function pullTool(editor) {
  return {
    allButtons: true,
    hint: () =>
      editor.room.status.running ? "Drag a mass to pull it by a spring." : "Press Play, then drag a mass to pull it.",
    hover: (pointer) =>
      editor.showOverlay({ hover: massAt(editor.scene.masses.values(), pointer, 2 * pointer.reach)?.id }),
    down: (press) => pullOrPan(editor, press),
  };
}
