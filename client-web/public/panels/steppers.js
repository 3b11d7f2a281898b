// The buttons and the slider that change a number without typing.

import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { SLIDER_STOPS, sliderScale } from "./ranges.js";

/** @import { Commands, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { FieldState } from "./field-state.js" */

const HOLD = { firstMs: 400, repeatMs: 70, tensAfter: 20 };

/**
 * Steps by one, or by ten with Shift or the right button. Held, it repeats, and in time goes by tens.
 * @param {Ui<Commands>} ui
 * @param {FieldState} fieldState
 * @param {number} sign
 * @param {string} label
 */
export function stepper({ editor }, fieldState, sign, label) {
  // The arrow keys in the field do the same, so these are not stops for Tab.
  const element = button(
    { tabindex: -1, "aria-label": `${sign < 0 ? "Decrease" : "Increase"} ${label}` },
    icon(sign < 0 ? "minus" : "plus"),
  );
  /** @type {(steps: number, gesture?: number) => void} */
  const step = (steps, gesture) => void fieldState.write(fieldState.stepped(sign * steps), gesture);
  let timer = 0;
  let repeated = false;

  /** @param {MouseEvent} event */
  const sizeOf = (event) => (event.shiftKey || event.button === 2 ? 10 : 1);
  element.addEventListener("pointerdown", (event) => {
    const gesture = editor.newGesture();
    /** @param {number} times */
    const repeat = (times) => {
      // A button that is disabled or removed under a finger is not told that the finger has lifted.
      if (fieldState.locked || !element.isConnected) return;
      repeated = true;
      step(times > HOLD.tensAfter ? 10 : sizeOf(event), gesture);
      timer = setTimeout(repeat, HOLD.repeatMs, times + 1);
    };
    repeated = false;
    clearTimeout(timer);
    timer = setTimeout(repeat, HOLD.firstMs, 1);
  });
  for (const type of ["pointerup", "pointercancel", "pointerleave"])
    element.addEventListener(type, () => clearTimeout(timer));
  // On the click rather than the press, so that a finger which scrolls the panel from here changes nothing.
  for (const type of /** @type {const} */ (["click", "auxclick"])) {
    element.addEventListener(type, (event) => (repeated && event.detail > 0) || step(sizeOf(event)));
  }
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  return element;
}

/**
 * @param {Ui<RoomState & Commands>} ui
 * @param {FieldState} fieldState
 * @param {string} label
 */
export function slider(ui, fieldState, label) {
  const scale = () => sliderScale(fieldState.range.usual ?? [0, 1], fieldState.range.whole);
  const input = el("input", { type: "range", max: SLIDER_STOPS, tabindex: -1, "aria-label": `${label} slider` });
  fieldState.stream(input, () => scale().valueAt(input.valueAsNumber));
  fieldState.mirror(ui, input, ({ value, mixed }) => {
    if (!fieldState.streaming) input.valueAsNumber = scale().stopOf(fieldState.number || 0);
    input.classList.toggle("mixed", mixed || value === null);
    input.setAttribute("aria-valuetext", mixed ? "Mixed" : String(value ?? "Unset"));
  });
  return input;
}
