// A race's still picture. On the start line every race looks the same, so its machines are put out on the course.

import { boxAround, discOf } from "../scene/geometry.js";
import { courseOf, directionOf, entrantsOf, groundAt, lengthOfCourse } from "../scene/race.js";

/** @import { SceneMirror } from "../scene/scene.js" */

/** So many fit on a card at a good size. The others stay behind, out of the picture. */
const MOST = 3;
/** The space that each takes, in its own lengths. */
const ROOM = 1.12;
/** How many places along the course are tried, and at how many points the ground is looked at in each. */
const [PLACES, POINTS] = [24, 12];

/**
 * Lines the first entrants up nose to tail where the ground is most uneven. It moves only where they are drawn.
 * @param {SceneMirror} scene
 * @returns The masses that it moved, which are none unless several machines share a course that has room for them.
 */
export function poseEntrants(scene) {
  const course = courseOf(scene);
  const machines = entrantsOf(scene)
    .filter(({ body }) => body.length > 0)
    .slice(0, MOST)
    .map(({ masses }) => ({ masses, ...boxAround(masses.map(discOf)) }));
  const span = machines.reduce((sum, { left, right }) => sum + ROOM * (right - left), 0);
  if (!course || machines.length < 2 || span > lengthOfCourse(course)) return [];
  const direction = directionOf(course);
  /** @param {number} distance */
  const pointAt = (distance) => {
    const x = course.start + direction * distance;
    return { x, y: groundAt(scene, x) };
  };
  const places = Array.from({ length: PLACES }, (_, place) => {
    const end = lengthOfCourse(course) - ((lengthOfCourse(course) - span) * place) / PLACES;
    const heights = Array.from({ length: POINTS + 1 }, (_, point) => pointAt(end - (span * point) / POINTS).y);
    const steps = heights.slice(1).map((height, i) => Math.abs(height - heights[i]));
    // No machine would sit well on a cliff.
    return { end, relief: Math.max(...steps) > span / POINTS ? -1 : steps.reduce((sum, step) => sum + step) };
  });
  let { end } = places.reduce((best, place) => (place.relief > best.relief ? place : best));
  for (const { masses, left, right, bottom } of machines) {
    const length = right - left;
    const [rear, nose] = [0.85, 0.15].map((share) => pointAt(end - share * length));
    const angle = Math.atan((nose.y - rear.y) / (nose.x - rear.x));
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (const mass of masses) {
      const [along, up] = [mass.shownX - (left + right) / 2, mass.shownY - bottom];
      mass.shownX = (rear.x + nose.x) / 2 + along * cos - up * sin;
      mass.shownY = along * sin + up * cos;
    }
    const lift = Math.max(...masses.map(({ shownX, shownY, radius }) => groundAt(scene, shownX) + radius - shownY));
    for (const mass of masses) mass.shownY += lift;
    end -= ROOM * length;
  }
  return machines.flatMap(({ masses }) => masses);
}
