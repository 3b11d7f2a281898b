// The lab's wall and bench, and what stands on the bench without being an object: tracks, stands and their bases.

import { materialsFor } from "./lab-palette.js";
import { EVERYWHERE } from "./pen.js";

/** @import { Point, Settings } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Materials } from "./lab-palette.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

/** Tiles smaller than this many pixels are left out. */
const SMALLEST_TILE = 8;

/**
 * How far up the world the bench's top reaches. It is seen a little from above, and its front edge is the world's floor.
 * @param {Settings} settings
 */
export function benchDepth({ width, height }) {
  return Math.min(0.04 * width, 0.12 * height);
}

/**
 * It fills the screen, and not only the world.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Palette} palette
 */
export function drawLab(pen, settings, palette) {
  const { wall, tiles, bench, benchEdge, cupboard } = materialsFor(palette);
  const { camera } = pen;
  const depth = benchDepth(settings);
  pen.box(EVERYWHERE, { fill: wall });
  const tile = 2 * depth;
  if (tile * camera.scale >= SMALLEST_TILE) {
    const [left, right] = [0, camera.width].map((x) => camera.toWorld({ x, y: 0 }).x);
    const first = Math.floor(left / tile);
    const joints = Array.from({ length: Math.min((right - left) / tile, camera.width) + 2 }, (_, i) =>
      [0, 2].map((row) => ({ x: (first + i) * tile, y: depth + row * tile })),
    );
    const courses = [1, 2].map((row) => [left, right].map((x) => ({ x, y: depth + row * tile })));
    pen.paths([...joints, ...courses], { stroke: tiles, width: 1.5 });
  }
  pen.box({ ...EVERYWHERE, top: depth }, { fill: bench });
  pen.box({ ...EVERYWHERE, top: 0 }, { fill: benchEdge });
  pen.box({ ...EVERYWHERE, top: -0.5 * depth }, { fill: cupboard });
}

/**
 * Round steel bars.
 * @param {Pen} pen
 * @param {Point[][]} bars
 * @param {number} thickness
 * @param {Materials} materials
 */
export function drawSteel(pen, bars, thickness, { steel, steelShade, steelGleam }) {
  const width = Math.max(thickness * pen.camera.scale, 2);
  pen.paths(bars, { stroke: steelShade, width, round: true });
  pen.paths(bars, { stroke: steel, width: 0.68 * width, round: true });
  pen.paths(bars, { stroke: steelGleam, width: 0.2 * width, round: true, alpha: 0.8 });
}

/**
 * The cast-iron foot of a stand, under each place.
 * @param {Pen} pen
 * @param {Point[]} places
 * @param {number} thickness Of the pole that it holds.
 * @param {Materials} materials
 */
export function drawBases(pen, places, thickness, { iron }) {
  const half = [
    [4.2, -0.6],
    [3.8, 0.6],
    [1.1, 0.9],
    [0.9, 2],
  ];
  const outline = [...half, ...half.map(([x, y]) => [-x, y]).reverse()];
  const feet = places.map((at) => outline.map(([x, y]) => ({ x: at.x + x * thickness, y: at.y + y * thickness })));
  pen.paths(feet, { fill: iron });
}

/**
 * A stand from the bench up to a clamp that no pole holds.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Mass} clamp
 * @param {Materials} materials
 */
export function drawStand(pen, settings, { shownX: x, shownY, radius }, materials) {
  const foot = { x, y: 0.4 * benchDepth(settings) };
  if (shownY <= foot.y) return;
  drawSteel(pen, [[foot, { x, y: shownY + 1.5 * radius }]], 0.55 * radius, materials);
  drawBases(pen, [foot], 0.55 * radius, materials);
}

/**
 * A level rail is a track under its masses, which runs on where there is no wall. An upright one is a rod through them.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Mass[]} masses Those that are on rails.
 * @param {Materials} materials
 */
export function drawRails(pen, settings, masses, materials) {
  const { width, height, wall_left, wall_right } = settings;
  const [depth, isLab] = [benchDepth(settings), settings.backdrop === "lab"];
  const foot = isLab ? 0.4 * depth : 0;
  const level = masses.filter(({ parts }) => parts.rail === "horizontal");
  const span = { left: isLab && !wall_left ? -Infinity : 0, right: isLab && !wall_right ? Infinity : width };
  for (const top of new Set(level.map(({ shownY, radius }) => shownY - radius))) {
    const bottom = top - 0.42 * depth;
    for (const x of isLab && bottom > foot ? [0.2 * width, 0.8 * width] : []) {
      for (const [reach, to] of [
        [0.16 * depth, bottom],
        [0.6 * depth, Math.min(foot + 0.18 * depth, bottom)],
      ])
        pen.box({ left: x - reach, right: x + reach, bottom: foot, top: to }, { fill: materials.iron });
    }
    pen.box({ ...span, bottom, top }, { fill: materials.steelShade });
    pen.box({ ...span, bottom: bottom + 0.07 * depth, top: top - 0.05 * depth }, { fill: materials.steel });
    pen.box({ ...span, bottom: top - 0.16 * depth, top: top - 0.05 * depth }, { fill: materials.steelGleam });
  }
  const places = [...new Set(masses.filter(({ parts }) => parts.rail === "vertical").map(({ shownX }) => shownX))];
  const rods = places.map((x) => [foot, 0.96 * height].map((y) => ({ x, y })));
  drawSteel(pen, rods, 0.25 * depth, materials);
  drawBases(pen, isLab ? rods.map(([bottom]) => bottom) : [], 0.25 * depth, materials);
}
