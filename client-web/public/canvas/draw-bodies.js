// Fills bodies with colour, shades balls, and casts shadows on the ground. Loading this module adds them to the drawing
// of every scene that is not crowded.

import { addToGroup } from "../common/group-by.js";
import { preferences } from "../common/preferences.js";
import { boxAround, discOf } from "../scene/geometry.js";
import { bodiesOf } from "./bodies.js";
import { squashed } from "./draw-masses.js";
import { isOutdoors, lateLooks } from "./draw-scene.js";
import { turfDepth } from "./landscape.js";
import { curve, ellipse } from "./outlines.js";
import { blend } from "./palette.js";
import { spotAt } from "./pen.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, SceneMirror, Spring } from "../scene/scene.js" */
/** @import { Body } from "./bodies.js" */
/** @import { Pen } from "./pen.js" */

/** With more links than this in all faces, bodies have no rounded edge, as wide lines are slow to paint. */
const MOST_PADDED = 250;
/** What a fill is mixed with on a dark background. Black would make yellows muddy. */
const DIM = "#45427a";
/** With more bodies or balls than this, shadows and shading are too small to see and slow to paint. */
const MOST_SHADED = 150;
/** A ball of fewer pixels' radius is flat. */
const SMALLEST_SHADED = 4.5;
/** A shadow has faded away when its body is this share of the world's height above the floor. */
const SHADOW_REACH = 0.6;
/** The side of a ball that is away from the light: half the rim, and back along half an ellipse. */
const CRESCENT = curve(48, (t) => {
  const [along, out] = [Math.cos(2 * Math.PI * t), Math.abs(Math.sin(2 * Math.PI * t)) * (t < 0.5 ? 1 : 0.6)];
  return { x: Math.SQRT1_2 * (along + out), y: Math.SQRT1_2 * (along - out) };
});
/** The two edges of a box that face the light. */
const BEVEL = [
  [-1, -1],
  [-1, 1],
  [1, 1],
  [0.76, 0.76],
  [-0.76, 0.76],
  [-0.76, -0.76],
];

/**
 * Whoever knows more about a body, as a race does of its entrants, may say what colour it is filled with.
 * @type {{ of?: (scene: SceneMirror, mass: Mass) => string | undefined }} It is given a body's first mass, and returns `#rrggbb`.
 */
export const livery = {};

/**
 * Twice the area of a triangle, positive if its corners go anticlockwise.
 * @type {(a: Point, b: Point, c: Point) => number}
 */
const turn = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

/**
 * The convex hull, by Andrew's monotone chain.
 * @param {Point[]} points
 */
function hullOf(points) {
  const sorted = [...points].sort((a, b) => a.x - b.x || a.y - b.y);
  return [sorted, [...sorted].reverse()].flatMap((side) => {
    /** @type {Point[]} */
    const chain = [];
    for (const point of side) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain;
  });
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Body[]} bodies
 */
function drawShadows(pen, scene, bodies) {
  const depth = turfDepth(scene.settings);
  for (const { masses } of bodies) {
    const discs = masses.filter(({ fixed, parts }) => !fixed && parts.shape !== "hidden").map(discOf);
    if (discs.length === 0) continue;
    const { left, right, bottom } = boxAround(discs);
    const nearness = 1 - Math.abs(bottom) / (SHADOW_REACH * scene.settings.height);
    if (nearness <= 0 || bottom < -depth) continue;
    const across = ((right - left) / 2) * (0.6 + 0.4 * nearness) + 0.4 * depth;
    const shadow = ellipse({ x: (left + right) / 2, y: -0.45 * depth }, across, Math.min(0.4 * depth, across / 3));
    pen.paths([shadow], { fill: "#06240f", alpha: 0.32 * nearness });
  }
}

