// Tugs a mass by a temporary spring to the pointer.

import { massAt } from "../scene/picking.js";
import { panning } from "./pan.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Body } from "../scene/scene.js" */
/** @import { Gesture, Pointer, Tool } from "./toolbox.js" */

/**
 * @param {Editor} editor
 * @param {Body} body
 * @param {Pointer} press
 * @returns {Required<Gesture> | undefined}
 */
export function tugging(editor, body, press) {
  const { connection } = editor;
  if (!editor.hand.canTake(body)) return undefined;
  editor.run({ type: "tug", id: body.id, x: press.x, y: press.y });
  editor.showOverlay({ tug: { from: body, to: press } });
  // The server may have let go already, and that is no news to anyone.
  const release = () => void connection.command({ type: "release" });
  return {
    move(pointer) {
      connection.tell({ type: "drag", x: pointer.x, y: pointer.y });
      editor.showOverlay({ tug: { from: body, to: pointer } });
    },
    up: release,
    cancel: release,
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
    hint: () =>
      editor.room.status.running ? "Drag a mass to pull it by a spring." : "Press Play, then drag a mass to pull it.",
    hover: (pointer) =>
      editor.showOverlay({ hover: massAt(editor.scene.masses.values(), pointer, 2 * pointer.reach)?.id }),
    down: (press) => pullOrPan(editor, press),
  };
}
