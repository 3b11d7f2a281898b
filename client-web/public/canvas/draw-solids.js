// Draws ground, skins and hinges.

import { addToGroup } from "../common/group-by.js";
import { discOf } from "../scene/geometry.js";
import { isBroken } from "../scene/parts.js";
import { arcOf, encloses } from "../scene/solids.js";
import { neighboursAlong } from "../scene/structure.js";
import { along } from "./outlines.js";
import { blend } from "./palette.js";
import { spotAt } from "./pen.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */

/** @param {import("../scene/scene.js").Spring} link */
export const isGround = ({ parts }) => parts.style === "ground" && !parts.broken;

/**
 * The earth under each ground link. All are wound the same way, so that they fill as one with no seams.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {boolean} [colouredOnly] The landscape draws the rest, with turf.
 */
export function drawGround(pen, scene, palette, colouredOnly) {
  /** @type {Map<string, Point[][]>} */
  const byColour = new Map();
  for (const { from, to, parts } of scene.having("spring", isGround)) {
    if (colouredOnly && !parts.colour) continue;
    const [left, right] = [from, to].map(discOf).sort((a, b) => a.x - b.x);
    const fill = parts.colour ? blend(`#${parts.colour}`, palette.paper, 0.55) : palette.earth;
    addToGroup(byColour, fill, [left, right, { x: right.x, y: 0 }, { x: left.x, y: 0 }]);
  }
  for (const [fill, slices] of byColour) pen.paths(slices, { fill, stroke: fill });
}

/**
 * Fills each skin that has not burst.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {SceneMirror} whole The scene that it is a part of. A skin may have burst at a link that the part lacks.
 * @returns {Map<Mass, string>} The colour that each mass of a ring, or braced inside one, takes unless it has its own.
 */
export function drawSkins(pen, scene, palette, whole) {
  const rims = new Map();
  const neighbours = neighboursAlong(scene.objects.skin.size > 0 ? scene.springs.values() : []);
  const links = scene.objects.skin.size > 0 ? [...whole.having("spring", isBroken)] : [];
  const broken = new Set(links.flatMap(({ a, b }) => [`${a} ${b}`, `${b} ${a}`]));
  for (const skin of scene.objects.skin.values()) {
    const colour = skin.colour ? `#${skin.colour}` : palette.skin;
    const [ring, rim] = [scene.massesOf(skin), blend(colour, palette.mass, 0.3)];
    const [outline, body] = [ring.map(discOf), new Set(ring)];
    for (const mass of body) {
      rims.set(mass, rim);
      for (const next of neighbours.get(mass) ?? [])
        if (!body.has(next) && !rims.has(next) && encloses(outline, discOf(next))) body.add(next);
    }
    if (broken.size > 0 && skin.masses.some((id, i) => broken.has(`${id} ${skin.masses.at(i - 1)}`))) continue;
    pen.paths([outline], { fill: colour, alpha: 0.8 });
    if (skin.pressure > 0) drawGleam(pen, outline);
  }
  return rims;
}

/**
 * A highlight towards the top left, which tells a balloon from a plain fill.
 * @param {Pen} pen
 * @param {Point[]} ring
 */
function drawGleam(pen, ring) {
  const [x, y] = /** @type {const} */ (["x", "y"]).map(
    (axis) => ring.reduce((sum, at) => sum + at[axis], 0) / ring.length,
  );
  const inner = ring.reduce((least, at) => Math.min(least, Math.hypot(at.x - x, at.y - y)), Infinity);
  const gleam = spotAt({ x: x - 0.4 * inner, y: y + 0.4 * inner }, 0.18 * inner);
  pen.circles([gleam], { fill: "#ffffff", alpha: 0.55 }, { exact: true });
}

/**
 * An arc for each hinge, with an arrowhead on a motor's.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {boolean} motorsOnly
 */
export function drawHinges(pen, scene, palette, motorsOnly) {
  for (const hinge of scene.objects.hinge.values()) {
    if (motorsOnly && hinge.motor_speed === null) continue;
    const colour = hinge.colour ? `#${hinge.colour}` : hinge.motor_speed === null ? palette.hinge : palette.mass;
    const arc = arcOf(scene, hinge);
    pen.paths([arc], { stroke: colour, width: Math.min(2.5 * pen.camera.scale, 4), round: true });
    if (!hinge.motor_speed) continue;
    const [from, to] = arc.slice(-2).map((point) => spotAt(point));
    const at = along({ from, to });
    pen.paths([[at(1, 4.5, -2), at(1, 0, 6), at(1, -4.5, -2)]], { fill: colour });
  }
}
