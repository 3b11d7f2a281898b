import { rangeIn, unitOfProperty } from "../common/units.js";
import { stepped } from "./ranges.js";

/** @import { Commands, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { Range } from "../protocol/types.js" */
/** @import { Value } from "../scene/kinds.js" */
/** @import { Binding } from "./bindings.js" */

/**
 * What a control shows, and how it changes it. Until the room has answered, the value asked for is shown and marked
 * as pending; after that, only what the room says. Its numbers are in the units that are shown.
 */
export class FieldState {
  #binding;
  #editor;
  #unanswered = 0;
  /** @type {Value} */
  #asked = null;
  /** @type {number | undefined} Set for as long as one movement of a slider or a colour picker lasts. */
  #gesture;

  /**
   * @param {RoomState & Commands} editor
   * @param {Binding} binding
   */
  constructor(editor, binding) {
    this.#editor = editor;
    this.#binding = binding;
  }

  /** Whether it only shows its value just now. */
  get locked() {
    const editor = this.#editor;
    return this.hidden || (!this.#binding.local && !editor.may(this.#binding.locked?.() ? "host" : "edit"));
  }

  /** Whether this member is not shown its value. */
  get hidden() {
    return !this.#editor.room.showsHidden && Boolean(this.#binding.hidden?.());
  }

  get unit() {
    return unitOfProperty(this.#editor.scene.settings, this.#binding.property);
  }

  /** Of a number. */
  get range() {
    return rangeIn(/** @type {Range} */ (this.#binding.property.kind), this.unit);
  }

  get pending() {
    return this.#unanswered > 0;
  }

  get streaming() {
    return this.#gesture !== undefined;
  }

  /** The first object's value, and whether the others differ from it. */
  read() {
    if (this.pending) return { value: this.#asked, mixed: false };
    const [first, ...others] = this.#binding.values();
    const value = typeof first === "number" ? first / this.unit.factor : first;
    return { value, mixed: others.some((other) => other !== first) };
  }

  /**
   * @param {Value} value
   * @param {number} [gesture]
   */
  async write(value, gesture) {
    this.#asked = value;
    this.#unanswered++;
    const { factor } = this.unit;
    // 0.07 m at 100 units to the metre is 7, and not 7.000000000000001.
    const scaled = typeof value === "number" && factor !== 1 ? Number((value * factor).toPrecision(15)) : value;
    await this.#binding.write(scaled, gesture);
    this.#unanswered--;
    this.#editor.refresh();
  }

  /** The number to step or slide from. */
  get number() {
    return Number(this.read().value ?? (this.#binding.inForce?.() ?? 0) / this.unit.factor);
  }

  /** @param {number} steps */
  stepped(steps) {
    return stepped(this.range, this.number, steps);
  }

  /**
   * Keeps a control showing the value, while it is on screen.
   * @param {Ui<RoomState & Commands>} ui
   * @param {HTMLElement} element
   * @param {(state: ReturnType<FieldState["read"]>) => void} show
   */
  mirror(ui, element, show) {
    ui.watch(() => {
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
      // Keep one command in flight, so that they do not queue up on a slow network. The end of the movement sends the
      // last.
      if (!this.pending) send();
    });
    const finish = () => {
      send();
      this.#gesture = sent = undefined;
      // Someone else may have changed the value during the movement.
      this.#editor.refresh();
    };
    for (const type of ["change", "pointerup", "pointercancel", "blur"]) input.addEventListener(type, finish);
  }
}
