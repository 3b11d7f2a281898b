// Ties a field to the values that it shows and the command that changes them.

import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { idsOf } from "../scene/scene.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { MassPatch, Property, SettingsPatch, SpringPatch } from "../protocol/types.js" */
/** @import { Body, Link } from "../scene/scene.js" */
/** @import { Controls } from "../ui/controls.js" */

/** @typedef {number | boolean | string | null} Value */

/**
 * @typedef {object} Binding
 * @property {Property} property
 * @property {() => Value[]} values One for each object.
 * @property {(value: Value, gesture?: number) => Promise<unknown>} write Settles once there is an answer.
 * @property {() => number | undefined} [inForce] The number that counts while the value is unset.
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
 * @param {{ parts: Record<string, Value> }} object
 * @param {string} name Of one of its own properties, or of a part.
 */
function propertyOf(object, name) {
  return /** @type {Record<string, Value>} */ (name in object.parts ? object.parts : object)[name];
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
    inForce:
      name === "radius" ? () => bodies()[0]?.radius : name === "wall_grip" ? () => bodies()[0]?.elasticity : undefined,
    values: () => bodies().map((body) => propertyOf(moves ? editor.room.stateOf(body) : body, name)),
    write: (value, gesture) => editor.run({ type: "change_masses", ids: idsOf(bodies()), [name]: value }, gesture),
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
    values: () => springs().map((spring) => propertyOf(spring, name)),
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
    kind: {
      type: "number",
      min: span[0],
      max: span[1],
      above: false,
      usual: span,
      unit: null,
      si: null,
      whole: false,
      optional: false,
    },
  };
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
  /** @type {number | undefined} Set for as long as one movement of a slider or a colour picker lasts. */
  #gesture;

  /**
   * @param {Editor} editor
   * @param {Binding} binding
   */
  constructor(editor, binding) {
    this.#editor = editor;
    this.#binding = binding;
  }

  /** Whether it only shows its value just now. */
  get locked() {
    return !this.#editor.canEdit && !this.#binding.local;
  }

  get pending() {
    return this.#unanswered > 0;
  }

  get streaming() {
    return this.#gesture !== undefined;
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

  /** The number to step or slide from. */
  get number() {
    return Number(this.read().value ?? this.#binding.inForce?.() ?? 0);
  }

  /**
   * Keeps a control showing the value, while it is on screen.
   * @param {Controls} controls
   * @param {HTMLElement} element
   * @param {(state: ReturnType<Cell["read"]>) => void} show
   */
  mirror(controls, element, show) {
    controls.watch(() => {
      if (element.closest("[hidden], details:not([open])")) return;
      element.classList.toggle("pending", this.pending);
      show(this.read());
    });
  }

  /**
   * Writes an input's value as it moves, with each movement as one edit.
   * @param {HTMLInputElement} input
   * @param {() => Value} valueOfInput
   */
  stream(input, valueOfInput) {
    /** @type {Value | undefined} */
    let sent;
    const send = async () => {
      if (!this.streaming || sent === valueOfInput()) return;
      sent = valueOfInput();
      await this.write(sent, this.#gesture);
      if (!this.pending) send();
    };
    input.addEventListener("input", () => {
      this.#gesture ??= this.#editor.newGesture();
      // One at a time keeps a slow line from falling behind the hand. The end of the movement sends the last.
      if (!this.pending) send();
    });
    const finish = () => {
      send();
      this.#gesture = sent = undefined;
    };
    for (const type of ["change", "pointerup", "blur"]) input.addEventListener(type, finish);
  }
}
