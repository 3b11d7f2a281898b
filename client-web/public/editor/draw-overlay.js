// What the editor draws under and over the scene: the grid, selections, held masses, and previews of new objects.

import { drawRings } from "../canvas/draw-masses.js";
import { isLarge, sizesFor } from "../canvas/draw-scene.js";
import { colourOf } from "../canvas/palette.js";
import { DASH, spotAt } from "../canvas/pen.js";
import { addToGroup } from "../common/group-by.js";
import { MASS_PART_DEFAULTS } from "../protocol/tables.js";
import { discOf } from "../scene/geometry.js";
import { lookUp } from "../scene/scene.js";
import { arcOf } from "../scene/solids.js";
import { handlesOf } from "../tools/handles.js";
import { drawOthers, drawTug } from "./draw-others.js";

/** @import { Palette } from "../canvas/palette.js" */
/** @import { Pen, Spot } from "../canvas/pen.js" */
/** @import { Id } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { BuildPlan } from "./builder.js" */
/** @import { RoomState, Selecting, ToolState, Viewport } from "./interfaces.js" */

const FINEST_GRID_PIXELS = 8;
/** Pixels that a glow reaches at least. */
const MIN_GLOW = 3;
const MAX_VELOCITY_ARROWS = 200;
/** Wide lines are slow to paint. A larger selection is only recoloured, and the others' share this many among them. */
const MAX_GLOWING = 1200;
/** In a large scene, the most that glow, and how many the others' selections share when they are recoloured. */
const IN_LARGE = { glowing: 200, recoloured: 10_000 };

/**
 * The edge of the world, the grid that masses snap to, and the drawing board that tells building from simulating.
 * @param {Pen} pen
 * @param {RoomState & ToolState} editor
 * @param {Palette} palette
 */
export function drawGrid(pen, { scene: { settings }, tools, room }, palette) {
  const { grid_snap, grid_size, width, height } = settings;
  const building = tools.name === "construct" && !room.status.running;
  const world = { left: 0, right: width, bottom: 0, top: height };
  const faint = { stroke: palette.spring, alpha: 0.25 };
  if (!room.status.running && settings.backdrop !== "lab") pen.box(world, faint);
  if (building) pen.box(world, { fill: palette.pushing, alpha: 0.1 });
  if (!(grid_snap || building) || grid_size < 1e-6) return;
  const step = grid_size * Math.ceil(FINEST_GRID_PIXELS / (grid_size * pen.camera.scale));
  pen.grid(settings, step, building ? { stroke: palette.pushing, alpha: 0.2 } : faint);
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Iterable<Id>} ids
 * @param {string} colour
 * @param {number} alpha
 */
export function drawGlow(pen, scene, ids, colour, alpha) {
  const grow = Math.max(pen.leastRadius, MIN_GLOW);
  /** @type {Map<number, import("../scene/scene.js").Spring[]>} */
  const byWidth = new Map();
  const usual = sizesFor(scene, pen.camera.scale).thickness;
  for (const link of lookUp(scene.springs, ids)) {
    const { solid, kind, thickness } = link.parts;
    addToGroup(byWidth, solid || kind === "rod" ? thickness * pen.camera.scale + 2 : usual, link);
  }
  for (const [width, links] of byWidth) pen.lines(links, { stroke: colour, width: width + grow * 1.2, alpha });
  const arcs = lookUp(scene.objects.hinge, ids).map((hinge) => arcOf(scene, hinge));
  const rings = lookUp(scene.objects.skin, ids).map((skin) => scene.massesOf(skin).map(discOf));
  pen.paths(arcs, { stroke: colour, width: 4 * grow, alpha, round: true });
  pen.paths(
    rings.map((ring) => [...ring, ring[0]]),
    { stroke: colour, width: 7 * grow, alpha, round: true },
  );
  pen.circles(lookUp(scene.masses, ids), { fill: colour, alpha }, { grow });
}

