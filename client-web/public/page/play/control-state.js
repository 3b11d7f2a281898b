// What one of a scene's controls shows, and how it sends `set_control`.

import { clamp } from "../../common/numbers.js";
import { localNumber } from "../../panels/bindings.js";
import { FieldState } from "../../panels/field-state.js";
import { referencesOf } from "../../scene/kinds.js";
import { optionsOf, targetOf, unitOfControl } from "../../scene/scene-controls.js";

/** @import { Commands, Network, RoomState } from "../../editor/interfaces.js" */
/** @import { Binding } from "../../panels/bindings.js" */
/** @import { Value } from "../../scene/kinds.js" */
/** @import { Control } from "../../scene/scene.js" */

/** A slider with no step has at least this many stops. */
const LEAST_STOPS = 50;

/** 0.1 + 2 × 0.1 is 0.3, and not 0.30000000000000004. */
const tidy = (/** @type {number} */ value) => Number(value.toPrecision(14));

/**
 * Why this person can use none of the controls just now, or nothing if they can.
 * @param {RoomState & Network} editor
 */
export function whyDisabled(editor) {
  if (!editor.connection.online) return "These will work again once you are connected.";
  if (editor.may("play")) return "";
  if (editor.isVisiting) return "This is someone else's room, so you can only watch.";
  return editor.room.class?.rules.frozen
    ? "Your teacher has paused these."
    : "You can only watch, so these do not move.";
}

/**
 * The scene's value in the terms of `set_control`: a number in the control's unit, a flag, or an option's index.
 * @param {Control} control
 * @param {Value} value
 * @param {number} factor
 * @returns {Value}
 */
function shownValue(control, value, factor) {
  const shown = typeof value === "number" ? tidy(value / factor) : value;
  if (control.style === "choice") {
    /** @param {{ word: string }} option */
    const matches = ({ word }) =>
      typeof shown === "number" ? Math.abs(Number(word) - shown) <= 1e-6 * Math.abs(shown) : word === String(shown);
    return optionsOf(control).findIndex(matches);
  }
  if (control.style !== "switch" || typeof shown !== "number") return shown;
  return Math.abs(shown - control.max) < Math.abs(shown - control.min);
}

/**
 * @param {RoomState & Commands} editor
 * @param {Control} control
 * @param {string} label
 * @returns {Binding}
 */
function bindingOf(editor, control, label) {
  const { scene, room } = editor;
  const { factor } = unitOfControl(scene, control);
  /** @type {Value | undefined} */
  let atStart;
  function value() {
    const { property, value } = targetOf(scene, control);
    if (!property.motion || !control.restarts) return value;
    // A launch speed stays what it was at the launch, whatever has become of the speed since.
    if (atStart === undefined || room.status.at_start) atStart = value;
    return atStart;
  }
  return {
    property: localNumber(label, "", [control.min, control.max]),
    values: () => [shownValue(control, value(), factor)],
    hidden: () => targetOf(scene, control).hidden,
    async write(given, gesture) {
      const value = typeof given === "number" || typeof given === "boolean" ? given : undefined;
      await editor.run({ type: "set_control", id: control.id, value }, gesture);
    },
  };
}

/** It is for one definition of a control, and is made anew when that changes. */
export class ControlState extends FieldState {
  binding;
  #editor;
  /** @type {(() => void)[]} */
  #updates = [];
  /** The stops are `origin` and whole steps from it, with the two ends. */
  #origin;
  #step;

  /**
   * @param {RoomState & Commands & Network} editor
   * @param {Control} control
   * @param {string} label
   */
  constructor(editor, control, label) {
    const binding = bindingOf(editor, control, label);
    super(editor, binding);
    this.binding = binding;
    this.control = control;
    this.#editor = editor;
    const { min, max, step } = control;
    const { kind } = targetOf(editor.scene, control).property;
    const least = kind.type === "number" && kind.whole ? 1 / Math.abs(unitOfControl(editor.scene, control).factor) : 0;
    this.#step = step ?? Math.max(10 ** Math.floor(Math.log10((max - min) / LEAST_STOPS)), least);
    this.#origin = step ? min : Math.floor(min / this.#step + 1e-9) * this.#step;
    this.lastStop = Math.ceil((max - this.#origin) / this.#step - 1e-6);
  }

  /** @override A host who has uncovered a hidden value sees it here, but no control may set it. */
  get locked() {
    // A page may turn in the middle of a movement.
    const isGone = ![this.control.id, ...referencesOf("control", this.control)].every((id) =>
      this.#editor.scene.has(id),
    );
    return Boolean(isGone || whyDisabled(this.#editor) || this.binding.hidden?.());
  }

  /** @param {number} stop */
  valueAt(stop) {
    const { min, max } = this.control;
    const value = this.#origin + stop * this.#step;
    return clamp(Math.abs(value) < 1e-9 * this.#step ? 0 : tidy(value), min, max);
  }

  /** @param {number} value */
  stopOf(value) {
    return value >= this.control.max ? this.lastStop : Math.round((value - this.#origin) / this.#step);
  }

  /**
   * @override
   * @param {number} steps
   */
  stepped(steps) {
    return this.valueAt(clamp(this.stopOf(this.number), 0, this.lastStop) + steps);
  }

  /**
   * A typed number goes to the nearest of the author's steps.
   * @override
   * @param {Value} value
   * @param {number} [gesture]
   */
  async write(value, gesture) {
    const { style, step } = this.control;
    if (this.locked) return;
    const writing = super.write(style === "slider" && step ? this.valueAt(this.stopOf(Number(value))) : value, gesture);
    this.update();
    await writing;
  }

  /**
   * Scenes come and go, so the page's list of updates must not hold on to their controls.
   * @override
   * @type {FieldState["mirror"]}
   */
  mirror(_, element, show) {
    this.#updates.push(() => {
      element.classList.toggle("pending", this.pending);
      show(this.read());
    });
  }

  update() {
    for (const update of this.#updates) update();
  }
}
