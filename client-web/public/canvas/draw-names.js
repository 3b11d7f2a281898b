// Objects' names, each on the side of its object that is clearest. A name keeps its side while the scene moves.

import { clamp } from "../common/numbers.js";
import { boxAround, discOf, middleOf } from "../scene/geometry.js";
import { givenName } from "../scene/names.js";
import { isClickThrough } from "../scene/parts.js";
import { inOrder } from "../scene/scene.js";
import { arcOf } from "../scene/solids.js";
import { Crowding } from "./crowding.js";
import { layOutNote } from "./draw-notes.js";
import { inkOn, widthOf } from "./lettering.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Mass, SceneMirror, SceneObject, Spring } from "../scene/scene.js" */
/** @import { Lettering } from "./lettering.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{ text: string, width: number, side: number }} Label */
/** @typedef {Map<SceneObject, Label>} Labels The names that have a place. */

/** In pixels. */
const SIZE = 12.5;
const HEIGHT = 15;
const GAP = 5;
/** Half the width of a plain coil, and of one in lab kit. */
const COIL = { pixels: 7, thicknesses: 3 };
/** Shapes with corners reach this many radii. */
const REACH = 1.2;
const CART_TOP = 0.85;
const EIGHTH = Math.PI / 4;
/** The sides of a mass, in eighths of a turn from the right. What slides along would carry a name into its neighbour. */
const RIGHT_FIRST = [0, 4, 2, 1, 3, 7, 5, 6];
const ABOVE_FIRST = [2, 1, 3, 0, 4, 6, 7, 5];
/** The places along a link, each of which has two sides. */
const ALONG = [0.5, 0.3, 0.7];
/** What it costs to cover a cell of each thing, to cross the world's edge, and to leave the side that a name has. */
const COST = { link: 1, mass: 3, text: 1e4, outside: 40, moving: 4 };
/** With more names than this, one that would cover another is left out until the view is zoomed in. */
const FEW_NAMES = 12;
/** With more masses or links than this there is no clear place, and names keep clear only of each other. */
const MOST_AVOIDED = 1500;

/**
 * Where a label's box is, in pixels from the world's origin with y upwards.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {SceneObject} object
 * @param {Label} label
 * @returns {Box}
 */
function boxOf({ camera: { scale }, leastRadius }, scene, object, { width, side }) {
  /** @type {(from: Point, angle: number, clear: number) => Box} A box that is `clear` of a point, in a direction. */
  const beside = (from, angle, clear) => {
    const [across, up] = [Math.cos(angle), Math.sin(angle)];
    const x = from.x * scale + across * clear + clamp(3 * across, -1, 1) * (width / 2);
    const y = from.y * scale + up * clear + clamp(3 * up, -1, 1) * (HEIGHT / 2);
    return { left: x - width / 2, right: x + width / 2, bottom: y - HEIGHT / 2, top: y + HEIGHT / 2 };
  };
  if (object.objectKind === "mass") {
    const { shape, rail } = object.parts;
    const eighths = (rail === "horizontal" || shape === "cart" || shape === "block" ? ABOVE_FIRST : RIGHT_FIRST)[side];
    const isLow = shape === "cart" && eighths === 2;
    const reach = isLow ? CART_TOP : shape === "ball" ? 1 : REACH * (eighths % 2 ? Math.SQRT2 : 1);
    return beside(discOf(object), eighths * EIGHTH, Math.max(object.radius * scale, leastRadius) * reach + GAP);
  }
  if (object.objectKind === "spring") {
    const [from, to] = [object.from, object.to].map(discOf);
    const [dx, dy, share] = [to.x - from.x, to.y - from.y, ALONG[side >> 1]];
    const { style, thickness } = object.parts;
    const half =
      style === "coil" ? Math.max(COIL.pixels, COIL.thicknesses * thickness * scale) : (thickness * scale) / 2;
    const normal = Math.atan2(dy, dx) + (side % 2 ? -Math.PI / 2 : Math.PI / 2);
    return beside({ x: from.x + share * dx, y: from.y + share * dy }, normal, half + GAP);
  }
  if (object.objectKind === "hinge") {
    const [pivot, on] = [discOf(scene.massesOf(object)[1]), arcOf(scene, object)[10]];
    const [dx, dy] = [on.x - pivot.x, on.y - pivot.y];
    // A motor's arc spins, and its name should not.
    if (object.motor_speed !== null) return beside(pivot, RIGHT_FIRST[side] * EIGHTH, Math.hypot(dx, dy) * scale + GAP);
    return beside(on, Math.atan2(dy, dx) + RIGHT_FIRST[side] * EIGHTH, GAP);
  }
  const ring = boxAround(scene.massesOf(object).map(discOf));
  const inside = middleOf(ring);
  if (side === 0) return beside({ ...inside, y: inside.y - HEIGHT / 2 / scale }, Math.PI / 2, 0);
  return beside({ ...inside, y: side === 1 ? ring.top : ring.bottom }, (side === 1 ? 1 : -1) * (Math.PI / 2), 2 * GAP);
}