/**
 * Whether so many selected objects are recoloured as the scene is drawn, with nothing added over them or under.
 * @param {SceneMirror} scene
 * @param {number} count
 */
const areRecoloured = (scene, count) => isLarge(scene) && count > IN_LARGE.glowing;

/**
 * The others' selections, each cut to its share of what can be shown.
 * @param {RoomState} editor
 */
function selectionsOfOthers({ room, scene }) {
  const selecting = room.others.filter((member) => member.selection?.length);
  const count = selecting.reduce((sum, { selection }) => sum + (selection?.length ?? 0), 0);
  const glow = !areRecoloured(scene, count);
  const share = (glow ? MAX_GLOWING : IN_LARGE.recoloured) / selecting.length;
  return selecting.map((member) => ({ ids: member.selection?.slice(0, share) ?? [], colour: colourOf(member), glow }));
}

/**
 * The selections that a large scene shows in its own drawing. This member's is in front.
 * @param {RoomState & Selecting} editor
 * @param {Palette} palette
 * @returns {import("../canvas/draw-scene.js").Highlight[]}
 */
export function recolouredIn(editor, { accent }) {
  const { scene, selection, selected } = editor;
  if (!isLarge(scene)) return [];
  const others = selectionsOfOthers(editor).flatMap(({ ids, colour, glow }) =>
    glow ? [] : { masses: lookUp(scene.masses, ids), springs: lookUp(scene.springs, ids), colour },
  );
  const own = { masses: selected.mass, springs: selected.spring, colour: accent };
  return areRecoloured(scene, selection.size) ? [...others, own] : others;
}

/**
 * The glows: everyone's selection, what the pointer is over, and what a blow-up is blamed on.
 * @param {Pen} pen
 * @param {RoomState & Selecting & ToolState} editor
 * @param {Palette} palette
 */
export function drawHighlights(pen, editor, palette) {
  const { room, scene, selection, overlay } = editor;
  for (const { ids, colour, glow } of selectionsOfOthers(editor)) if (glow) drawGlow(pen, scene, ids, colour, 0.3);
  if (selection.size <= MAX_GLOWING && !areRecoloured(scene, selection.size))
    drawGlow(pen, scene, selection, palette.accent, 0.35);
  if (overlay.hover !== undefined) drawGlow(pen, scene, [overlay.hover], palette.accent, 0.22);
  if (room.status.blow_up) drawGlow(pen, scene, [room.status.blow_up.culprit], palette.alarm, 0.8);
}

/**
 * @param {Pen} pen
 * @param {RoomState & Selecting} editor
 * @param {Palette} palette
 */
function drawSelection(pen, editor, { accent, paper }) {
  const selected = editor.selectedMasses;
  if (editor.selection.size > MAX_GLOWING) pen.lines(editor.selectedSprings, { stroke: accent, width: 0.5 });
  // A rim tells a selected mass from those that have taken a body's colour.
  const isFew = selected.length <= MAX_VELOCITY_ARROWS;
  pen.circles(
    selected.filter(({ parts }) => parts === MASS_PART_DEFAULTS),
    { fill: accent, stroke: isFew ? paper : undefined, width: 1.5 },
    { grow: isFew ? 1.5 : 0 },
  );
  drawRings(pen, selected, accent);
  if (!editor.room.status.running && isFew) drawVelocities(pen, selected, accent);
}

/**
 * Over the scene.
 * @param {Pen} pen
 * @param {RoomState & Selecting & Viewport & ToolState} editor
 * @param {Palette} palette
 * @param {SceneMirror} part Those of the scene's objects that have been drawn in full.
 */
