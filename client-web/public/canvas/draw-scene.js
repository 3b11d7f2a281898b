// The scene itself, as it is also exported.

import { clamp } from "../common/numbers.js";
import { preferences } from "../common/preferences.js";
import { SceneMirror } from "../scene/scene.js";
import { isSolid } from "../scene/solids.js";
import { drawMasses } from "./draw-masses.js";
import { drawGround, drawHinges, drawSkins } from "./draw-solids.js";
import { drawSprings } from "./draw-springs.js";
import { blend } from "./palette.js";
import { EVERYWHERE, spotAt } from "./pen.js";

/** @import { Backdrop, Settings } from "../protocol/types.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {{ masses: Mass[], springs: Spring[], colour: string }} Highlight Objects to draw in another colour. */

/**
 * @typedef {object} LargeDrawing
 * @property {SceneMirror} part What is to be drawn as paths.
 * @property {Pen} pen What to draw that with.
 * @property {(rims: Map<Mass, string>) => void} drawBulk Draws the rest.
 * @property {() => void} finish Draws what is in front.
 */

/**
 * @typedef {object} LateLooks
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette) => { objects: Set<object>, finish(): void } | undefined} draw
 *   The lab kit. It draws what is behind the plain objects, and returns the objects that it stands in for, with a
 *   function that draws what is in front.
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette, detailed: boolean) => void} landscape All that is behind a
 *   world in the open air, with the earth under its ground links.
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette, hasShadows?: boolean) => void} bodies Fills them.
 * @property {(scene: SceneMirror) => Set<object>} bracing The links that have a fill behind them.
 * @property {(scene: SceneMirror, palette: Palette, rims: Map<Mass, string>) => Map<Mass, string>} tint Adds the colours
 *   that masses take from their bodies to those that they take from skins.
 * @property {(pen: Pen, scene: SceneMirror) => void} shade Makes balls and boxes look solid.
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette) => void} ghosts Draws the entrants that others cover.
 * @property {(scene: SceneMirror) => SceneMirror} front The scene without them.
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette, options: { width: number, revealing: boolean, highlights: Highlight[] }) => LargeDrawing} large
 * @property {(pen: Pen, scene: SceneMirror, palette: Palette, draw: (pen: Pen) => void) => void} still Draws a
 *   background that covers the canvas, or copies it from an earlier frame.
 */

const WALL_PIXELS = 4;
/** The holes of the pegboard along the world's shorter side. */
const HOLES = 12;
/** The height of a garden's sky, as a share of the world's. */
const SKY = 0.2;
/** A scene with this many masses or links is drawn without effects. */
const CROWD = { masses: 1000, links: 3000 };
/** A scene with this many masses and links is large. One with entrants stays ordinary for longer, to keep its ghosts. */
const LARGE = { usually: 6000, inRace: 20_000 };
/** As paths, this many would stall the page, so they wait for the drawing of large scenes to load. */
const HUGE = 20_000;

/**
 * `scenery.js` and `lab-kit.js` put their backdrops here when they load.
 * @type {Partial<Record<Backdrop, (pen: Pen, settings: Settings, palette: Palette) => void>>}
 */
export const BACKDROPS = {};

/**
 * The painters that modules put here when they load.
 * @type {Partial<LateLooks>}
 */
export const lateLooks = {};

/** @param {Mass} mass */
const isLabMass = ({ parts }) => ["weight", "cart", "block", "clamp", "ring"].includes(parts.shape);
/** @param {Spring} link */
const isLabLink = ({ parts }) => ["pole", "plank", "cord"].includes(parts.style);

/** @param {SceneMirror} scene */
export function usesLabKit(scene) {
  const apparatus = scene.having("mass", isLabMass).size + scene.having("spring", isLabLink).size;
  return scene.settings.backdrop === "lab" || apparatus > 0;
}

/**
 * Whether the world is under a sky: things fall down, and nobody has chosen a background that has none.
 * @param {Settings} settings
 */
export function isOutdoors({ backdrop, gravity, gravity_direction }) {
  const hasSky = backdrop === "night" || (backdrop === "none" && !preferences.paper);
  return hasSky && gravity && Math.abs(gravity_direction) < 45;
}

/**
 * Whether the background ends at the walls. Any other covers the whole picture.
 * @param {Settings} settings
 */
export function isBoxed(settings) {
  const { backdrop, wall_left, wall_top, wall_right, wall_bottom } = settings;
  const hasWall = wall_left || wall_top || wall_right || wall_bottom;
  return hasWall && ["none", "paper"].includes(backdrop) && !isOutdoors(settings);
}

/** @param {SceneMirror} scene */
const isCrowded = ({ masses, springs }) => masses.size >= CROWD.masses || springs.size >= CROWD.links;

/** @param {SceneMirror} scene */
export const isLarge = ({ packed: { masses, springs }, objects }) =>
  masses.length + springs.length >= (objects.entrant.size > 0 ? LARGE.inRace : LARGE.usually);

/**
 * Whether bodies are filled and shaded. Lab apparatus has its own looks.
 * @param {SceneMirror} scene
 */
export const hasToyLooks = (scene) => !isCrowded(scene) && scene.settings.backdrop !== "lab";

/**
 * All that is behind the editor's marks: the landscape or the backdrop, the walls, and the fill of bodies.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 */
