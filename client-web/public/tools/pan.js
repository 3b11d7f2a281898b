/** @import { ToolContext, Viewport } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/**
 * @param {Viewport} editor
 * @param {Pointer} press
 * @returns {Gesture}
 */
export function panGesture({ camera }, press) {
  let last = press.pixel;
  return {
    move({ pixel }) {
      camera.pan(pixel.x - last.x, pixel.y - last.y);
      last = pixel;
    },
  };
}

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function panTool(editor) {
  return { hint: () => "Drag to move the view. Pinch to zoom.", down: (press) => panGesture(editor, press) };
}
