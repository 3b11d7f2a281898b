// The canvas on the page. It draws when asked to or while frames are playing, and otherwise costs nothing.

import { drawObjects, drawWorld, isBoxed, isLarge, sizesFor } from "../canvas/draw-scene.js";
import { currentPalette } from "../canvas/palette.js";
import { canvasSurface, Pen } from "../canvas/pen.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { preferencesChanged } from "../common/preferences.js";
import { drawGrid, drawHighlights, drawOverlay, recolouredIn } from "./draw-overlay.js";

/** @import { Canvas, RoomState, Selecting, ToolState } from "./interfaces.js" */

/** The opacity of the scene behind a posed copy of it. */
const BEHIND = 0.2;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {RoomState & Selecting & Canvas & ToolState} editor
 */
export function startRenderer(canvas, editor) {
  const { camera, scene } = editor;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const pen = new Pen(canvasSurface(context), camera);
  let palette = currentPalette();
  const redraw = oncePerPaint(draw);

  /** @param {number} now */
  function draw(now) {
    if (editor.room.show(now)) redraw();
    if (palette.backdrop !== scene.settings.backdrop) palette = currentPalette(scene.settings.backdrop);
    const paused = !editor.room.status.running;
    if (editor.held.animate(now)) redraw();
    editor.viewpoint.beforeDraw?.(now);
    context.setTransform(canvas.width / camera.width, 0, 0, canvas.height / camera.height, 0, 0);
    context.globalAlpha = 1;
    context.fillStyle = palette.outside;
    if (isBoxed(scene.settings)) context.fillRect(0, 0, camera.width, camera.height);
    pen.leastRadius = sizesFor(scene, camera.scale).radius;
    // A press is on the scene itself, so that comes to the front for as long as it lasts.
    const posed = editor.tools.gesture ? undefined : editor.posed?.(now);
    drawWorld(pen, posed ?? scene, palette);
    drawGrid(pen, editor, palette);
    editor.notes?.paint(pen, palette, context, scene);
    // A large scene is dense enough to hide a glow that is under it.
    if (!isLarge(scene)) drawHighlights(pen, editor, palette);
    const view = paused && editor.canEdit ? "paused" : "running";
    const part = drawObjects(posed ? pen.faded(BEHIND) : pen, scene, palette, view, recolouredIn(editor, palette));
    if (isLarge(scene)) drawHighlights(pen, editor, palette);
    if (posed) drawObjects(pen, posed, palette, "running");
    for (const paint of editor.painters) paint(pen, palette, context, part);
    drawOverlay(pen, editor, palette, part);
    editor.drawn.emit();
  }

  /** @returns {boolean} Whether the canvas has a new size, which clears it. */
  function fitCanvas() {
    const { width, height } = canvas.getBoundingClientRect();
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    const isSame = width === camera.width && height === camera.height && pixels.width === canvas.width;
    if (width === 0 || height === 0 || isSame) return false;
    Object.assign(canvas, pixels);
    Object.assign(camera, { width, height });
    editor.viewpoint.refresh();
    return true;
  }

  // Waiting for the next frame would show the cleared canvas as a flash.
  const resize = () => fitCanvas() && draw(performance.now());

  /** Moving the window to another display changes the density and not the size. */
  function watchDensity() {
    const onChange = () => {
      resize();
      watchDensity();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", onChange, { once: true });
  }

  editor.redraw.on(redraw);
  preferencesChanged.on(() => {
    palette = currentPalette();
    redraw();
  });
  new ResizeObserver(resize).observe(canvas);
  watchDensity();
  fitCanvas();
  redraw();
}
