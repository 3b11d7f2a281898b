import { objectAt } from "../../scene/picking.js";
import { isFed, isSteered } from "../../tools/live-press.js";

/** @import { RoomState, Selecting, ToolState } from "../../editor/interfaces.js" */

/**
 * A frame must not trap someone who is scrolling past it. So the wheel, and a finger that lands on nothing, are kept
 * from the canvas, which would otherwise cancel them.
 * @param {RoomState & Selecting & ToolState} editor
 */
export function leaveScrollingToPage(editor) {
  document.documentElement.classList.add("framed");
  const first = { capture: true, passive: true };
  addEventListener("wheel", (event) => event.ctrlKey || event.metaKey || event.stopPropagation(), first);
  addEventListener(
    "touchstart",
    (event) => {
      // The press has reached the toolbox by now, as `pointerdown` comes first.
      const { pointer } = editor.tools;
      if (!pointer || event.touches.length > 1 || (isSteered(editor) && !isFed(editor))) return;
      if (!objectAt(editor.scene, pointer, pointer.reach, editor.selection, true)) event.stopPropagation();
    },
    first,
  );
}
