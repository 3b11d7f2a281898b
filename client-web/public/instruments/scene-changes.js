// The changes to a scene that instruments must notice: those that alter its motion, and its replacement.

import { editsIn, listIn, propertiesOf } from "../scene/kinds.js";
import { isEdit, isSnapshot } from "../scene/scene.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { Delta, ObjectKind } from "../protocol/types.js" */

/** @type {ObjectKind[]} The kinds that take part in the motion. */
export const APPARATUS = ["mass", "spring", "hinge", "skin"];
/** Besides the flagged properties, these leave the motion as it was. The room sets `time_step` by itself. */
const HARMLESS = ["id", "time_step", "title", "colour", "name", "speed", "instruments", "overlays"];

/**
 * Whether the same start would now lead to another motion.
 * @param {Delta} change
 */
export function alters(change) {
  if (change.type === "add" || change.type === "remove")
    return APPARATUS.some((kind) => listIn(change, kind).length > 0);
  const { kind, edits = [] } = editsIn(change) ?? {};
  if (kind && !APPARATUS.includes(kind)) return false;
  const properties = propertiesOf(kind);
  /** @param {string} name */
  const matters = (name) => {
    const { motion, cosmetic, host_only } = properties[name] ?? {};
    return !(motion || cosmetic || host_only || HARMLESS.includes(name));
  };
  return (change.type === "set_settings" ? [change.settings] : edits).some((patch) => Object.keys(patch).some(matters));
}

/**
 * Calls `listener` when another scene takes the place of this one, as at a new page of a lesson. A room never gives an
 * id twice, so that is when there are masses and none of the earlier ones is among them.
 * @param {RoomState} editor
 * @param {() => void} listener
 */
export function onSceneReplaced({ room, scene }, listener) {
  let known = [...scene.masses.keys()];
  room.applied.on((event) => {
    const adds = isSnapshot(event) || (isEdit(event) && event.changes.some(({ type }) => type === "add"));
    if (!adds || scene.masses.size === 0) return;
    const isNew = known.length > 0 && !known.some((id) => scene.masses.has(id));
    known = [...scene.masses.keys()];
    if (isNew) listener();
  });
}
