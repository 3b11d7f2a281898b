// What a press means to a running scene before it means anything to a tool: a finger steers, and a click feeds.

import { feelsPointers } from "../scene/parts.js";
import { leaveFood } from "./feed.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Gesture, Pointer } from "./table.js" */

/**
 * Whether pointers lead or kick masses just now.
 * @param {Editor} editor
 */
export function isSteered({ canEdit, room, scene }) {
  return canEdit && room.status.running && feelsPointers(scene);
}

/**
 * Whether a click on nothing leaves food just now.
 * @param {Editor} editor
 */
export function isFed({ canEdit, room, scene }) {
  return canEdit && room.status.running && scene.settings.food_mode;
}

/**
 * @param {Editor} editor
 * @param {Pointer} press
 * @param {unknown} object What the press is on.
 * @param {() => Gesture} [onNothing] What the tool does with a press on nothing.
 * @returns {Gesture | undefined} Nothing if the press is the tool's alone.
 */
export function playing(editor, press, object, onNothing) {
  // A finger cannot hover. Its moving is all that the room needs, and the toolbox passes that on.
  const steers = press.touch && isSteered(editor);
  const feeds = !object && !press.shift && isFed(editor);
  if (!steers && !feeds) return undefined;
  const gesture = steers ? {} : onNothing?.();
  return { ...gesture, up: (pointer) => feeds && !pointer.dragged && leaveFood(editor, pointer) };
}
