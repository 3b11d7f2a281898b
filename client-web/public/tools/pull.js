// Tugs a mass by a temporary spring to the pointer.

import { massAt } from "../scene/picking.js";
import { panGesture } from "./pan.js";

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/**
 * @param {ToolContext} editor
 * @param {Mass} mass
 * @param {Pointer} press
 * @returns {Required<Gesture> | undefined}
 */
export function tugGesture(editor, mass, press) {
  const { connection } = editor;
  if (!editor.held.prepareGrab(mass)) return undefined;
  let [from, to] = [mass, press];
  let isAnswered = false;
  const prediction = editor.held.predict({ lead: mass }, press);
  /** The room may take the mass away, as Back to start does. */
  const isLost = () => isAnswered && !editor.held.inHand.has(from.id);
  async function tug() {
    isAnswered = false;
    editor.showOverlay({ tug: { from, to } });
    if (!(await editor.run({ type: "tug", id: from.id, x: to.x, y: to.y }))) prediction?.stop();
    isAnswered = true;
  }
  tug();
  // The room releases the mass when the connection is lost, so tug again after a reconnect.
  const stopListening = editor.room.applied.on(({ type }) => {
    if (editor.overlay.tug && type !== "welcome" && isLost()) {
      editor.showOverlay({ ...editor.overlay, tug: undefined });
      prediction?.stop();
    }
    if (type !== "welcome") return;
    const again = editor.scene.masses.get(from.id);
    if (!again) return editor.tools.interrupt();
    from = again;
    tug();
  });
  function release() {
    stopListening();
    prediction?.release();
    // The server may have released it already, so a refusal is ignored.
    connection.command({ type: "release" });
  }
  return {
    move(pointer) {
      if (isLost()) return;
      to = pointer;
      prediction?.moveTo(to);
      connection.send({ type: "drag", x: to.x, y: to.y });
      editor.showOverlay({ tug: { from, to } });
    },
    up: release,
    cancel: release,
    lasts: () => true,
  };
}

/**
 * Tugs the mass under a press, or else pans.
 * @param {ToolContext} editor
 * @param {Pointer} press
 */
export function pullOrPan(editor, press) {
  const mass = massAt(editor.scene, press, 2 * press.reach);
  if (!mass) return panGesture(editor, press);
  if (!mass.fixed) return tugGesture(editor, mass, press);
  editor.notify("A nail does not give. Move it with the Select tool.");
  return undefined;
}

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function pullTool(editor) {
  return {
    allButtons: true,
    hint: () =>
      editor.room.status.running ? "Drag a mass to pull it by a spring." : "Press Play, then drag a mass to pull it.",
    hover: (pointer) => editor.showOverlay({ hover: massAt(editor.scene, pointer, 2 * pointer.reach)?.id }),
    down: (press) => pullOrPan(editor, press),
  };
}
