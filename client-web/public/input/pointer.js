// Turns the mouse, pens and fingers into presses for the toolbox, and the wheel and two fingers into panning and zooming.

import { clamp } from "../common/numbers.js";
import { distance } from "../scene/geometry.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Pointer } from "../tools/toolbox.js" */

/** In pixels: how far from an object a press still takes it, and how far a click may wobble. */
export const FINE = { reach: 12, wobble: 4 };
const COARSE = { reach: 22, wobble: 9 };
/** @type {Pointer["button"][]} */
const BUTTONS = ["left", "middle", "right"];
const LINE_PIXELS = 16;

/**
 * @param {HTMLCanvasElement} canvas It fills the window, so a place in the window is a place on it.
 * @param {Editor} editor
 */
export function listenToPointers(canvas, editor) {
  const { camera, tools } = editor;
  /** @type {{ id: number, at: Point, button: Pointer["button"], dragged: boolean } | null} */
  let press = null;
  /** @type {Map<number, Point>} */
  const fingers = new Map();

  /**
   * @param {PointerEvent} event
   * @returns {Pointer}
   */
  function read(event) {
    const { reach, wobble } = event.pointerType === "touch" ? COARSE : FINE;
    const pixel = pixelOf(event);
    if (press && distance(press.at, pixel) > wobble) press.dragged = true;
    return {
      ...camera.toWorld(pixel),
      pixel,
      reach: reach / camera.scale,
      button: press?.button ?? "left",
      shift: event.shiftKey,
      touch: event.pointerType === "touch",
      dragged: press?.dragged ?? false,
      time: event.timeStamp,
    };
  }

  function abandon() {
    if (press && tools.gesture) tools.interrupt();
    press = null;
  }

  canvas.addEventListener("pointerdown", (event) => {
    // First, so that a half-typed value goes to the selection that it was typed for.
    canvas.focus({ preventScroll: true });
    editor.crosshair = null;
    if (event.pointerType === "touch") fingers.set(event.pointerId, pixelOf(event));
    if (fingers.size > 1) return abandon();
    if (press || event.button >= BUTTONS.length) return;
    canvas.setPointerCapture(event.pointerId);
    press = { id: event.pointerId, at: pixelOf(event), button: BUTTONS[event.button], dragged: false };
    tools.down(read(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    if (fingers.has(event.pointerId)) {
      const before = spreadOf(fingers);
      fingers.set(event.pointerId, pixelOf(event));
      if (!press) {
        const after = spreadOf(fingers);
        camera.pan(after.x - before.x, after.y - before.y);
        if (before.size > 0 && after.size > 0) camera.zoom(after.size / before.size, after);
        return;
      }
    }
    if (press ? press.id === event.pointerId : !editor.crosshair) tools.move(read(event));
  });

  canvas.addEventListener("pointerup", (event) => {
    fingers.delete(event.pointerId);
    if (press?.id !== event.pointerId) return;
    const pointer = read(event);
    press = null;
    tools.up(pointer);
  });

  for (const type of /** @type {const} */ (["pointercancel", "lostpointercapture"])) {
    canvas.addEventListener(type, (event) => {
      fingers.delete(event.pointerId);
      if (press?.id === event.pointerId) abandon();
    });
  }
  addEventListener("blur", abandon);
  canvas.addEventListener("pointerleave", () => editor.crosshair || tools.leave());

  // Every button is a tool's. The middle one would otherwise scroll, or on Linux paste.
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const type of /** @type {const} */ (["mousedown", "mouseup", "auxclick"])) {
    canvas.addEventListener(type, (event) => event.button === 1 && event.preventDefault());
  }
  // `touch-action` stops the scrolling, but a quick swipe would still count as a fling and swallow the next tap.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });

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
}

/** @param {MouseEvent} event */
function pixelOf(event) {
  return { x: event.clientX, y: event.clientY };
}

/**
 * The middle of the first two fingers, and how far apart they are.
 * @param {Map<number, Point>} fingers
 */
function spreadOf(fingers) {
  const [a, b = a] = fingers.values();
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2, size: distance(a, b) };
}
