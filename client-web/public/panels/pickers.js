// Inputs for the properties that are picked rather than typed: choices and colours.

import { capitalised } from "../common/text.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Commands, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { FieldState } from "./field-state.js" */

/** @type {Record<string, string | undefined>} The choices whose own word would tell a pupil too little. */
const WORDS = {
  rk4: "Runge–Kutta (RK4)",
  euler: "Semi-implicit Euler",
  usual: "Select",
  pointer: "Follows a pointer",
  sine: "Swings on a sine",
  load: "Rising load",
  wander: "Wanders",
  forage: "Forages",
  hop: "Hops about",
  body: "Thick body",
};
const UNSET_COLOUR = "#8a91a7";

/**
 * @param {Ui<RoomState & Commands>} ui
 * @param {FieldState} fieldState
 * @param {string} label
 * @param {string[]} options
 */
export function choicePicker(ui, fieldState, label, options) {
  const select = el(
    "select",
    { "aria-label": label },
    el("option", { value: "", hidden: true }, "Mixed"),
    ...options.map((value) => el("option", { value }, WORDS[value] ?? capitalised(value))),
  );
  select.addEventListener("change", () => fieldState.write(select.value));
  fieldState.mirror(ui, select, ({ value, mixed }) => {
    select.disabled = fieldState.locked;
    const shown = mixed ? "" : String(value ?? "");
    if (select.value !== shown) select.value = shown;
  });
  return select;
}

/**
 * @param {Ui<RoomState & Commands>} ui
 * @param {FieldState} fieldState
 * @param {string} label
 */
export function colourPicker(ui, fieldState, label) {
  const input = el("input", { type: "color", "aria-label": label });
  const state = el("span", { class: "note" });
  fieldState.stream(input, () => input.value.slice(1));
  fieldState.mirror(ui, input, ({ value, mixed }) => {
    if (!fieldState.streaming) input.value = value && !mixed ? `#${value}` : UNSET_COLOUR;
    input.disabled = fieldState.locked;
    state.textContent = mixed ? "Mixed" : value ? "" : "Auto";
  });
  return el("span", { class: "row" }, state, unsetButton(ui, fieldState, label), input);
}

/**
 * A button that takes a value away, there while any object has one.
 * @param {Ui<RoomState & Commands>} ui
 * @param {FieldState} fieldState
 * @param {string} label
 */
export function unsetButton(ui, fieldState, label) {
  const name = `Unset ${label}`;
  const element = button(
    { class: "unset", "aria-label": name, title: name, onclick: () => fieldState.write(null) },
    icon("close"),
  );
  fieldState.mirror(ui, element, ({ value, mixed }) => {
    element.disabled = fieldState.locked || (value === null && !mixed);
  });
  return element;
}
