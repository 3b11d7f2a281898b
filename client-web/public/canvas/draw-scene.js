// The scene itself, as it is also exported.

import { clamp } from "../common/numbers.js";
import { preferences } from "../common/preferences.js";
import { isSolid } from "../scene/solids.js";
import { BACKDROPS, headroomOf } from "./backdrops.js";
import { drawMasses } from "./draw-masses.js";
import { drawGround, drawHinges, drawSkins } from "./draw-solids.js";
import { drawSprings } from "./draw-springs.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

const WALL_PIXELS = 4;

/**
 * `lab-kit.js` puts its painter here when it loads. That draws what is behind the plain objects, and returns the objects
 * that it stands in for, with a function that draws what is in front.
 * @type {{ draw?: (pen: Pen, scene: SceneMirror, palette: Palette) => { objects: Set<object>, finish(): void } | undefined }}
 */
export const lateLooks = {};

/** @param {SceneMirror} scene */
export function usesLabKit({ settings, massesWithParts, springsWithParts }) {
  return (
    settings.backdrop === "lab" ||
    [...massesWithParts].some(({ parts }) => ["weight", "cart", "block", "clamp", "ring"].includes(parts.shape)) ||
    [...springsWithParts].some(({ parts }) => ["pole", "plank", "cord"].includes(parts.style))
  );
}

/**
 * The paper, the backdrop and the walls.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Palette} palette
 */
export function drawWorld(pen, settings, palette) {
  const { width, height } = settings;
  const thick = WALL_PIXELS / pen.camera.scale;
  const paper = { left: 0, right: width, bottom: 0, top: height };
  pen.box(paper, { fill: palette.paper });
  BACKDROPS[settings.backdrop]?.(pen, settings, palette);
  const outer = {
    left: settings.wall_left ? -thick : 0,
    right: width + (settings.wall_right ? thick : 0),
    bottom: settings.wall_bottom ? -thick : 0,
    top: height + (settings.wall_top ? thick : 0),
  };
  /** @type {[boolean, import("../scene/geometry.js").Box][]} */
  const walls = [
    [settings.wall_left, { ...outer, right: 0 }],
    [settings.wall_right, { ...outer, left: width }],
    [settings.wall_bottom, { ...outer, top: 0 }],
    [settings.wall_top, { ...outer, bottom: height }],
  ];
  // A wall that is off has no thickness, and its outline is a faint line. The lab has no edges.
  for (const [on, box] of walls) {
    if (on || settings.backdrop !== "lab") pen.box(box, on ? { fill: palette.wall } : { stroke: palette.dots });
  }
}

/**
 * Sizes in pixels. They shrink as a scene gets crowded, so that a fine cloth does not turn into a blot.
 * @param {SceneMirror} scene
 * @param {number} scale
 */
export function sizesFor({ masses, settings }, scale) {
  const spacing = Math.sqrt((settings.width * settings.height) / (masses.size + 1)) * scale;
  // A solid mass that is drawn much larger than it is would seem to sink into what it rests on.
  return {
    radius: clamp(spacing / 12, 1, isSolid(settings) ? 3 : 5),
    thickness: preferences.thickness * clamp(spacing / 45, 0.25, 1),
  };
}

/**
 * Every object, from the back to the front.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {"paused" | "running" | "picture"} view While paused, what is hidden shows faintly, so that it can be edited.
 *   While running, the arcs of hinge springs cannot be picked and would only hide the motion, so they are left out.
 */
export function drawObjects(pen, scene, palette, view) {
  const revealing = view === "paused";
  drawGround(pen, scene, palette);
  const rims = drawSkins(pen, scene, palette);
  const kit = lateLooks.draw?.(pen, scene, palette);
  drawSprings(pen, scene, palette, sizesFor(scene, pen.camera.scale).thickness, revealing, rims, kit?.objects);
  drawHinges(pen, scene, palette, view === "running");
  drawMasses(pen, scene, palette, revealing, rims, kit?.objects);
  kit?.finish();
}

/**
 * The world, with the sky that its backdrop has above it.
 * @param {Settings} settings
 */
export function worldBox(settings) {
  return { left: 0, right: settings.width, bottom: 0, top: settings.height + headroomOf(settings) };
}
