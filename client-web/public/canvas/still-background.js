// A landscape takes longer to paint than a small scene in front of it, and is the same in most frames. Loading this
// module makes a canvas keep a copy of its background for as long as nothing that shows in it changes.

import { BACKDROPS, lateLooks } from "./draw-scene.js";
import { isGround } from "./draw-solids.js";
import { canvasSurface, Pen } from "./pen.js";

/** @type {WeakMap<Pen, { inputs: unknown[], isKept: boolean, copy?: HTMLCanvasElement }>} */
const backgrounds = new WeakMap();

lateLooks.still = (pen, scene, palette, draw) => {
  const { context, camera } = pen;
  if (!context?.canvas.width || !context.canvas.height) return draw(pen);
  const { width, height } = context.canvas;
  const ground = [...scene.having("spring", isGround)].flatMap(({ from, to }) => [from, to]);
  const inputs = [
    ...[scene, scene.revision, palette, lateLooks.landscape, BACKDROPS[scene.settings.backdrop]],
    ...[width, height, camera.width, camera.height, camera.x, camera.y, camera.scale],
    ...ground.flatMap(({ shownX, shownY }) => [shownX, shownY]),
  ];
  const last = backgrounds.get(pen);
  // While the camera moves, making a copy for each frame would only add to the work.
  if (!last || inputs.some((input, i) => input !== last.inputs[i])) {
    backgrounds.set(pen, { inputs, isKept: false, copy: last?.copy });
    return draw(pen);
  }
  last.copy ??= document.createElement("canvas");
  if (!last.isKept) {
    const copy = Object.assign(last.copy, { width, height });
    const other = /** @type {CanvasRenderingContext2D} */ (copy.getContext("2d", { alpha: false }));
    // A graphics card that is reset, as after sleep, comes back with a blank canvas.
    copy.oncontextrestored = () => backgrounds.delete(pen);
    other.setTransform(context.getTransform());
    draw(Object.assign(new Pen(canvasSurface(other), camera), { leastRadius: pen.leastRadius }));
    last.isKept = true;
  }
  context.save();
  context.resetTransform();
  context.globalAlpha = 1;
  context.drawImage(last.copy, 0, 0);
  context.restore();
};
