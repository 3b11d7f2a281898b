// The scene itself, as it is also exported.

import { clamp } from "../common/numbers.js";
import { preferences } from "../common/preferences.js";
import { STRAIN_STEPS } from "./palette.js";
import { spotAt } from "./pen.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Body, Link, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

const WALL_PIXELS = 4;
/** A change of length smaller than this may be only the rounding in frames. */
const NOISE = 0.06;

/**
 * The paper and the walls.
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Palette} palette
 */
export function drawWorld(pen, settings, palette) {
  const { width, height } = settings;
  const thick = WALL_PIXELS / pen.camera.scale;
  const paper = { left: 0, right: width, bottom: 0, top: height };
  pen.box(paper, { fill: palette.paper });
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
  // A wall that is off has no thickness, and its outline is a faint line.
  for (const [on, box] of walls) pen.box(box, on ? { fill: palette.wall } : { stroke: palette.dots });
}

/**
 * Sizes in pixels. They shrink as a scene gets crowded, so that a fine cloth does not turn into a blot.
 * @param {SceneMirror} scene
 * @param {number} scale
 */
export function sizesFor({ masses, settings }, scale) {
  const spacing = Math.sqrt((settings.width * settings.height) / (masses.size + 1)) * scale;
  return { radius: clamp(spacing / 12, 1, 5), thickness: preferences.thickness * clamp(spacing / 45, 0.25, 1) };
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 */
export function drawSprings(pen, scene, palette) {
  if (!scene.settings.show_springs) return;
  const width = sizesFor(scene, pen.camera.scale).thickness;
  if (preferences.tension) {
    for (const [index, springs] of byStrain(scene.springs).entries()) {
      pen.lines(springs, { stroke: palette.strains[index], width });
    }
  } else {
    pen.lines(scene.springs.values(), { stroke: palette.spring, width });
  }
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 */
export function drawMasses(pen, { masses, settings }, palette) {
  /** @type {Body[][]} */
  const [free, nails] = [[], []];
  for (const body of masses.values()) (body.fixed ? nails : free).push(body);
  pen.balls(free, { fill: palette.mass });
  drawNails(pen, nails, palette);

  const centre = settings.centre === null ? undefined : masses.get(settings.centre);
  const middle =
    settings.centring || settings.attraction ? [spotAt({ x: settings.width / 2, y: settings.height / 2 })] : [];
  pen.balls(centre ? [centre] : middle, { stroke: palette.wall, width: 1.5 }, { grow: 6, square: true });
}

/**
 * A nail is a ring around a pin, so that it differs from a mass in shape and not only in colour.
 * @param {Pen} pen
 * @param {Body[]} nails
 * @param {Palette} palette
 */
function drawNails(pen, nails, palette) {
  pen.balls(nails, { fill: palette.paper, stroke: palette.mass, width: 2 }, { grow: 1.5 });
  pen.balls(nails, { fill: palette.mass }, { grow: -2.5 });
}

/** Kept between frames, to spare an allocation as large as the scene. */
let forces = new Float64Array(0);

/**
 * Sorts springs by their force against the scene's mean, since a bridge and a jelly differ a thousandfold in both
 * force and stretch.
 * @param {Map<number, Link>} springs
 */
function byStrain(springs) {
  if (forces.length < springs.size) forces = new Float64Array(2 * springs.size);
  let index = 0;
  let sum = 0;
  for (const { from, to, stiffness, rest_length } of springs.values()) {
    const stretch = Math.sqrt((from.shownX - to.shownX) ** 2 + (from.shownY - to.shownY) ** 2) - rest_length;
    const force = stiffness * (stretch - clamp(stretch, -NOISE, NOISE));
    forces[index++] = force;
    // The second term keeps the colours pale while everything is close to rest.
    sum += 0.5 * Math.abs(force) + 0.12 * stiffness;
  }
  const usual = sum / springs.size || 1;
  /** @type {Link[][]} */
  const shades = Array.from({ length: 2 * STRAIN_STEPS + 1 }, () => []);
  index = 0;
  for (const spring of springs.values()) {
    const force = forces[index++];
    const strain = clamp((1.35 * force) / (Math.abs(force) + usual), -1, 1) || 0;
    shades[Math.round((strain + 1) * STRAIN_STEPS)].push(spring);
  }
  return shades;
}