export function drawOverlay(pen, editor, palette, part) {
  const { scene, overlay, room } = editor;
  const { accent } = palette;
  const isRecoloured = areRecoloured(scene, editor.selection.size);
  if (!isRecoloured) drawSelection(pen, editor, palette);
  const hinges = editor.selected.hinge.filter(({ id }) => !isRecoloured || part.objects.hinge.has(id));
  // A fill hides the glow that is under it.
  pen.paths(
    hinges.map((hinge) => arcOf(scene, hinge)),
    { stroke: accent, width: 4, round: true },
  );
  drawOthers(pen, editor);

  for (const plan of editor.builder.unconfirmed) drawPlan(pen, plan, palette);
  if (overlay.plan) drawPlan(pen, overlay.plan, palette);
  if (overlay.tug) drawTug(pen, overlay.tug.from, spotAt(overlay.tug.to), accent);
  if (overlay.draft) pen.circles([overlay.draft], { stroke: accent, width: 2 }, { grow: 5 });
  if (overlay.box) {
    pen.box(overlay.box, { fill: accent, alpha: 0.08 });
    pen.box(overlay.box, { stroke: accent });
  }

  const handles = handlesOf(editor);
  if (handles) {
    const ink = { fill: palette.paper, stroke: accent, width: 1.5 };
    const top = spotAt({ x: handles.rotate.x, y: handles.box.top });
    pen.box(handles.box, { stroke: accent, alpha: 0.7 });
    pen.lines([{ from: top, to: spotAt(handles.rotate) }], { stroke: accent, alpha: 0.7 });
    pen.circles([spotAt(handles.rotate)], ink, { grow: 6 - pen.leastRadius });
    pen.circles([spotAt(handles.scale)], ink, { grow: 5 - pen.leastRadius, square: true });
  }

  const culprit = room.status.blow_up?.culprit ?? -1;
  const spring = scene.springs.get(culprit);
  const marked = spring ? [spring.from, spring.to] : lookUp(scene.masses, [culprit]);
  pen.circles(marked, { stroke: palette.alarm, width: 2.5 }, { grow: 11 });
  if (editor.crosshair) drawCrosshair(pen, editor.crosshair, accent);
}

/**
 * Hollow and dashed, so that nobody takes it for something that the room has.
 * @param {Pen} pen
 * @param {BuildPlan} plan
 * @param {Palette} palette
 */
function drawPlan(pen, { masses, springs }, { accent, paper }) {
  pen.lines(springs, { stroke: accent, width: 1.5, dash: DASH });
  pen.circles(masses, { fill: paper, stroke: accent, width: 1.5 });
  const nails = masses.filter((mass) => mass.fixed);
  pen.circles(nails, { fill: accent }, { grow: -2.5 });
}

/**
 * An arrow as long as the mass would travel in a quarter of a time unit, so that a throw shows while paused.
 * @param {Pen} pen
 * @param {import("../scene/scene.js").Mass[]} masses
 * @param {string} stroke
 */
function drawVelocities(pen, masses, stroke) {
  const pixel = 1 / pen.camera.scale;
  const lines = masses.flatMap((from) => {
    const length = Math.min(Math.hypot(from.vx, from.vy) / 4, 150 * pixel);
    if (length < 12 * pixel) return [];
    const angle = Math.atan2(from.vy, from.vx);
    const tip = offset(from, angle, length);
    return [from, offset(tip, angle + 2.6, 7 * pixel), offset(tip, angle - 2.6, 7 * pixel)].map((end) => ({
      from: end,
      to: tip,
    }));
  });
  pen.lines(lines, { stroke, width: 1.5 });
}

/**
 * @param {Pen} pen
 * @param {import("../protocol/types.js").Point} point
 * @param {string} stroke
 */
function drawCrosshair(pen, point, stroke) {
  const middle = spotAt(point);
  const arms = [0, 1, 2, 3].map((quarter) => {
    const [from, to] = [7, 18].map((pixels) => offset(middle, (quarter * Math.PI) / 2, pixels / pen.camera.scale));
    return { from, to };
  });
  pen.lines(arms, { stroke, width: 2 });
}

/**
 * @param {Spot} spot
 * @param {number} angle
 * @param {number} length
 */
function offset({ shownX, shownY }, angle, length) {
  return spotAt({ x: shownX + length * Math.cos(angle), y: shownY + length * Math.sin(angle) });
}
