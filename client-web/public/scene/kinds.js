// What all kinds of object have in common. The mirror, the selection, the clipboard, locks and the inspector go by the
// generated `KINDS` through these functions, so a new kind needs only its own code for drawing and picking.

import { KINDS, SETTINGS_PROPERTIES } from "../protocol/tables.js";

/** @import { Delta, Id, ObjectKind, Property, Settings } from "../protocol/types.js" */
/** @import { SceneObject } from "./scene.js" */

/** @typedef {number | boolean | string | null} Value */
/** @typedef {(typeof KINDS)[ObjectKind]["list"]} ListName */

/** In the order in which they are added, so masses come first. */
export const KIND_NAMES = /** @type {ObjectKind[]} */ (Object.keys(KINDS));

/**
 * @template T
 * @param {(kind: ObjectKind) => T} make
 */
export function perKind(make) {
  return /** @type {Record<ObjectKind, T>} */ (Object.fromEntries(KIND_NAMES.map((kind) => [kind, make(kind)])));
}

/**
 * One kind's list in a scene or a change. The server leaves some lists out when they are empty.
 * @template {Partial<Record<ListName, unknown[]>>} M
 * @param {M} message
 * @param {ObjectKind} kind
 */
export function listIn(message, kind) {
  return /** @type {NonNullable<M[ListName]>} */ (message[KINDS[kind].list] ?? []);
}

/**
 * The kind whose properties a change sets, and each object's id with its new values.
 * @param {Delta} change
 * @returns {{ kind: ObjectKind, edits: { id: Id }[] } | undefined} Nothing for any other change.
 */
export function editsIn(change) {
  const kind = KIND_NAMES.find((kind) => change.type === `set_${KINDS[kind].list}`);
  return kind && { kind, edits: Reflect.get(change, KINDS[kind].list) };
}

/**
 * The ids of the objects that an object refers to. They are masses, unless it is a control or a readout.
 * @param {ObjectKind} kind
 * @param {object} object From a message, or from the mirror.
 * @returns {Id[]}
 */
export function referencesOf(kind, object) {
  // `flatMap` is too slow for the springs of a large scene.
  if (kind === "spring") return [Reflect.get(object, "a"), Reflect.get(object, "b")];
  return KINDS[kind].references.flatMap((name) => Reflect.get(object, name) ?? []);
}

/**
 * Whether an object refers to others, and only to ones that are among `ids`.
 * @param {SceneObject} object
 * @param {Pick<Set<Id>, "has">} ids
 */
export function isSpannedBy(object, ids) {
  const targets = referencesOf(object.objectKind, object);
  return targets.length > 0 && targets.every((id) => ids.has(id));
}

/**
 * Whether it is a control or a readout, which have no place on the canvas.
 * @param {SceneObject} object
 */
export function isPinned({ objectKind }) {
  return objectKind === "control" || objectKind === "readout";
}

/**
 * The property table of a kind or, with none, of the settings. Those of notes, controls and readouts are empty until
 * `protocol/annotation-tables.js` has been imported.
 * @param {ObjectKind} [kind]
 * @returns {Record<string, Property>}
 */
export function propertiesOf(kind) {
  return kind ? KINDS[kind].properties : SETTINGS_PROPERTIES;
}

/**
 * A property's value, whether that is one of the object's parts or not.
 * @param {Settings | { parts: object }} holder
 * @param {string} name
 * @returns {Value}
 */
export function readProperty(holder, name) {
  return Reflect.get("parts" in holder && name in holder.parts ? holder.parts : holder, name);
}
