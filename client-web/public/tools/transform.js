// Mirrors, scales and turns masses, and keeps them inside the walls.

import { boxAround, discOf, middleOf, transformed } from "../scene/geometry.js";
import { idsOf } from "../scene/scene.js";
import { allowedMovesOfInside, limitMove } from "../scene/walls.js";

/** @import { RoomState, ToolContext } from "../editor/interfaces.js" */
/** @import { Command, Point, Transform } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @typedef {Omit<Transform, "ids">} MassTransform */

/**
 * Where mirroring, scaling and turning would put masses, and the move after it that keeps them inside the walls.
 * @param {RoomState} editor
 * @param {import("../scene/geometry.js").Disc[]} discs
 * @param {MassTransform} transform
 * @returns {{ places: Point[], move: Point } | null} Null if they would no longer fit.
 */
export function previewTransform({ scene: { settings } }, discs, transform) {
  const middle = middleOf(boxAround(discs));
  const after = discs.map((disc) => {
    const { x, y } = transformed(disc, middle, transform);
    return { x, y, radius: disc.radius };
  });
  const allowed = allowedMovesOfInside(settings, discs, after);
  const shrinks = !transform.rotate && (transform.scale ?? 1) <= 1;
  if (!shrinks && (allowed.left > allowed.right || allowed.bottom > allowed.top)) return null;
  const move = limitMove(allowed);
  return { places: after.map(({ x, y }) => ({ x: x + move.x, y: y + move.y })), move };
}

/**
 * @param {ToolContext} editor
 * @param {MassTransform} transform
 * @param {Mass[]} masses
 */
export async function transformMasses(editor, transform, masses = editor.selectedMasses, discs = masses.map(discOf)) {
  const preview = previewTransform(editor, discs, transform);
  if (!preview) return editor.notify("That would not fit between the walls.");
  const ids = idsOf(masses);
  const { x: dx, y: dy } = preview.move;
  /** @type {Command[]} */
  const commands = [{ type: "transform", ids, ...transform }];
  if (dx || dy) commands.push({ type: "move", ids, dx, dy });
  await editor.runAll(commands);
}
