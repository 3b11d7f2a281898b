// Ties a field to the values that it shows and the command that changes them.

import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { HIDDEN_BY, isHidden, isLocked } from "../scene/locks.js";
import { idsOf } from "../scene/scene.js";

/** @import { Commands, RoomState } from "../editor/interfaces.js" */
/** @import { MassPatch, Property, SettingsPatch, Si, SpringPatch } from "../protocol/types.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */

/** @typedef {number | boolean | string | null} Value */

/**
 * @typedef {object} Binding
 * @property {Property} property
 * @property {() => Value[]} values One for each object.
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
  return {
    property: SETTINGS_PROPERTIES[name],
    values: () => [editor.scene.settings[name]],
    locked: () => isLocked(editor.scene.settings, name),
    hidden: () => isHidden(name, editor.scene.settings),
    write: (value, gesture) => editor.run({ type: "change_settings", [name]: value }, gesture),
  };
}

/**
 * @param {{ parts: Record<string, Value> }} object
 * @param {string} name Of one of its own properties, or of a part.
 */
function propertyOf(object, name) {
  return /** @type {Record<string, Value>} */ (name in object.parts ? object.parts : object)[name];
}

/**
 * @param {RoomState} editor
 * @param {string} name
 * @param {() => (Mass | Spring)[]} objects
 */
function restrictions({ scene }, name, objects) {
  return {
    locked: () => isLocked(scene.settings, name, objects()),
    hidden: () => name in HIDDEN_BY && objects().some((object) => isHidden(name, object)),
  };
}

/**
 * @param {RoomState & Commands} editor
 * @param {keyof MassPatch} name
 * @param {() => Mass[]} masses
 * @returns {Binding}
 */
export function massBinding(editor, name, masses) {
  const moves = ["x", "y", "vx", "vy"].includes(name);
  return {
    property: MASS_PROPERTIES[name],
    ...restrictions(editor, name, masses),
    inForce:
      name === "radius" ? () => masses()[0]?.radius : name === "wall_grip" ? () => masses()[0]?.elasticity : undefined,
    values: () => masses().map((mass) => propertyOf(moves ? editor.room.stateOf(mass) : mass, name)),
    write: (value, gesture) => editor.run({ type: "change_masses", ids: idsOf(masses()), [name]: value }, gesture),
  };
}

/**
 * @param {RoomState & Commands} editor
 * @param {keyof SpringPatch} name
 * @param {() => Spring[]} springs
 * @returns {Binding}
 */
export function springBinding(editor, name, springs) {
  return {
    property: SPRING_PROPERTIES[name],
    ...restrictions(editor, name, springs),
    values: () => springs().map((spring) => propertyOf(spring, name)),
    write: (value, gesture) => editor.run({ type: "change_springs", ids: idsOf(springs()), [name]: value }, gesture),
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
