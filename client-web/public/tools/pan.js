/** @import { Editor } from "../editor/editor.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/**
 * @param {Editor} editor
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
 * @param {Editor} editor
 * @returns {Tool}
 */
export function panTool(editor) {
  return { hint: () => "Drag to move the view. Pinch to zoom.", down: (press) => panGesture(editor, press) };
}
