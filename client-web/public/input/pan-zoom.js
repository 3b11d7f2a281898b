// The wheel and fingers, as they move a camera.

import { clamp } from "../common/numbers.js";
import { distance } from "../scene/geometry.js";

/** @import { Point } from "../protocol/types.js" */

const LINE_PIXELS = 16;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {import("../canvas/camera.js").Camera} camera
 * @param {() => unknown} [isBusy] Whether the pointer that is down is doing something else.
 * @returns {ReadonlyMap<number, Point>} The pointers that are down.
 */
export function listenToPanAndZoom(canvas, camera, isBusy) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  /** @param {MouseEvent} event */
  const pixelOf = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixelOf(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = spreadOf(fingers);
    const after = spreadOf(fingers.set(event.pointerId, pixelOf(event)));
    if (isBusy?.()) return;
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.size > 0 && after.size > 0) camera.zoom(after.size / before.size, after);
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    canvas.addEventListener(type, (event) => fingers.delete(event.pointerId));
  }

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS;
      const [dx, dy] = [event.deltaX * unit, event.deltaY * unit];
      // A pinch on a trackpad comes as small turns of the wheel with Ctrl, and a mouse's notch as a large one.
      if (event.ctrlKey || event.metaKey) camera.zoom(Math.exp(-clamp(dy, -20, 20) / 100), pixelOf(event));
      else if (event.shiftKey && dx === 0) camera.pan(-dy, 0);
      else camera.pan(-dx, -dy);
    },
    { passive: false },
  );
  return fingers;
}

/**
 * The middle of the first two fingers, and how far apart they are.
 * @param {Map<number, Point>} fingers
 */
function spreadOf(fingers) {
  const [a, b = a] = fingers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, size: distance(a, b) };
}
