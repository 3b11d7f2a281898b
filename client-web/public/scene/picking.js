import { clamp } from "../common/numbers.js";
import { boxAround, discOf, distance, padded } from "./geometry.js";
import { isPinned } from "./kinds.js";
import { isClickThrough } from "./parts.js";
import { arcOf, encloses } from "./solids.js";

/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Mass, Spring, SceneMirror, SceneObject } from "./scene.js" */
/** @typedef {Pick<Set<Id>, "has">} Ids */

/** Favours an object by far less than can be seen, so that it wins only among those that lie on each other. */
const NUDGE = 1e-6;

/**
 * @template T
 * @param {Iterable<T>} objects
 * @param {number} reach
 * @param {(object: T) => number} gapTo
 */
function nearest(objects, reach, gapTo) {
  let best;
  let least = reach;
  for (const object of objects) {
    const gap = gapTo(object);
    if (gap <= least) [best, least] = [object, gap];
  }
  return best;
}

/**
 * Of some masses, the one whose rim is nearest to a point, within reach.
 * @template {{ shownX: number, shownY: number, radius: number }} T
 * @param {Iterable<T>} masses
 * @param {Point} point
 * @param {number} reach
 */
export function nearestMass(masses, { x, y }, reach) {
  return nearest(masses, reach, (mass) => Math.sqrt((mass.shownX - x) ** 2 + (mass.shownY - y) ** 2) - mass.radius);
}

/**
 * The same, of all the masses in a scene.
 * @param {SceneMirror} scene
 * @param {Point} point
 * @param {number} reach
 * @param {{ favour?: Ids, skips?: (mass: Mass) => boolean }} [options]
 */
export function massAt(scene, { x, y }, reach, { favour, skips } = {}) {
  const { masses, shown, radii } = scene.packed;
  /** @type {(index: number) => number} */
  const gapTo = (index) => Math.sqrt((shown[2 * index] - x) ** 2 + (shown[2 * index + 1] - y) ** 2) - radii[index];
  /** @type {Mass[]} */
  let closest = [];
  let least = Infinity;
  for (let index = 0; index < masses.length; index++) {
    const gap = gapTo(index);
    if (!(gap <= reach && gap <= least + NUDGE) || skips?.(masses[index])) continue;
    if (gap < least - NUDGE) closest = [];
    least = Math.min(least, gap);
    closest.push(masses[index]);
  }
  return nearest(closest, reach, ({ id, index }) => gapTo(index) - (closest.length > 1 && favour?.has(id) ? NUDGE : 0));
}

/**
 * For each mass, a bit for each side of a box that it is beyond, as in Cohen and Sutherland's clipping of lines.
 * @param {SceneMirror} scene
 * @param {Box} box
 * @param {number} share How much of its radius must be beyond too.
 */
function outcodes(scene, { left, right, bottom, top }, share) {
  const { masses, shown, radii } = scene.packed;
  const codes = new Uint8Array(masses.length);
  for (let index = 0; index < codes.length; index++) {
    const x = shown[2 * index];
    const y = shown[2 * index + 1];
    const rim = share * radii[index];
    codes[index] =
      (x + rim < left ? 1 : 0) | (x - rim > right ? 2 : 0) | (y + rim < bottom ? 4 : 0) | (y - rim > top ? 8 : 0);
  }
  return codes;
}

/**
 * The springs that may come within reach of a point, in order. Those that are wholly to one side of it are left out.
 * @param {SceneMirror} scene
 * @param {Point} point
 * @param {number} reach
 */
export function springsNear(scene, point, reach) {
  const { springs, ends, thickest } = scene.packed;
  const codes = outcodes(scene, padded(boxAround([point]), reach + thickest / 2), 1);
  const near = [];
  for (let index = 0; index < springs.length; index++)
    if (!(codes[ends[2 * index]] & codes[ends[2 * index + 1]])) near.push(springs[index]);
  return near;
}

