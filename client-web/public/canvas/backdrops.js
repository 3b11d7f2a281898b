// What a scene can have behind it. Each is laid out in shares of the world, so it is the same for everyone.

import { headroomOf } from "./draw-scene.js";
import { drawStars, noise, strew, unitOf } from "./landscape.js";
import { EVERYWHERE, spotAt } from "./pen.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Pen } from "./pen.js" */

/**
 * Discs strewn over the world, wholly inside it.
 * @param {Settings} settings
 * @param {number} length
 * @param {number} salt
 * @param {number} size The largest radius, as a share of the world's shorter side.
 */
function strewn({ width, height }, length, salt, size) {
  const most = size * Math.min(width, height);
  return Array.from({ length }, (_, i) => {
    const [x, y] = [width, height].map((side, axis) => 2 * most + noise(i, salt + axis) * (side - 4 * most));
    return spotAt({ x, y }, most * (0.35 + 0.65 * noise(i, salt + 2)));
  });
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 */
export function night(pen, settings) {
  drawStars(pen, settings, -0.7);
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 */
export function paper(pen, { width, height }) {
  pen.grid({ width, height }, Math.max(width, height) / 32, { stroke: "#e9dfc6" });
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 */
export function garden(pen, settings) {
  const { width, height } = settings;
  const sky = headroomOf(settings);
  const unit = Math.min(sky, width / 5);
  pen.circles(strewn(settings, 160, 1, 0.004), { fill: "#35231a" }, { exact: true });
  for (const [salt, fill] of ["#5d4636", "#66574b"].entries()) {
    const stones = strewn(settings, 26, 10 * salt + 4, 0.02).map(({ shownX, shownY, radius }, stone) =>
      Array.from({ length: 8 }, (_, corner) => {
        const [angle, reach] = [(corner * Math.PI) / 4 + stone, radius * (0.75 + 0.25 * noise(stone, corner))];
        return { x: shownX + 1.4 * reach * Math.cos(angle), y: shownY + reach * Math.sin(angle) };
      }),
    );
    pen.paths(stones, { fill });
  }

  pen.box({ ...EVERYWHERE, bottom: height }, { fill: "#a9dcf7" });
  /** @type {(share: number, aside: number, up: number, radius: number) => import("./pen.js").Circle} */
  const aloft = (share, aside, up, radius) =>
    spotAt({ x: share * width + aside * unit, y: height + up * sky }, radius * unit);
  pen.circles([aloft(0.87, 0, 0.66, 0.2)], { fill: "#ffd95a" }, { exact: true });
  const clouds = [0.16, 0.55].flatMap((at) => [
    aloft(at, -0.2, 0.66, 0.11),
    aloft(at, 0, 0.7, 0.17),
    aloft(at, 0.21, 0.66, 0.12),
  ]);
  pen.circles(clouds, { fill: "#ffffff" }, { exact: true });
  for (const [salt, fill] of ["#3d8b37", "#62b548"].entries()) {
    const step = unitOf(settings) / 45;
    const blades = strew(pen, unitOf(settings), 1 / 45, (_, i) => [
      { x: i * step, y: height },
      { x: (i + noise(i, salt)) * step, y: height + sky * (0.2 - 0.08 * salt + 0.16 * noise(i, salt + 3)) },
      { x: (i + 1) * step, y: height },
    ]);
    pen.paths(blades, { fill });
  }
}
