// Mirrors, scales and turns masses, and keeps them inside the walls.

import { boxAround, discOf, middleOf, transformed } from "../scene/geometry.js";
import { idsOf } from "../scene/scene.js";
import { leewayOfInside, limitMove } from "../scene/walls.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Command, Point, Transform } from "../protocol/types.js" */
/** @import { Body } from "../scene/scene.js" */
/** @typedef {Omit<Transform, "ids">} Reshaping */

/**
 * Where mirroring, scaling and turning would put masses, and the move after it that keeps them inside the walls.
 * @param {Editor} editor
 * @param {import("../scene/geometry.js").Disc[]} discs
 * @param {Reshaping} reshaping
 * @returns {{ places: Point[], move: Point } | null} Null if they would no longer fit.
 */
export function foresee({ scene: { settings } }, discs, reshaping) {
  const middle = middleOf(boxAround(discs));
  const after = discs.map((disc) => ({ ...transformed(disc, middle, reshaping), radius: disc.radius }));
  const leeway = leewayOfInside(settings, discs, after);
  const shrinks = !reshaping.rotate && (reshaping.scale ?? 1) <= 1;
  if (!shrinks && (leeway.left > leeway.right || leeway.bottom > leeway.top)) return null;
  const move = limitMove(leeway);
  return { places: after.map(({ x, y }) => ({ x: x + move.x, y: y + move.y })), move };
}

/**
 * @param {Editor} editor
 * @param {Reshaping} reshaping
 * @param {Body[]} bodies
 */
export async function reshape(editor, reshaping, bodies = editor.selectedMasses, discs = bodies.map(discOf)) {
  const foreseen = foresee(editor, discs, reshaping);
  if (!foreseen) return editor.say("That would not fit between the walls.");
  const ids = idsOf(bodies);
  const { x: dx, y: dy } = foreseen.move;
  /** @type {Command[]} */
  const commands = [{ type: "transform", ids, ...reshaping }];
  if (dx || dy) commands.push({ type: "move", ids, dx, dy });
  await editor.runAll(commands);
}
