// Draws a moment of the past on a canvas of its own, which can be panned and zoomed.

import "../canvas/lab-kit.js";
import { Camera } from "../canvas/camera.js";
import { drawPicture } from "../canvas/draw-picture.js";
import { worldBox } from "../canvas/draw-scene.js";
import { canvasLettering } from "../canvas/lettering.js";
import { currentPalette } from "../canvas/palette.js";
import { canvasSurface, Pen } from "../canvas/pen.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { listenToPanAndZoom } from "../input/pan-zoom.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Box } from "../scene/geometry.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { IconName } from "../ui/icons.js" */

const MARGINS = { left: 14, right: 14, top: 14, bottom: 14 };

/**
 * @param {Pick<import("./player.js").HistoryPlayer, "scene" | "changed">} player
 * @param {(scene: SceneMirror, aspect: number) => Box} boxOf What it shows until it is moved by hand.
 */
export function buildViewer(player, boxOf = ({ settings }) => worldBox(settings)) {
  const canvas = el("canvas", { role: "img", "aria-label": "The scene at this moment" });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const camera = new Camera();
  const pen = new Pen(canvasSurface(context), camera);
  let isFitted = true;
  /** @type {ReturnType<typeof drawPicture> | undefined} */
  let labels;

  const redraw = oncePerPaint(() => {
    const { scene } = player;
    const { clientWidth: width, clientHeight: height } = canvas;
    // Setting the size clears it too.
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    if (!scene || width === 0) return;
    const { settings } = scene;
    Object.assign(camera, { width, height });
    if (isFitted) camera.fit(boxOf(scene, width / height), MARGINS);
    context.scale(devicePixelRatio, devicePixelRatio);
    labels = drawPicture(pen, canvasLettering(context), scene, currentPalette(settings.backdrop), labels);
  });
  player.changed.on(redraw);
  new ResizeObserver(redraw).observe(canvas);
  camera.moved.on((byHand) => {
    if (!byHand) return;
    isFitted = false;
    labels = undefined;
    redraw();
  });

  listenToPanAndZoom(canvas, camera);

  const fit = () => {
    isFitted = true;
    redraw();
  };
  /** @type {(label: string, name: IconName, onclick: () => void) => HTMLElement} */
  const control = (label, name, onclick) => button({ "aria-label": label, title: label, onclick }, icon(name));
  const zoom = el(
    "div",
    { class: "floating" },
    control("Zoom out", "minus", () => camera.zoom(0.8)),
    control("Zoom in", "plus", () => camera.zoom(1.25)),
    control("Fit the world", "fit", fit),
  );
  return el("div", { class: "viewer" }, canvas, zoom);
}
