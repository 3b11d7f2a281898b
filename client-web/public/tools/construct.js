// Build and simulate. While the room is paused it is idle, or waiting after a click on one mass for the second. While
// the room runs it drags and throws.

import { spotAt } from "../canvas/pen.js";
import { discOf, distance } from "../scene/geometry.js";
import { isClickThrough } from "../scene/parts.js";
import { massAt, nearestMass, objectAt } from "../scene/picking.js";
import { dragGesture } from "./drag-gesture.js";
import { livePressGesture } from "./live-press.js";

/** @import { SpringEnd } from "../editor/builder.js" */
/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/** A mass can be picked from this many radii. */
const PICKING = 1.5;

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function constructTool(editor) {
  const { builder, scene, room } = editor;
  /** @type {SpringEnd | undefined} */
  let start;
  const draft = () => (room.status.running ? undefined : start && builder.follow(start));

  /** @param {Pointer} pointer */
  function pick(pointer) {
    const mass = massAt(scene, pointer, Infinity, { skips: room.status.running ? isClickThrough : undefined });
    const end = nearestMass([mass ?? [], builder.pendingMasses].flat(), pointer, Infinity);
    // A fingertip, or a mass that is tiny on the screen, needs more than its radii give.
    const slack = pointer.touch ? pointer.reach : pointer.reach / 3;
    return end && distance(discOf(end), pointer) <= Math.max(PICKING * end.radius, end.radius + slack)
      ? end
      : undefined;
  }

  /** @param {Pointer} pointer */
  const springAt = (pointer) =>
    [objectAt(scene, pointer, pointer.reach / 3, editor.selection, false)].find(
      (object) => object?.objectKind !== "skin",
    );
  /** @param {Pointer} pointer */
  const planAt = (pointer) => ({ masses: [builder.pendingMassNear(pointer)], springs: [] });

  /** @param {Pointer} pointer */
  function preview(pointer) {
    if (room.status.running) start = undefined;
    const [from, target] = [draft(), pick(pointer)];
    if (from) {
      const to = target ?? { ...spotAt(pointer), fixed: false };
      return editor.showOverlay({ draft: from, hover: target?.id, plan: { masses: [], springs: [{ from, to }] } });
    }
    const object = target ?? (room.status.running ? undefined : springAt(pointer));
    editor.showOverlay(object || room.status.running ? { hover: object?.id } : { plan: planAt(pointer) });
  }

  /** @param {Pointer} pointer */
  function finish(pointer) {
    const [from, to] = [draft(), pick(pointer)];
    start = undefined;
    // The same mass again leaves it selected, so that it can be given values of its own or deleted.
    editor.select(to === from && to?.id !== undefined ? [to.id] : []);
    if (from && to && from !== to) builder.build({ masses: [], springs: [{ from, to }] });
  }

  /**
   * @param {Pointer} press
   * @returns {Gesture}
   */
  function building(press) {
    if (draft()) return { move: preview, up: finish };
    const end = pick(press);
    const spring = end ? undefined : springAt(press);
    editor.select(spring ? [spring.id] : []);
    if (spring) return {};
    if (!end) return { move: preview, up: (pointer) => builder.build(planAt(pointer)) };
    const begin = () => {
      start = end;
    };
    return "mass" in end ? dragGesture(editor, press, end, begin) : { up: begin };
  }

  return {
    hint() {
      if (room.status.running) return "Drag a mass to move it, or flick it to throw it.";
      if (draft()) return "Tap another mass to join them, or tap nothing to cancel.";
      return "Tap to add a mass. Tap two masses to join them.";
    },
    hover: preview,
    draft,
    reset() {
      start = undefined;
    },

    down(press) {
      if (!room.status.running) return building(press);
      start = undefined;
      const end = pick(press);
      const mass = end && "mass" in end ? end : undefined;
      const play = livePressGesture(editor, press, mass);
      if (play) return play;
      if (!mass || !editor.selection.has(mass.id)) editor.select([]);
      return mass && dragGesture(editor, press, mass, () => editor.select([mass.id]));
    },
  };
}
