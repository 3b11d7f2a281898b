// Drags out a rope, a cloth, a wheel, a jelly or a truss.

import { discOf, snap, transformed } from "../scene/geometry.js";
import { SHAPES } from "../scene/shapes.js";
import { allowedMoves, limitMove } from "../scene/walls.js";

/** @import { SpringEnd, BuildPlan } from "../editor/builder.js" */
/** @import { RoomState, ToolContext, ToolState } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Pointer, Tool } from "./registry.js" */

/** A drag shorter than this, in world units, makes the shape at its usual size. */
const MIN_DRAG = 12;

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function shapeTool(editor) {
  // So that the inspector shows what the shape will be made of.
  editor.select([]);
  return {
    hint() {
      const { label, hint } = SHAPES[editor.tools.shape];
      return `Drag out a ${label.toLowerCase()}, ${hint}.`;
    },
    down(press) {
      /** @param {Pointer} pointer */
      const preview = (pointer) => editor.showOverlay({ plan: planFor(editor, press, pointer) });
      preview(press);
      return {
        move: preview,
        up(pointer) {
          editor.builder.buildAndSelect(planFor(editor, press, pointer));
          // What comes next is nearly always to move it or play with it.
          editor.tools.use("select");
        },
      };
    },
  };
}

/**
 * @param {RoomState & ToolState} editor
 * @param {Pointer} press
 * @param {Pointer} pointer
 * @returns {BuildPlan}
 */
function planFor(editor, press, pointer) {
  const { builder, scene, tools } = editor;
  const recipe = SHAPES[tools.shape];
  const dragged = Math.hypot(pointer.x - press.x, pointer.y - press.y) >= MIN_DRAG;
  // A rope that starts or ends on a mass is tied to it.
  const ties = tools.shape === "rope" ? [builder.endAt(press), dragged ? builder.endAt(pointer) : undefined] : [];
  if (ties[0] === ties[1]) ties.length = Math.min(ties.length, 1);
  const from = ties[0] ? discOf(ties[0]) : snap(scene.settings, press);
  const usual = { x: from.x + recipe.size.x, y: from.y + recipe.size.y };
  const to = ties[1] ? discOf(ties[1]) : dragged ? snap(scene.settings, pointer) : usual;

  const { points, pairs } = recipe.make(from, to, tools.spacing);
  const pendingMasses = fitInside(editor, points).map((point, index) =>
    builder.pendingMass(point, points[index].fixed),
  );
  /** @type {SpringEnd[]} */
  const ends = [...pendingMasses];
  if (ties[0]) ends[0] = ties[0];
  if (ties[1]) ends[ends.length - 1] = ties[1];
  const stiffness = scene.settings.new_stiffness * recipe.firmness;
  return {
    masses: pendingMasses.filter((pendingMass, index) => pendingMass === ends[index]),
    springs: pairs.map(([i, j]) => ({ from: ends[i], to: ends[j], stiffness })),
  };
}

/**
 * Moves a shape in between the walls, and shrinks it first if it is too large for them.
 * @param {RoomState & ToolState} editor
 * @param {(Point & { fixed?: boolean })[]} points
 */
function fitInside({ builder, scene }, points) {
  for (let scale = 1; ; scale *= 0.97) {
    const discs = points.map((point) =>
      discOf(builder.pendingMass(transformed(point, points[0], { scale }), point.fixed)),
    );
    const allowed = allowedMoves(scene.settings, discs);
    if ((allowed.left <= allowed.right && allowed.bottom <= allowed.top) || scale < 1e-6) {
      const move = limitMove(allowed);
      return discs.map(({ x, y }) => ({ x: x + move.x, y: y + move.y }));
    }
  }
}
