// The sky, hills and ground around a world in which things fall. They fill the screen, and not only the world.

import { discOf } from "../scene/geometry.js";
import { drawGround, isGround } from "./draw-solids.js";
import { curve } from "./outlines.js";
import { blend } from "./palette.js";
import { EVERYWHERE, spotAt } from "./pen.js";

/** @import { Point, Settings } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{ sky: string[], hills: string[], cloud: string, turf: string }} Colours */

/** The sky is flat bands, which a software rasteriser fills much faster than a gradient. */
const BANDS = 32;
/** Pixels between the points of a hill's outline. */
const HILL_STEP = 16;
/** With less than this many pixels to the landscape's unit, its details are too small and too many to draw. */
const SMALLEST_UNIT = 100;

/** @type {(horizon: string, zenith: string) => string[]} */
const bands = (horizon, zenith) => Array.from({ length: BANDS }, (_, i) => blend(horizon, zenith, i / BANDS));
// All that is behind the objects stays close to the sky in lightness, so that they keep their contrast.
const DAY = { sky: bands("#f2faff", "#a9d6fb"), hills: ["#d3ecec", "#c2e6cb"], cloud: "#f7fcff", turf: "#7ccb62" };
const DUSK = { sky: bands("#453a72", "#101633"), hills: ["#302e60", "#232850"], cloud: "#2e3162", turf: "#3b8551" };

/**
 * A number from 0 to 1 that looks random, and is always the same for the same two.
 * @param {number} index
 * @param {number} salt
 */
export function noise(index, salt) {
  return Math.abs(Math.sin(index * 12.9898 + salt * 78.233) * 43758.5453) % 1;
}

/**
 * The length that the landscape is laid out in, so that it is the same for everyone.
 * @param {Settings} settings
 */
export const unitOf = ({ width, height }) => Math.min(width, height);

/**
 * How far below the floor the turf reaches. It is seen a little from above, so shadows can lie on it.
 * @param {Settings} settings
 */
export const turfDepth = (settings) => 0.035 * unitOf(settings);

/**
 * The left and right of what is on the screen, and a little more.
 * @param {Pen} pen
 */
const spanOf = ({ camera }) => [-HILL_STEP, camera.width + HILL_STEP].map((x) => camera.toWorld({ x, y: 0 }).x);

/**
 * Makes one thing in each stretch of land that is on the screen, unless they would be too small to see.
 * @template T
 * @param {Pen} pen
 * @param {number} unit
 * @param {number} spacing As a share of the unit.
 * @param {(x: number, index: number) => T} make
 */
