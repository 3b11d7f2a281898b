// Places a mass or a nail where the pointer is let go.

import { massAt } from "../scene/picking.js";
import { dragGesture } from "./drag-gesture.js";

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Pointer, Tool } from "./registry.js" */

/**
 * @param {ToolContext} editor
 * @param {boolean} nail
 * @returns {Tool}
 */
export function massTool(editor, nail) {
  /** @param {Pointer} pointer */
  const planAt = (pointer) => ({ masses: [editor.builder.pendingMassNear(pointer, nail)], springs: [] });
  /** @param {Pointer} pointer */
  const preview = (pointer) => editor.showOverlay({ plan: planAt(pointer) });
  /**
   * A press right on a mass takes that one, since a second hidden under it is never what was meant.
   * @param {Pointer} pointer
   */
  const pick = (pointer) => massAt(editor.scene, pointer, pointer.reach / 3);

  return {
    hint: () => (nail ? "Tap to place a nail, or tap a mass to nail it in place." : "Tap anywhere to place a mass."),

    hover(pointer) {
      const mass = pick(pointer);
      if (mass) editor.showOverlay({ hover: mass.id });
      else preview(pointer);
    },

    down(press) {
      const mass = pick(press);
      if (mass) {
        editor.select([mass.id]);
        const toggle = () => editor.run({ type: "change_masses", ids: [mass.id], fixed: !mass.fixed });
        return dragGesture(editor, press, mass, nail ? toggle : undefined);
      }
      preview(press);
      return { move: preview, up: (pointer) => editor.builder.buildAndSelect(planAt(pointer)) };
    },
  };
}
