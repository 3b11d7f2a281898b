// Draws hills and ramps: nails along a stroke, joined by solid rods that are filled below.

import { discOf, distance, transformed } from "../scene/geometry.js";
import { placeInside } from "../scene/walls.js";

/** @import { BuildPlan, SpringEnd } from "../editor/builder.js" */
/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Point, SpringPatch } from "../protocol/types.js" */
/** @import { Pointer, Tool } from "./registry.js" */

/** @type {SpringPatch} A pair takes the smaller friction, so ground leaves that to whatever is on it. */
const GROUND = { kind: "rod", solid: true, style: "ground", thickness: 6, friction: 1, breaks_at: null };
/** In pixels: how far the ground may stray from the stroke, and the shortest stroke. */
const TOLERANCE = 1.2;
const SHORTEST = 8;
/** The pointer's path is sampled this many pixels apart, which leaves out the tremor of a hand. */
const STRIDE = 14;

/**
 * The Ramer–Douglas–Peucker simplification, so that a straight stroke is one ramp.
 * @param {Point[]} points
 * @param {number} tolerance
 * @returns {Point[]}
 */
function simplified(points, tolerance) {
  const [first, last] = [points[0], points[points.length - 1]];
  const [dx, dy] = [last.x - first.x, last.y - first.y];
  const gaps = points.map((point) => {
    const share = ((point.x - first.x) * dx + (point.y - first.y) * dy) / (dx * dx + dy * dy || 1);
    return distance(point, transformed(last, first, { scale: Math.min(Math.max(share, 0), 1) }));
  });
  const furthest = gaps.indexOf(Math.max(...gaps));
  if (gaps[furthest] <= tolerance) return [first, last];
  return [
    ...simplified(points.slice(0, furthest + 1), tolerance),
    ...simplified(points.slice(furthest), tolerance).slice(1),
  ];
}

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function groundTool(editor) {
  const { builder, camera, scene } = editor;
  /** @param {Pointer} pointer A stroke that starts or ends on a nail goes on from it. */
  const nailAt = (pointer) => [builder.endAt(pointer)].find((end) => end?.fixed);
  /** @param {Pointer} pointer Near a side of the world it goes right up to it, and leaves no crack to fall into. */
  function inside({ x, y, reach }) {
    const side = [0, scene.settings.width].find((side) => Math.abs(x - side) <= reach);
    return placeInside(scene.settings, { x: side ?? x, y }, 0);
  }

  /**
   * @param {Pointer[]} stroke
   * @returns {BuildPlan}
   */
  function planFor(stroke) {
    const ties = [nailAt(stroke[0]), nailAt(stroke[stroke.length - 1])];
    const points = simplified(stroke.map(inside), TOLERANCE / camera.scale);
    const isTap = points.length === 2 && distance(points[0], points[1]) < SHORTEST / camera.scale;
    // With no radius of its own, a nail makes no bump.
    const nails = points.map((point) => ({ ...builder.pendingMass(point, true), values: { radius: null } }));
    /** @type {SpringEnd[]} */
    const ends = [ties[0] ?? nails[0], ...nails.slice(1, -1), ties[1] ?? nails[nails.length - 1]];
    const springs = ends.slice(1).map((to, index) => ({ from: ends[index], to, values: GROUND }));
    if (isTap || springs.some(({ from, to }) => distance(discOf(from), discOf(to)) === 0))
      return { masses: [], springs: [] };
    return { masses: nails.filter((nail) => ends.includes(nail)), springs };
  }

  return {
    hint: () => "Draw a hill or a ramp in one stroke.",
    hover: (pointer) => editor.showOverlay({ hover: nailAt(pointer)?.id }),
    down(press) {
      const stroke = [press];
      return {
        move(pointer) {
          if (distance(stroke[stroke.length - 1], pointer) >= STRIDE / camera.scale) stroke.push(pointer);
          editor.showOverlay({ plan: planFor([...stroke, pointer]) });
        },
        up(pointer) {
          const plan = planFor([...stroke, pointer]);
          if (plan.springs.length > 0) builder.build(plan);
        },
      };
    },
  };
}
