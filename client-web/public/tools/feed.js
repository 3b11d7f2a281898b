// Leaves food where the pointer is let go.

import { foragersOf } from "../scene/parts.js";
import { massAt } from "../scene/picking.js";
import { placeInside } from "../scene/walls.js";
import { dragGesture } from "./drag-gesture.js";

/** @import { Commands, RoomState, ToolContext, ToolState } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Tool } from "./registry.js" */

/**
 * @param {RoomState & Commands & ToolState} editor
 * @param {Point} point
 */
export function leaveFood(editor, point) {
  const { x, y } = placeInside(editor.scene.settings, point, editor.builder.pendingMass(point, true).radius);
  editor.run({ type: "add_mass", x, y, fixed: true, food: true });
}

/**
 * Whether there is any use for the tool.
 * @param {RoomState & ToolState} editor
 * @returns {boolean}
 */
export function hasFeeding({ tools, scene }) {
  return [tools.name, tools.starting].includes("feed") || scene.settings.food_mode || foragersOf(scene).length > 0;
}

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function feedTool(editor) {
  return {
    hint: () =>
      editor.scene.settings.food_mode ? "Tap to leave food." : "Tap to leave food. It is eaten only in food mode.",

    down(press) {
      const mass = massAt(editor.scene, press, 0);
      if (!mass) return { up: (pointer) => leaveFood(editor, pointer) };
      editor.select([]);
      return dragGesture(editor, press, mass, () => leaveFood(editor, press));
    },
  };
}