/**
 * @param {Spring} spring
 * @param {Point} point
 */
export function gapToSpring({ from, to, parts }, point) {
  const dx = to.shownX - from.shownX;
  const dy = to.shownY - from.shownY;
  const x = point.x - from.shownX;
  const y = point.y - from.shownY;
  const along = clamp((x * dx + y * dy) / (dx * dx + dy * dy || 1), 0, 1);
  const gap = Math.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2);
  if (parts.solid) return Math.max(gap - parts.thickness / 2, 0);
  return parts.style === "body" ? Math.max(gap - from.radius - along * (to.radius - from.radius), 0) : gap;
}

/**
 * The topmost skin that a point is inside.
 * @param {SceneMirror} scene
 * @param {Point} point
 */
export function skinAt(scene, point) {
  return [...scene.objects.skin.values()].reverse().find((skin) => encloses(scene.massesOf(skin).map(discOf), point));
}

/**
 * The nearest object, or else the skin that the point is inside. A hinge's arc is close to its pivot and crosses links,
 * so it wins only where it is nearer than the rim of any mass, and the point is all but on it.
 * @param {SceneMirror} scene
 * @param {Point} point
 * @param {number} reach
 * @param {Ids} favour A duplicate lies on its original, and a drag should take the one that is selected.
 * @param {boolean} running
 * @returns {SceneObject | undefined}
 */
export function objectAt(scene, point, reach, favour, running) {
  /** @param {import("./scene.js").Hinge} hinge */
  const gapTo = (hinge) => Math.min(...arcOf(scene, hinge).map((on) => distance(on, point)));
  const other = massOrSpringAt(scene, point, reach, favour, running);
  const hinge = running ? undefined : nearest(scene.objects.hinge.values(), other ? reach / 2 : reach, gapTo);
  if (hinge && !massAt(scene, point, gapTo(hinge))) return hinge;
  return other ?? skinAt(scene, point);
}

/**
 * Springs crowd around masses, so a mass within reach wins unless a spring's middle is nearer.
 * @param {SceneMirror} scene
 * @param {Point} point
 * @param {number} reach
 * @param {Ids} favour
 * @param {boolean} running
 */
function massOrSpringAt(scene, point, reach, favour, running) {
  const mass = massAt(scene, point, reach, { favour, skips: running ? isClickThrough : undefined });
  if (!scene.settings.show_springs) return mass;
  const spring = nearest(springsNear(scene, point, reach), reach * 0.7, (spring) => {
    const gap = gapToSpring(spring, point);
    if (gap <= reach && running && isClickThrough(spring)) return Infinity;
    return gap <= reach && favour.has(spring.id) ? gap - NUDGE : gap;
  });
  if (!mass || !spring) return mass ?? spring;
  const middle = { x: (spring.from.shownX + spring.to.shownX) / 2, y: (spring.from.shownY + spring.to.shownY) / 2 };
  // By a wide margin, as it is the mass that most presses are after.
  return 3 * distance(middle, point) < distance(discOf(mass), point) - mass.radius ? spring : mass;
}

/**
 * The masses in a box, and the other objects whose masses are all in it.
 * @param {SceneMirror} scene
 * @param {Box} box
 */
export function objectsWithin(scene, box) {
  const { masses, springs, ends } = scene.packed;
  const codes = outcodes(scene, box, 0);
  /** @type {SceneObject[]} */
  const objects = masses.filter((_, index) => !codes[index]);
  for (let index = 0; index < springs.length; index++)
    if (!(codes[ends[2 * index]] | codes[ends[2 * index + 1]])) objects.push(springs[index]);
  for (const object of scene.others()) {
    const spanned = isPinned(object) ? [] : scene.massesOf(object);
    if (spanned.length > 0 && spanned.every(({ index }) => !codes[index])) objects.push(object);
  }
  return objects;
}