export function strew(pen, unit, spacing, make) {
  if (unit * pen.camera.scale < SMALLEST_UNIT) return [];
  const [left, right] = spanOf(pen).map((x) => Math.floor(x / spacing / unit));
  return Array.from({ length: right - left + 3 }, (_, i) => {
    const index = left - 1 + i;
    return make((index + 0.7 * noise(index, 1)) * spacing * unit, index);
  });
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {number} low The height of the lowest, as a share of the world's.
 */
export function drawStars(pen, settings, low) {
  // They shrink with the world, so that none is taken for a mass.
  const size = Math.min((unitOf(settings) * pen.camera.scale) / 400, 1);
  for (const [salt, [spacing, grow, alpha]] of [
    [0.016, 0.8, 0.35],
    [0.07, 1.2, 0.6],
  ].entries()) {
    const height = (/** @type {number} */ i) => (low + (1.7 - low) * noise(i, 2 + 7 * salt)) * settings.height;
    const stars = strew(pen, unitOf(settings), spacing, (x, i) => spotAt({ x, y: height(i) }));
    pen.circles(stars, { fill: "#c5cdff", alpha }, { exact: true, grow: grow * size });
  }
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {boolean} detailed Whether there is time for more than flat colour.
 */
export function drawLandscape(pen, scene, palette, detailed) {
  const { settings } = scene;
  const colours = palette.isDark ? DUSK : DAY;
  const sky = detailed ? colours.sky : [colours.sky[BANDS / 2]];
  const band = (1.2 * settings.height) / BANDS;
  for (const [i, fill] of sky.entries()) {
    // Each overlaps what is below it, or smoothing would leave a seam.
    const bottom = i === 0 && !settings.wall_bottom ? -Infinity : i * band - 3 / pen.camera.scale;
    pen.box({ ...EVERYWHERE, bottom, top: i === sky.length - 1 ? Infinity : (i + 1) * band }, { fill });
  }
  if (detailed && palette.isDark) drawStars(pen, settings, 0.35);
  if (detailed) drawClouds(pen, settings, colours);
  if (!settings.wall_bottom) return drawGround(pen, scene, palette);
  if (detailed) drawHills(pen, settings, colours);
  drawEarth(pen, scene, palette, colours, detailed);
}

/**
 * Each is a row of discs on one flat base.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Colours} colours
 */
function drawClouds(pen, settings, { cloud: fill }) {
  const unit = unitOf(settings);
  const clouds = strew(pen, unit, 0.62, (x, i) => ({
    x,
    y: (0.58 + 0.34 * noise(i, 3)) * settings.height,
    size: (0.03 + 0.02 * noise(i, 4)) * unit,
  }));
  for (const { x, y, size } of clouds) {
    const puffs = [0.7, 1.15, 0.8].map((radius, i) =>
      spotAt({ x: x + 1.3 * (i - 1) * size, y: y + radius * size }, radius * size),
    );
    pen.circles(puffs, { fill }, { exact: true });
    pen.box({ left: x - 1.3 * size, right: x + 1.3 * size, bottom: y, top: y + size }, { fill });
  }
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Colours} colours
 */
function drawHills(pen, settings, { hills }) {
  const { camera } = pen;
  const [unit, [left, right]] = [unitOf(settings), spanOf(pen)];
  if (unit * camera.scale < SMALLEST_UNIT) return;
  for (const [near, fill] of hills.entries()) {
    // The far hills slide past more slowly than the near ones as the camera moves.
    const drift = (0.5 - 0.25 * near) * (camera.x - settings.width / 2);
    const ridge = curve(Math.ceil(camera.width / HILL_STEP), (t) => {
      const x = left + t * (right - left);
      const phase = ((x - drift) / unit) * (3.1 + 1.3 * near) + 2 * near;
      return { x, y: unit * (0.2 - 0.11 * near) * (1 + 0.35 * Math.sin(phase) + 0.18 * Math.sin(2.3 * phase + 1)) };
    });
    pen.paths([[{ x: left, y: 0 }, ...ridge, { x: right, y: 0 }]], { fill });
  }
}

/**
 * The ground links on the screen, each from left to right. Those with no colour are grassy slopes, and one that meets a
 * side wall goes on level beyond it.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 */
function slopesOf(pen, scene) {
  const { settings } = scene;
  const [left, right] = spanOf(pen);
  const reach = 0.01 * unitOf(settings);
  /** @type {Point[][][]} */
  const [slopes, beyond, coloured] = [[], [], []];
  for (const { from, to, parts } of scene.having("spring", isGround)) {
    const [a, b] = [from, to].map(discOf).sort((p, q) => p.x - q.x);
    if (b.x > left && a.x < right) (parts.colour ? coloured : slopes).push([a, b]);
    if (parts.colour) continue;
    if (settings.wall_left && a.x < reach && b.x >= reach && a.x > left) beyond.push([{ x: left, y: a.y }, a]);
    const edge = settings.width - reach;
    if (settings.wall_right && b.x > edge && a.x <= edge && b.x < right) beyond.push([b, { x: right, y: b.y }]);
  }
  return { slopes: [...slopes, ...beyond], beyond, coloured };
}

/**
 * The floor, the hills that someone has drawn on it, and the turf on both.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {Colours} colours
 * @param {boolean} detailed
 */
function drawEarth(pen, scene, palette, { turf }, detailed) {
  const { earth, grass } = palette;
  const [unit, depth] = [unitOf(scene.settings), turfDepth(scene.settings)];
  const { slopes, beyond, coloured } = slopesOf(pen, scene);
  /** @type {(pieces: Point[][], floorOf: (y: number) => number) => Point[][]} */
  const under = (pieces, floorOf) =>
    pieces.map(([a, b]) => [a, b, { x: b.x, y: floorOf(b.y) }, { x: a.x, y: floorOf(a.y) }]);
  /** @param {number} x */
  const heightAt = (x) =>
    slopes.reduce(
      (top, [a, b]) => (a.x <= x && x < b.x ? Math.max(top, a.y + ((b.y - a.y) * (x - a.x)) / (b.x - a.x)) : top),
      0,
    );
  /** @type {typeof strew<import("./pen.js").Circle>} */
  const details = (...how) => (detailed ? strew(...how) : []);

  pen.box({ ...EVERYWHERE, top: 0 }, { fill: earth });
  pen.box({ ...EVERYWHERE, top: 0, bottom: -depth }, { fill: turf });
  pen.box({ ...EVERYWHERE, top: 0, bottom: -0.18 * depth }, { fill: grass });
  // No grass grows under a hill.
  pen.paths(
    under([...slopes, ...coloured], () => -1.1 * depth),
    { fill: earth, stroke: earth },
  );
  const pebbles = details(pen, unit, 0.04, (x, i) => {
    const top = heightAt(x);
    return spotAt(
      { x, y: top - 2.4 * depth - (top + 0.6 * unit) * noise(i, 5) ** 2 },
      (0.12 + 0.2 * noise(i, 6)) * depth,
    );
  });
  pen.circles(pebbles, { fill: blend(earth, "#000000", 0.1) }, { exact: true });
  pen.paths(
    under(slopes, (y) => y - depth),
    { fill: turf, stroke: turf },
  );
  const fringe = details(pen, unit, 0.0385, (x, i) => {
    const radius = (0.5 + 0.2 * noise(i, 7)) * depth;
    // On a steep slope a tuft would stick out into the air.
    const [before, at, after] = [x - radius, x, x + radius].map(heightAt);
    const isBare = at - Math.min(before, after) > 0.55 * radius || coloured.some(([a, b]) => a.x <= x && x < b.x);
    return spotAt({ x, y: at - 0.8 * depth }, isBare ? 0 : radius);
  });
  pen.circles(
    fringe.filter(({ radius }) => radius > 0),
    { fill: turf },
    { exact: true },
  );
  pen.paths(
    under(beyond, (y) => y - 0.18 * depth),
    { fill: grass },
  );
  drawGround(pen, scene, palette, true);
}
