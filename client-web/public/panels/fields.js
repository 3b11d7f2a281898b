// A control for any property, chosen by its kind in the protocol's tables.

import { formatNumber, parseNumber, whyNoNumber } from "../common/numbers.js";
import { keypadFor, labelWithUnit } from "../common/units.js";
import { ACTIONS } from "../editor/actions.js";
import { el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { FieldState } from "./field-state.js";
import { choicePicker, colourPicker, unsetButton } from "./pickers.js";
import { rangeError } from "./ranges.js";
import { slider, stepper } from "./steppers.js";
import { withTooltip } from "./tooltips.js";

/** @import { Commands, FieldContext, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { Binding } from "./bindings.js" */

/** @type {Record<string, number | undefined>} */
const KEY_STEPS = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

/**
 * A control with its label.
 * @param {Ui<FieldContext>} ui
 * @param {Binding} binding
 */
export function field(ui, binding) {
  return withTooltip(binding.property, labelledControl(ui, binding));
}

/**
 * @param {Ui<FieldContext>} ui
 * @param {Binding} binding
 */
function labelledControl(ui, binding) {
  const { label, kind } = binding.property;
  const fieldState = new FieldState(ui.editor, binding);
  const name = caption(ui, binding, fieldState);
  if (kind.type === "flag") {
    const input = checkbox(ui, binding);
    input.classList.add("switch");
    return el("label", { class: "field" }, name, input);
  }
  if (kind.type === "choice" || kind.type === "colour") {
    const picker =
      kind.type === "choice" ? choicePicker(ui, fieldState, label, kind.options) : colourPicker(ui, fieldState, label);
    return el("div", { class: "field" }, name, picker);
  }
  const input = textInput(ui, binding, fieldState);
  if (kind.type !== "number") return el("label", { class: "stacked" }, label, input);

  /** @param {HTMLElement} element */
  const unlessLocked = (element) => ui.when(() => !fieldState.locked, element);
  const [less, more] = [-1, 1].map((sign) => unlessLocked(stepper(ui, fieldState, sign, label)));
  return el(
    "div",
    { class: "field" },
    name,
    el("span", { class: "number" }, less, input, more),
    kind.usual &&
      unlessLocked(
        el(
          "span",
          { class: "row slider" },
          slider(ui, fieldState, label),
          kind.optional && unsetButton(ui, fieldState, label),
        ),
      ),
  );
}

/**
 * A field's label, with its unit. A padlock says that the lesson, rather than this member's role, keeps it as it is.
 * @param {Ui<RoomState & Commands>} ui
 * @param {Binding} binding
 * @param {FieldState} fieldState
 */
function caption(ui, { property }, fieldState) {
  const words = el("span", {}, property.label);
  const element = el("span", { class: "caption" }, words);
  /** @type {Element | undefined} */
  let padlock;
  fieldState.mirror(ui, element, () => {
    setText(words, labelWithUnit(property.label, fieldState.unit));
    if (fieldState.locked && ui.editor.canEdit) padlock ??= element.appendChild(icon("lock"));
    else padlock = void padlock?.remove();
  });
  return element;
}

/**
 * @param {Ui<RoomState & Commands>} ui
 * @param {Binding} binding
 */
export function checkbox(ui, binding) {
  const fieldState = new FieldState(ui.editor, binding);
  const input = el("input", { type: "checkbox" });
  input.addEventListener("change", () => fieldState.write(input.checked));
  fieldState.mirror(ui, input, ({ value, mixed }) =>
    Object.assign(input, { checked: value && !mixed, indeterminate: mixed, disabled: fieldState.locked }),
  );
  return input;
}

/**
 * For text or a number. Enter or leaving accepts what was typed, and Escape cancels it.
 * @param {Ui<FieldContext>} ui
 * @param {Binding} binding
 */
export function textInput(ui, binding, fieldState = new FieldState(ui.editor, binding)) {
  const { editor } = ui;
  const { label, kind } = binding.property;
  const range = kind.type === "number" && kind;
  const input = el("input", {
    type: "text",
    "aria-label": label,
    autocomplete: "off",
    enterkeyhint: "done",
    maxlength: kind.type === "text" && kind.longest,
    inputmode: keypadFor(kind),
  });
  let typing = false;
  let gesture = 0;

  /** @param {ReturnType<FieldState["read"]>} state */
  function show({ value, mixed }) {
    const known = mixed ? "" : typeof value === "number" ? formatNumber(value) : String(value ?? "");
    const text = fieldState.hidden ? "?" : known;
    input.readOnly = fieldState.locked;
    if (range) input.placeholder = mixed ? "Mixed" : range.optional ? "Unset" : "";
    if (typing || input.value === text) return;
    input.value = text;
    // Typing should replace a number that is moving, not land in the middle of it.
    if (range && document.activeElement === input) input.select();
  }

  function accept() {
    if (!typing) return;
    typing = false;
    const text = input.value.trim();
    const value = !range ? text : range.optional && !text ? null : parseNumber(text);
    const wrong = range && value !== null && rangeError(fieldState.range, Number(value));
    if (!wrong) fieldState.write(value);
    else if (input.value)
      editor.notify(`${label} ${Number.isNaN(value) ? whyNoNumber(text) : wrong}.`, { alarm: true });
    editor.refresh();
  }

  input.addEventListener("input", () => {
    typing = true;
  });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("blur", accept);
  input.addEventListener("keydown", (event) => {
    const steps = KEY_STEPS[event.key];
    if (event.key === "Enter") {
      accept();
      // Text that stayed selected would be replaced by the Space that was meant to play.
      if (range) input.select();
      else if (input.closest("#header")) document.querySelector("canvas")?.focus();
      else input.setSelectionRange(input.value.length, input.value.length);
    } else if (event.key === " " && range && !typing) {
      if (!event.repeat && ui.applies(ACTIONS.play)) ui.perform(ACTIONS.play);
    } else if (event.key === "Escape" && typing) {
      typing = false;
      show(fieldState.read());
    } else if (event.key === "Escape" && !input.closest(".popover")) {
      document.querySelector("canvas")?.focus();
    } else if (steps && range && !fieldState.locked) {
      accept();
      if (!event.repeat) gesture = editor.newGesture();
      fieldState.write(fieldState.stepped(event.shiftKey ? 10 * steps : steps), gesture);
    } else {
      return;
    }
    event.preventDefault();
  });
  fieldState.mirror(ui, input, show);
  return input;
}
