// A crowd's cursors, as small arrows with no names. They share one canvas, as so many elements would be slow to move.

import { colourOf } from "../canvas/palette.js";
import { el } from "../ui/dom.js";

/** @import { Camera } from "../canvas/camera.js" */
/** @import { Cursor } from "./cursors.js" */

/** An arrow's length in pixels. Between these, the arrows' boxes together cover `COVER` of the view. */
const LENGTH = { least: 5, most: 13 };
const COVER = 0.06;

/**
 * @param {HTMLElement} parent
 * @param {Camera} camera
 * @returns {(cursors: Cursor[]) => boolean} Draws them as they are now, and says whether any is still gliding.
 */
export function smallCursors(parent, camera) {
  const canvas = el("canvas", { class: "small-cursors" });
  return (cursors) => {
    if (cursors.length === 0) {
      canvas.remove();
      return false;
    }
    if (!canvas.isConnected) parent.prepend(canvas);
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);

    const fitting = Math.sqrt((COVER * camera.width * camera.height) / cursors.length);
    const length = Math.min(Math.max(fitting, LENGTH.least), LENGTH.most);
    const now = performance.now();
    let isGliding = false;
    for (const { member, glide } of cursors) {
      const at = glide.at(now);
      const { x, y } = camera.toScreen(at);
      isGliding ||= at !== glide.to;
      context.globalAlpha = member.cursor ? 0.75 : 0.3;
      context.fillStyle = colourOf(member);
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(x + 0.2 * length, y + length);
      context.lineTo(x + 0.85 * length, y + 0.55 * length);
      context.fill();
    }
    return isGliding;
  };
}
