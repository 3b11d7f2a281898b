// Ties a field to the values that it shows and the command that changes them.

import { changeMasses } from "../editor/arrange.js";
import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { idsOf } from "../scene/scene.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { MassPatch, Property, SettingsPatch, SpringPatch } from "../protocol/types.js" */
/** @import { Body, Link } from "../scene/scene.js" */

/** @typedef {number | boolean | string | null} Value */

/**
 * @typedef {object} Binding
 * @property {Property} property
 * @property {() => Value[]} values One for each object.
 * @property {(value: Value, gesture?: number) => Promise<unknown>} write Settles once there is an answer.
 * @property {boolean} [local] It is no part of the scene, so a view key may change it.
 */

/**
 * @param {Editor} editor
 * @param {keyof SettingsPatch} name
 * @returns {Binding}
 */
export function settingBinding(editor, name) {
  return {
    property: SETTINGS_PROPERTIES[name],
    values: () => [editor.scene.settings[name]],
    write: (value, gesture) => editor.run({ type: "change_settings", [name]: value }, gesture),
  };
}

/**
 * @param {Editor} editor
 * @param {keyof MassPatch} name
 * @param {() => Body[]} bodies
 * @returns {Binding}
 */
export function massBinding(editor, name, bodies) {
  const moves = ["x", "y", "vx", "vy"].includes(name);
  return {
    property: MASS_PROPERTIES[name],
    values: () => bodies().map((body) => (moves ? editor.room.stateOf(body) : body)[name]),
    write: (value, gesture) => changeMasses(editor, bodies(), { [name]: value }, gesture),
  };
}

/**
 * @param {Editor} editor
 * @param {keyof SpringPatch} name
 * @param {() => Link[]} springs
 * @returns {Binding}
 */
export function springBinding(editor, name, springs) {
  return {
    property: SPRING_PROPERTIES[name],
    values: () => springs().map((spring) => spring[name]),
    write: (value, gesture) => editor.run({ type: "change_springs", ids: idsOf(springs()), [name]: value }, gesture),
  };
}

/**
 * Describes a number that is not in the protocol's tables.
 * @param {string} label
 * @param {string} help
 * @param {[number, number]} span
 * @returns {Property}
 */
export function localNumber(label, help, span) {
  return {
    name: label,
    label,
    help,
    kind: { type: "number", min: span[0], max: span[1], above: false, usual: span, unit: null },
  };
}

/**
 * @template {object} T
 * @param {T} table
 */
export function namesIn(table) {
  return /** @type {(keyof T)[]} */ (Object.keys(table));
}

/**
 * What a control shows, and how it changes it. Until the room has answered, the value asked for is shown and marked
 * as pending; after that, only what the room says.
 */
export class Cell {
  #binding;
  #editor;
  #unanswered = 0;
  /** @type {Value} */
  #asked = null;

  /**
   * @param {Editor} editor
   * @param {Binding} binding
   */
  constructor(editor, binding) {
    this.#editor = editor;
    this.#binding = binding;
    this.locked = !editor.canEdit && !binding.local;
  }

  get pending() {
    return this.#unanswered > 0;
  }

  /** The first object's value, and whether the others differ from it. */
  read() {
    const values = this.pending ? [this.#asked] : this.#binding.values();
    return { value: values[0], mixed: values.some((value) => value !== values[0]) };
  }

  /**
   * @param {Value} value
   * @param {number} [gesture]
   */
  async write(value, gesture) {
    this.#asked = value;
    this.#unanswered++;
    await this.#binding.write(value, gesture);
    this.#unanswered--;
    this.#editor.touch();
  }
}
