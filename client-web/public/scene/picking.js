import { clamp } from "../common/numbers.js";
import { contains, discOf, distance } from "./geometry.js";
import { isPinned, isSpannedBy } from "./kinds.js";
import { isClickThrough } from "./parts.js";
import { arcOf, encloses } from "./solids.js";

/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Box } from "./geometry.js" */
/** @import { Spring, SceneMirror, SceneObject } from "./scene.js" */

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
 * The mass whose rim is nearest to a point, within reach.
 * @template {{ id?: Id, shownX: number, shownY: number, radius: number }} T
 * @param {Iterable<T>} masses
 * @param {Point} point
 * @param {number} reach
 * @param {{ favour?: Set<Id | undefined>, except?: unknown }} [options]
 */
export function massAt(masses, { x, y }, reach, { favour, except } = {}) {
  return nearest(masses, reach, (mass) => {
    const [dx, dy] = [mass.shownX - x, mass.shownY - y];
    const gap = Math.sqrt(dx * dx + dy * dy) - mass.radius;
    if (mass === except) return Infinity;
    return gap <= reach && favour?.has(mass.id) ? gap - NUDGE : gap;
  });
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
 * @param {Set<Id>} favour A duplicate lies on its original, and a drag should take the one that is selected.
 * @param {boolean} running
 * @returns {SceneObject | undefined}
 */
export function objectAt(scene, point, reach, favour, running) {
  /** @param {import("./scene.js").Hinge} hinge */
  const gapTo = (hinge) => Math.min(...arcOf(scene, hinge).map((on) => distance(on, point)));
  const other = massOrSpringAt(scene, point, reach, favour, running);
  const hinge = running ? undefined : nearest(scene.objects.hinge.values(), other ? reach / 2 : reach, gapTo);
  if (hinge && !massAt(scene.masses.values(), point, gapTo(hinge))) return hinge;
  return other ?? skinAt(scene, point);
}

/**
 * Springs crowd around masses, so a mass within reach wins unless a spring's middle is nearer.
 * @param {SceneMirror} scene
 * @param {Point} point
 * @param {number} reach
 * @param {Set<Id>} favour
 * @param {boolean} running
 */
function massOrSpringAt(scene, point, reach, favour, running) {
  const masses = [...scene.masses.values()].filter((mass) => !running || !isClickThrough(mass));
  const mass = massAt(masses, point, reach, { favour });
  if (!scene.settings.show_springs) return mass;
  const spring = nearest(scene.springs.values(), reach * 0.7, (spring) => {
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
export function idsWithin(scene, box) {
  /** @type {Set<Id>} */
  const ids = new Set();
  for (const mass of scene.masses.values()) if (contains(box, discOf(mass))) ids.add(mass.id);
  for (const object of scene.all()) if (isSpannedBy(object, ids) && !isPinned(object)) ids.add(object.id);
  return ids;
}