/** @param {SceneObject} object */
const sidesOf = ({ objectKind }) =>
  objectKind === "spring" ? 2 * ALONG.length : objectKind === "skin" ? 3 : RIGHT_FIRST.length;

/** @param {Mass} mass */
const isNamedMass = ({ parts }) => parts.name && parts.shape !== "hidden";
/** @param {Spring} link */
const isNamedLink = (link) => link.parts.name && !isClickThrough(link);

/**
 * The objects that are drawn and have a name.
 * @param {SceneMirror} scene
 */
function namedIn(scene) {
  const { withParts, settings } = scene;
  const masses = [...scene.having("mass", isNamedMass)];
  const links = settings.show_springs ? [...scene.having("spring", isNamedLink)] : [];
  return [masses, links, [...withParts.hinge], [...withParts.skin]].flatMap((objects) =>
    inOrder(/** @type {SceneObject[]} */ (objects).filter(givenName)),
  );
}

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 */
function crowdingOf({ camera: { scale }, leastRadius }, { masses, springs, objects, settings }) {
  const crowding = new Crowding();
  /** @param {import("./pen.js").Spot} spot */
  const at = ({ shownX, shownY }) => ({ x: shownX * scale, y: shownY * scale });
  for (const link of springs.size > MOST_AVOIDED ? [] : springs.values()) {
    if (!isClickThrough(link)) crowding.addLine(at(link.from), at(link.to), COST.link);
  }
  for (const mass of masses.size > MOST_AVOIDED ? [] : masses.values()) {
    if (mass.parts.shape !== "hidden")
      crowding.addDisc(at(mass), Math.max(mass.radius * scale, leastRadius), COST.mass);
  }
  for (const note of objects.note.values()) {
    const { left, right, bottom, top } = layOutNote(note, settings, scale).box;
    crowding.addBox({ left: left * scale, right: right * scale, bottom: bottom * scale, top: top * scale }, COST.mass);
  }
  return crowding;
}

/**
 * Finds each name a place, at the pen's zoom.
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Labels} [before] Where they were. A name stays there unless another side is clearly better.
 * @param {boolean} [stay] Whether it stays there even then.
 * @returns {Labels}
 */
export function placeNames(pen, scene, before, stay) {
  /** @type {Labels} */
  const labels = new Map();
  const named = namedIn(scene);
  if (named.length === 0) return labels;
  const crowding = crowdingOf(pen, scene);
  const [right, top] = [scene.settings.width, scene.settings.height].map((size) => size * pen.camera.scale);
  const sides = new Map([...(before ?? [])].map(([{ id }, { side }]) => [id, side]));
  for (const object of named) {
    const text = givenName(object);
    const width = widthOf(text, true) * SIZE;
    const had = sides.get(object.id);
    let [best, least] = [stay ? had : undefined, named.length > FEW_NAMES ? COST.text : Infinity];
    for (let side = 0; side < sidesOf(object) && least > 0 && !(stay && had !== undefined); side++) {
      const box = boxOf(pen, scene, object, { text, width, side });
      const isOutside = box.left < 0 || box.bottom < 0 || box.right > right || box.top > top;
      const base = (isOutside ? COST.outside : 0) + (had === undefined || had === side ? 0 : COST.moving);
      const cost = base + crowding.costOf(box, least);
      if (cost < least) [best, least] = [side, cost];
    }
    if (best === undefined) continue;
    const label = { text, width, side: best };
    labels.set(object, label);
    crowding.addBox(boxOf(pen, scene, object, label), COST.text);
  }
  return labels;
}

/**
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {Labels} labels
 */
export function drawNames(pen, write, scene, { paper }, labels) {
  const { camera } = pen;
  const origin = camera.toScreen({ x: 0, y: 0 });
  const style = { size: SIZE, bold: true, fill: inkOn(paper), halo: paper };
  for (const [object, label] of labels) {
    const { left, top } = boxOf(pen, scene, object, label);
    const [x, y] = [origin.x + left, origin.y - top + HEIGHT / 2];
    if (x > -label.width && x < camera.width && y > -HEIGHT && y < camera.height + HEIGHT)
      write(label.text, x, y, style);
  }
}
