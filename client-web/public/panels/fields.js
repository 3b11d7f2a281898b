// A control for any property, chosen by its kind in the protocol's tables.

import { formatNumber, parseNumber } from "../common/numbers.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Cell } from "./bindings.js";
import { complaint, SLIDER_STOPS, sliderScale, stepped } from "./ranges.js";

/** @import { Range } from "../protocol/types.js" */
/** @import { Controls } from "../ui/controls.js" */
/** @import { Binding } from "./bindings.js" */

const HOLD = { firstMs: 400, repeatMs: 70, tensAfter: 20 };
/** @type {Record<string, number | undefined>} */
const KEY_STEPS = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

/**
 * A control with its label.
 * @param {Controls} controls
 * @param {Binding} binding
 */
export function field(controls, binding) {
  const { label, help, kind } = binding.property;
  const cell = new Cell(controls.editor, binding);
  if (kind.type === "flag") {
    const input = checkbox(controls, binding);
    input.classList.add("switch");
    return el("label", { class: "field", title: help }, el("span", {}, label), input);
  }
  const input = textInput(controls, binding, cell);
  if (kind.type !== "number") return el("label", { class: "stacked", title: help }, label, input);

  const [less, more] = [-1, 1].map((sign) => !cell.locked && stepper(controls, cell, kind, sign, label));
  return el(
    "div",
    { class: "field", title: help },
    el("span", {}, kind.unit ? `${label} (${kind.unit})` : label),
    el("span", { class: "number" }, less, input, more),
    kind.usual && !cell.locked && slider(controls, cell, kind.usual, label),
  );
}

/**
 * Keeps an input showing its cell's value, while it is on screen.
 * @param {Controls} controls
 * @param {HTMLInputElement} input
 * @param {Cell} cell
 * @param {(state: ReturnType<Cell["read"]>) => void} show
 */
function mirror(controls, input, cell, show) {
  controls.watch(() => {
    if (input.closest("[hidden]")) return;
    input.classList.toggle("pending", cell.pending);
    show(cell.read());
  });
}

/**
 * @param {Controls} controls
 * @param {Binding} binding
 */
export function checkbox(controls, binding) {
  const cell = new Cell(controls.editor, binding);
  const input = el("input", { type: "checkbox", disabled: cell.locked });
  input.addEventListener("change", () => cell.write(input.checked));
  mirror(controls, input, cell, ({ value, mixed }) =>
    Object.assign(input, { checked: value && !mixed, indeterminate: mixed }),
  );
  return input;
}

/**
 * For text or a number. Enter or leaving accepts what was typed, and Escape cancels it.
 * @param {Controls} controls
 * @param {Binding} binding
 */
export function textInput(controls, binding, cell = new Cell(controls.editor, binding)) {
  const { editor } = controls;
  const { label, kind } = binding.property;
  const range = kind.type === "number" && kind;
  const input = el("input", {
    type: "text",
    "aria-label": label,
    autocomplete: "off",
    enterkeyhint: "done",
    readonly: cell.locked,
    maxlength: kind.type === "text" && kind.longest,
    // A phone's decimal keypad has no minus sign.
    inputmode: range && range.min !== null && "decimal",
  });
  let typing = false;
  let gesture = 0;

  /** @param {ReturnType<Cell["read"]>} state */
  function show({ value, mixed }) {
    const text = mixed ? "" : typeof value === "number" ? formatNumber(value) : String(value ?? "");
    if (range) input.placeholder = mixed ? "Mixed" : "";
    if (typing || input.value === text) return;
    input.value = text;
    // Typing should replace a number that is moving, not land in the middle of it.
    if (range && document.activeElement === input) input.select();
  }

  function accept() {
    if (!typing) return;
    typing = false;
    const value = range ? parseNumber(input.value) : input.value.trim();
    const wrong = range && complaint(range, Number(value));
    if (!wrong) cell.write(value);
    else if (input.value) editor.say(`${label} ${wrong}.`, { alarm: true });
    editor.touch();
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
      input.select();
    } else if (event.key === "Escape" && typing) {
      typing = false;
      show(cell.read());
    } else if (event.key === "Escape" && !input.closest(".popover")) {
      document.querySelector("canvas")?.focus();
    } else if (steps && range && !cell.locked) {
      accept();
      if (!event.repeat) gesture = editor.newGesture();
      cell.write(stepped(range, Number(cell.read().value), event.shiftKey ? 10 * steps : steps), gesture);
    } else {
      return;
    }
    event.preventDefault();
  });
  mirror(controls, input, cell, show);
  return input;
}

/**
 * Steps by one, or by ten with Shift or the right button. Held, it repeats, and in time goes by tens.
 * @param {Controls} controls
 * @param {Cell} cell
 * @param {Range} range
 * @param {number} sign
 * @param {string} label
 */
function stepper({ editor }, cell, range, sign, label) {
  // The arrow keys in the field do the same, so these are not stops for Tab.
  const element = button(
    { tabindex: -1, "aria-label": `${sign < 0 ? "Decrease" : "Increase"} ${label}` },
    icon(sign < 0 ? "minus" : "plus"),
  );
  /** @type {(steps: number, gesture?: number) => void} */
  const step = (steps, gesture) => void cell.write(stepped(range, Number(cell.read().value), sign * steps), gesture);
  let timer = 0;
  let repeated = false;

  /** @param {MouseEvent} event */
  const sizeOf = (event) => (event.shiftKey || event.button === 2 ? 10 : 1);
  element.addEventListener("pointerdown", (event) => {
    const gesture = editor.newGesture();
    /** @param {number} times */
    const repeat = (times) => {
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
 * @param {Controls} controls
 * @param {Cell} cell
 * @param {[number, number]} span
 * @param {string} label
 */
function slider(controls, cell, span, label) {
  const scale = sliderScale(span);
  const input = el("input", { type: "range", max: SLIDER_STOPS, tabindex: -1, "aria-label": `${label} slider` });
  /** @type {number | undefined} Set for as long as one movement lasts. */
  let gesture;
  /** The stop that was sent last. */
  let sent = Number.NaN;

  async function send() {
    if (gesture === undefined || sent === input.valueAsNumber) return;
    sent = input.valueAsNumber;
    await cell.write(scale.valueAt(sent), gesture);
    if (!cell.pending) send();
  }

  input.addEventListener("input", () => {
    gesture ??= controls.editor.newGesture();
    // One at a time keeps a slow line from falling behind the hand. The end of the movement sends the last.
    if (!cell.pending) send();
  });
  const finish = () => {
    send();
    gesture = undefined;
    sent = Number.NaN;
  };
  for (const type of ["change", "pointerup", "blur"]) input.addEventListener(type, finish);
  mirror(controls, input, cell, ({ value, mixed }) => {
    if (gesture === undefined) input.valueAsNumber = scale.stopOf(Number(value ?? 0));
    input.classList.toggle("mixed", mixed);
    input.setAttribute("aria-valuetext", mixed ? "Mixed" : String(value));
  });
  return input;
}

/**
 * Fields under a heading.
 * @param {string} title
 * @param {import("../ui/dom.js").Child[]} content
 */
export function group(title, ...content) {
  return el("fieldset", {}, el("legend", {}, title), ...content);
}
