// Ties a field to the values that it shows and the command that changes them.

import { KINDS, SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { perRevision, samplesOf } from "../scene/derived.js";
import { propertiesOf } from "../scene/kinds.js";
import { isHidden, isLocked, restrictedAmong } from "../scene/locks.js";
import { idsOf } from "../scene/scene.js";

/** @import { Commands, RoomState } from "../editor/interfaces.js" */
/** @import { ObjectKind, Property, SettingsPatch, Si } from "../protocol/types.js" */
/** @import { Value } from "../scene/kinds.js" */
/** @import { ObjectOf, SceneObject } from "../scene/scene.js" */

/**
 * @template {ObjectKind} K
 * @typedef {keyof (typeof KINDS)[K]["properties"] & string} PropertyName
 */

/**
 * @typedef {object} Binding
 * @property {Property} property
 * @property {() => Value[]} values The first object's, and one that differs from it if any does.
 * @property {(value: Value, gesture?: number) => Promise<unknown>} write Settles once there is an answer.
 * @property {() => number | undefined} [inForce] The number that counts while the value is unset.
 * @property {() => boolean} [locked] Whether only a host can change it.
 * @property {() => boolean} [hidden] Whether only a host is told it.
 * @property {boolean} [local] It is no part of the scene, so a view key may change it.
 */

/**
 * @param {RoomState & Commands} editor
 * @param {keyof SettingsPatch} name
 * @returns {Binding}
 */
export function settingBinding(editor, name) {
  const property = SETTINGS_PROPERTIES[name];
  return {
    property,
    values: () => [editor.scene.settings[name]],
    locked: () => isLocked(editor.scene.settings, property),
    hidden: () => isHidden(property, editor.scene.settings),
    write: (value, gesture) => editor.run({ type: "change_settings", [name]: value }, gesture),
  };
}

/** @type {Record<string, string | undefined>} The field of a mass that is in force while one of its parts is unset. */
const IN_FORCE = { radius: "radius", wall_grip: "elasticity" };

/**
 * A question about the parts of some objects, which is put again only after they or the scene have changed.
 * @template {SceneObject} O
 * @template T
 * @param {RoomState["scene"]} scene
 * @param {() => O[]} objects
 * @param {(samples: O[]) => T} ask It may also go by the settings, and by whether a mass is fixed.
 */
export function aboutParts(scene, objects, ask) {
  const answer = perRevision((_, /** @type {O[]} */ all) => ask(samplesOf(scene, all)));
  return () => answer(scene, objects());
}

/**
 * One property of some objects of one kind.
 * @template {ObjectKind} K
 * @param {RoomState & Commands} editor
 * @param {K} kind
 * @param {PropertyName<K>} name
 * @param {() => ObjectOf<K>[]} objects
 * @returns {Binding}
 */
export function objectBinding(editor, kind, name, objects) {
  const property = propertiesOf(kind)[name];
  const fallback = kind === "mass" && IN_FORCE[name];
  // A course and its entrants have commands of their own, and are never selected.
  const type = /** @type {`change_${(typeof KINDS)[Exclude<ObjectKind, "course" | "entrant">]["list"]}`} */ (
    `change_${KINDS[kind].list}`
  );
  const { scene, room } = editor;
  const isMoving = property.motion && kind === "mass";
  const isPart = name in KINDS[kind].defaults;
  /** @type {(object: SceneObject) => Value} */
  const read = (object) => {
    const holder = isPart ? object.parts : isMoving && object.objectKind === "mass" ? room.stateOf(object) : object;
    return /** @type {Record<string, Value>} */ (holder)[name];
  };
  /** @param {SceneObject[]} all */
  const valuesOf = (all) => {
    const first = all.slice(0, 1).map(read);
    const other = all.find((object, index) => index > 0 && read(object) !== first[0]);
    return other ? [...first, read(other)] : first;
  };
  const ownValues = perRevision((_, /** @type {SceneObject[]} */ all) => valuesOf(all));
  const inForce = () => (fallback && objects()[0] ? Number(Reflect.get(objects()[0], fallback)) : undefined);
  return {
    property,
    locked: () => isLocked(scene.settings, property, restrictedAmong(scene, objects())),
    hidden: () => restrictedAmong(scene, objects()).some((object) => isHidden(property, object)),
    inForce,
    values: isPart
      ? aboutParts(scene, objects, valuesOf)
      : () => (isMoving ? valuesOf(objects()) : ownValues(scene, objects())),
    write: (value, gesture) => editor.run({ type, ids: idsOf(objects()), [name]: value }, gesture),
  };
}

/**
 * Describes a number that is not in the protocol's tables.
 * @param {string} label
 * @param {string} help
 * @param {[number, number]} span
 * @param {Si | null} si
 * @returns {Property}
 */
export function localNumber(label, help, span, si = null) {
  return {
    name: label,
    label,
    help,
    kind: {
      type: "number",
      min: span[0],
      max: span[1],
      above: false,
      usual: span,
      unit: null,
      si,
      whole: false,
      optional: false,
    },
  };
}

/**
 * Describes a switch that is not in the protocol's tables.
 * @param {string} label
 * @param {string} help
 * @returns {Property}
 */
export function localFlag(label, help) {
  return { name: label, label, help, kind: { type: "flag" } };
}
