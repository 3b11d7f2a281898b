// Presses that a running scene handles before the tool does: a finger steers creatures, and a click leaves food.

import { reactsToPointers } from "../scene/parts.js";
import { leaveFood } from "./feed.js";

/** @import { Commands, RoomState, ToolState } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer } from "./registry.js" */

/**
 * Whether pointers lead or kick masses just now.
 * @param {RoomState} editor
 */
export function isSteered({ address, canEdit, room, scene }) {
  return Boolean(canEdit || address.copy) && room.status.running && reactsToPointers(scene);
}

/**
 * Whether a click on nothing leaves food just now.
 * @param {RoomState} editor
 */
export function isFed({ address, canEdit, room, scene }) {
  return Boolean(canEdit || address.copy) && room.status.running && scene.settings.food_mode;
}

/**
 * @param {RoomState & Commands & ToolState} editor
 * @param {Pointer} press
 * @param {unknown} object What the press is on.
 * @param {() => Gesture} [onNothing] What the tool does with a press on nothing.
 * @returns {Gesture | undefined} Nothing if the press is the tool's alone.
 */
export function livePressGesture(editor, press, object, onNothing) {
  // A finger cannot hover. The room needs only its position, which the toolbox sends as presence.
  const steers = press.touch && isSteered(editor);
  const feeds = !object && !press.shift && isFed(editor);
  if (!steers && !feeds) return undefined;
  const gesture = steers ? {} : onNothing?.();
  return { ...gesture, up: (pointer) => feeds && !pointer.dragged && leaveFood(editor, pointer) };
}