lateLooks.bodies = (pen, scene, palette, hasShadows = true) => {
  const { settings } = scene;
  const { bodies, bracing } = bodiesOf(scene);
  const isFlat = () =>
    settings.wall_bottom && ![...scene.springsWithParts].some(({ parts }) => parts.style === "ground");
  if (hasShadows && isOutdoors(settings) && bodies.length <= MOST_SHADED && isFlat()) drawShadows(pen, scene, bodies);
  if (!settings.show_springs) return;
  // Where the links' colours are the point of the scene, the fill stands back.
  const isPale = settings.colouring === "tension";
  /** @param {string} colour */
  const fillOf = (colour) => blend(palette.isDark ? DIM : palette.paper, colour, isPale ? 0.2 : 0.58);
  /** @type {Map<string, { corners: Mass[], edges: Spring[], isHull?: boolean }[]>} */
  const byColour = new Map();
  for (const { masses, faces, isDense, colour } of bodies) {
    const given = livery.of?.(scene, masses[0]);
    if (isDense) addToGroup(byColour, given ?? `#${colour}`, { corners: masses, edges: [], isHull: true });
    for (const face of faces) addToGroup(byColour, given ?? `#${face.colour}`, face);
  }
  // Wide lines along every edge round a body off. The darker ones go down first, so they show only around the outside.
  const padded = isPale || bracing.size > MOST_PADDED ? [] : byColour;
  for (const isRim of [true, false]) {
    for (const [colour, faces] of padded) {
      const stroke = isRim ? blend(colour, palette.isDark ? "#ffffff" : "#000000", 0.2) : fillOf(colour);
      const width = 2 * pen.leastRadius + (isRim ? 4 : 0);
      pen.lines(new Set(faces.flatMap(({ edges }) => edges)), { stroke, width, round: true });
    }
  }
  for (const [colour, faces] of byColour) {
    const outlines = faces.map(({ corners, isHull }) => {
      const points = isHull ? hullOf(corners.map(discOf)) : corners.map(discOf);
      // Faces that are wound the same way fill as one, however they overlap.
      return turn(points[0], points[1], points[2]) < 0 ? points.reverse() : points;
    });
    pen.paths(outlines, { fill: fillOf(colour) });
  }
};

lateLooks.bracing = (scene) => bodiesOf(scene).bracing;

lateLooks.tint = (scene, palette, rims) => {
  const tints = new Map(rims);
  for (const { masses, faces, isDense, colour } of preferences.mass || !scene.settings.show_springs
    ? []
    : bodiesOf(scene).bodies) {
    if (faces.length === 0 && !isDense) continue;
    const tint = blend(livery.of?.(scene, masses[0]) ?? `#${colour}`, palette.mass, 0.4);
    for (const mass of masses) tints.set(mass, tint);
  }
  return tints;
};

lateLooks.shade = (pen, { masses, settings }) => {
  const least = pen.leastRadius / pen.camera.scale;
  /** @param {Mass} mass */
  const sizeOf = ({ radius, parts }) => (parts.radius === null ? Math.max(radius, least) : radius);
  const shaded = [...masses.values()].filter((mass) => {
    const { shape, outline, food } = mass.parts;
    const isPlain = (shape === "box" || (shape === "ball" && !mass.fixed)) && !outline && !food;
    return isPlain && sizeOf(mass) * pen.camera.scale >= SMALLEST_SHADED;
  });
  if (shaded.length > MOST_SHADED) return;
  /** @type {Point[][][]} */
  const [lights, shades] = [[], []];
  const gleams = [];
  for (const mass of shaded) {
    const { shownX: x, shownY: y, parts } = mass;
    const radius = sizeOf(mass);
    const { left, right, bottom, top } =
      parts.soft_wall === null
        ? { left: x - radius, right: x + radius, bottom: y - radius, top: y + radius }
        : boxAround(squashed(settings, mass, least));
    /** @type {(u: number, v: number) => Point} A point of the figure, whose sides are at -1 and 1. */
    const at = (u, v) => ({ x: (left + right + u * (right - left)) / 2, y: (bottom + top + v * (top - bottom)) / 2 });
    const isLarge = radius * pen.camera.scale >= 2 * SMALLEST_SHADED;
    if (parts.shape === "ball") {
      gleams.push(spotAt(at(-0.39, 0.39), 0.11 * Math.min(right - left, top - bottom)));
      if (isLarge) shades.push(CRESCENT.map((point) => at(point.x, point.y)));
    } else if (isLarge) {
      lights.push(BEVEL.map(([u, v]) => at(u, v)));
      shades.push(BEVEL.map(([u, v]) => at(-u, -v)));
    }
  }
  pen.paths(shades, { fill: "#0b1030", alpha: 0.18 });
  pen.paths(lights, { fill: "#ffffff", alpha: 0.3 });
  pen.circles(gleams, { fill: "#ffffff", alpha: 0.6 }, { exact: true });
};
