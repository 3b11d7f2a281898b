// Turns the mouse, pens and fingers into presses for the toolbox.

import { distance } from "../scene/geometry.js";
import { listenToPanAndZoom } from "./pan-zoom.js";

/** @import { ToolState, Viewport } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Pointer } from "../tools/registry.js" */

/** In pixels: how far from an object a press still takes it, and how far a click may wobble. */
export const FINE = { reach: 12, wobble: 4 };
const COARSE = { reach: 22, wobble: 9 };
/** The room passes on only the latest cursor of each frame, so a tap's must last for a few. */
const TAP_MS = 100;
/** @type {Pointer["button"][]} */
const BUTTONS = ["left", "middle", "right"];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Viewport & ToolState} editor
 */
export function listenToPointers(canvas, editor) {
  const { camera, tools } = editor;
  /** @type {{ id: number, at: Point, button: Pointer["button"], dragged: boolean } | null} */
  let press = null;
  /** Whether the pointers that are down began as a pinch. The one that is left of it still pans. */
  let pinching = false;
  const fingers = listenToPanAndZoom(canvas, camera, () => !pinching);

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
    pinching = fingers.size > 1;
    if (pinching) return abandon();
    if (press || event.button >= BUTTONS.length) return;
    press = { id: event.pointerId, at: pixelOf(event), button: BUTTONS[event.button], dragged: false };
    tools.down(read(event));
  });

  canvas.addEventListener("pointermove", (event) => {
    if (pinching && fingers.has(event.pointerId)) return;
    if (press ? press.id === event.pointerId : !editor.crosshair) tools.move(read(event));
  });

  canvas.addEventListener("pointerup", (event) => {
    if (press?.id !== event.pointerId) return;
    const pointer = read(event);
    press = null;
    tools.up(pointer);
  });

  for (const type of /** @type {const} */ (["pointercancel", "lostpointercapture"])) {
    canvas.addEventListener(type, (event) => {
      if (press?.id === event.pointerId) abandon();
    });
  }
  addEventListener("blur", abandon);
  canvas.addEventListener("pointerleave", ({ pointerType }) => {
    const { pointer } = tools;
    const leave = () => editor.crosshair || tools.pointer !== pointer || tools.leave();
    if (pointerType === "touch") setTimeout(leave, TAP_MS);
    else leave();
  });

  // Every button is a tool's. The middle one would otherwise scroll, or on Linux paste.
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const type of /** @type {const} */ (["mousedown", "mouseup", "auxclick"])) {
    canvas.addEventListener(type, (event) => event.button === 1 && event.preventDefault());
  }
  // `touch-action` stops the scrolling, but a quick swipe would still count as a fling and swallow the next tap.
  canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}

/** @param {MouseEvent} event One that the canvas listens to. */
function pixelOf({ clientX, clientY, currentTarget }) {
  const { left, top } = /** @type {Element} */ (currentTarget).getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}