export function drawWorld(pen, scene, palette) {
  if (lateLooks.still && !isBoxed(scene.settings))
    lateLooks.still(pen, scene, palette, (pen) => drawBackground(pen, scene, palette));
  else drawBackground(pen, scene, palette);
  lateLooks.ghosts?.(pen, scene, palette);
  const front = lateLooks.front?.(scene) ?? scene;
  if (hasToyLooks(front)) lateLooks.bodies?.(pen, front, palette);
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 */
function drawBackground(pen, scene, palette) {
  const { settings } = scene;
  const { width, height, backdrop } = settings;
  const { scale } = pen.camera;
  const landscape = isOutdoors(settings) && lateLooks.landscape;
  const standing = [settings.wall_left, settings.wall_top, settings.wall_right, settings.wall_bottom];
  if (landscape) landscape(pen, scene, palette, !isCrowded(scene));
  else {
    pen.box(isBoxed(settings) ? { left: 0, right: width, bottom: 0, top: height } : EVERYWHERE, {
      fill: palette.board,
    });
    if (palette.board !== palette.paper && !isCrowded(scene) && !settings.grid_snap) drawHoles(pen, settings, palette);
    BACKDROPS[backdrop]?.(pen, settings, palette);
    drawGround(pen, scene, palette);
  }

  const isWooden = backdrop !== "lab" && backdrop !== "garden";
  const pixels = isWooden ? clamp((Math.min(width, height) * scale) / 45, WALL_PIXELS, 12) : WALL_PIXELS;
  const out = pixels / 2 / scale;
  const corners = [
    { x: -out, y: -out },
    { x: -out, y: height + out },
    { x: width + out, y: height + out },
    { x: width + out, y: -out },
  ].map((corner) => spotAt(corner));
  const sides = corners.map((from, i) => ({ from, to: corners[(i + 1) % 4] }));
  // In the open air the floor is the ground, and the ceiling is a pane of glass on two posts.
  if (landscape && standing[1])
    pen.lines([sides[1]], { stroke: "#ffffff", width: pixels, alpha: palette.isDark ? 0.1 : 0.5 });
  const walls = sides.filter((_, i) => standing[i] && !(landscape && i % 2));
  pen.lines(walls, {
    stroke: isWooden ? blend(palette.frame, "#000000", 0.25) : palette.wall,
    width: pixels,
    round: true,
  });
  if (isWooden) pen.lines(walls, { stroke: palette.frame, width: pixels - 3, round: true });
}

/**
 * The holes that make the plain board a pegboard.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Palette} palette
 */
function drawHoles(pen, { width, height }, palette) {
  // However long and thin the world is, there are only so many.
  const step = Math.max(Math.min(width, height) / HOLES, Math.max(width, height) / HOLES / 4);
  const holes = [];
  for (let x = (width % step) / 2 + step / 2; x < width - step / 4; x += step)
    for (let y = step / 2; y < height; y += step) holes.push(spotAt({ x, y }, step / 14));
  pen.circles(holes, { fill: blend(palette.board, palette.outside, 0.45) }, { exact: true });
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
    thickness:
      preferences.thickness *
      clamp(spacing / 45, 0.25, settings.backdrop === "lab" ? 1 : settings.colouring === "tension" ? 2 : 1.4),
  };
}

/**
 * Every object, from the back to the front.
 * @param {Pen} pen
 * @param {SceneMirror} whole
 * @param {Palette} palette
 * @param {"paused" | "running" | "picture"} view While paused, what is hidden shows faintly, so that it can be edited.
 *   Otherwise the links inside a filled body are faint, so that it shows as one thing.
 *   While running, the arcs of hinge springs cannot be picked and would only hide the motion, so they are left out.
 * @param {Highlight[]} [highlights] Only a large scene shows them.
 * @returns {SceneMirror} The scene, or the part of a large one that has been drawn in full.
 */
export function drawObjects(pen, whole, palette, view, highlights = []) {
  const revealing = view === "paused";
  const width = sizesFor(whole, pen.camera.scale).thickness;
  const large = isLarge(whole) ? lateLooks.large?.(pen, whole, palette, { width, revealing, highlights }) : undefined;
  if (!large && whole.masses.size + whole.springs.size >= HUGE) return new SceneMirror(whole.settings);
  const scene = large?.part ?? lateLooks.front?.(whole) ?? whole;
  const rims = drawSkins(pen, scene, palette, whole);
  large?.drawBulk(rims);
  const kit = lateLooks.draw?.(pen, scene, palette);
  const toy = !large && hasToyLooks(scene) ? lateLooks : {};
  const faint = revealing || scene.settings.colouring === "tension" ? undefined : toy.bracing?.(scene);
  drawSprings(pen, scene, palette, { width, revealing, rims, faint, drawn: kit?.objects });
  drawHinges(pen, scene, palette, view === "running");
  drawMasses(large?.pen ?? pen, scene, palette, revealing, toy.tint?.(scene, palette, rims) ?? rims, kit?.objects);
  // The lab kit has highlights of its own.
  if (!kit) toy.shade?.(pen, scene);
  kit?.finish();
  large?.finish();
  return large?.part ?? whole;
}

/**
 * The world, with the sky that its backdrop has above it.
 * @param {Settings} settings
 */
export function worldBox(settings) {
  return { left: 0, right: settings.width, bottom: 0, top: settings.height + headroomOf(settings) };
}

/**
 * How far the picture reaches above the top wall.
 * @param {Settings} settings
 */
export function headroomOf({ backdrop, height }) {
  return backdrop === "garden" ? SKY * height : 0;
}
