// A scene's sliders, switches, choices and buttons.

import { formatNumber } from "../../common/numbers.js";
import { textInput } from "../../panels/fields.js";
import { stepper } from "../../panels/steppers.js";
import { labelOf, optionsOf, targetOf, unitOfControl } from "../../scene/scene-controls.js";
import { button, el } from "../../ui/dom.js";
import { segments } from "../../ui/segmented-control.js";
import { ControlState } from "./control-state.js";

/** @import { FieldContext, Network, Ui } from "../../editor/interfaces.js" */
/** @import { ControlStyle } from "../../protocol/types.js" */
/** @import { Control } from "../../scene/scene.js" */
/** @typedef {(ui: Ui<FieldContext>, state: ControlState, label: string) => HTMLElement[]} View */

/** A choice with more options or more letters than this is a list that drops down. */
const SIDE_BY_SIDE = { options: 4, letters: 26 };

/** @param {string} label */
const caption = (label) => el("span", { class: "control-name", title: label }, label);

/** @type {View} */
function sliderView(ui, state, label) {
  const { symbol } = unitOfControl(ui.editor.scene, state.control);
  /** @param {number} value */
  const withUnit = (value) => `${formatNumber(value)} ${symbol}`.trim();
  const slider = el("input", { type: "range", max: state.lastStop, "aria-label": label });
  state.stream(slider, () => state.valueAt(slider.valueAsNumber));
  state.mirror(ui, slider, ({ value }) => {
    // A slider that is disabled under a finger is never told that the finger has lifted.
    if (state.locked && state.streaming) slider.dispatchEvent(new Event("change"));
    const isKnown = !state.hidden && typeof value === "number";
    if (!state.streaming) slider.valueAsNumber = isKnown ? state.stopOf(value) : 0;
    slider.style.setProperty("--share", String(slider.valueAsNumber / state.lastStop));
    slider.classList.toggle("unknown", !isKnown);
    slider.setAttribute("aria-valuetext", isKnown ? withUnit(value) : state.hidden ? "Hidden" : "Unset");
  });
  const typed = textInput(ui, state.binding, state);
  typed.setAttribute("aria-label", symbol ? `${label} (${symbol})` : label);
  const [less, more] = [-1, 1].map((sign) => stepper(ui, state, sign, label));
  const ends = [state.control.min, state.control.max].map((end) =>
    el("small", { "aria-hidden": "true" }, formatNumber(end)),
  );
  return [
    caption(label),
    el("span", { class: "track" }, ends[0], slider, ends[1]),
    el("span", { class: "number" }, less, el("label", {}, typed, el("span", {}, symbol)), more),
  ];
}

/** @type {View} */
function switchView(ui, state, label) {
  const input = el("input", { type: "checkbox", role: "switch", class: "switch" });
  input.addEventListener("change", () => state.write(input.checked));
  state.mirror(ui, input, ({ value }) =>
    Object.assign(input, { checked: value === true && !state.hidden, indeterminate: state.hidden }),
  );
  return [el("label", {}, caption(label), input)];
}

/** @type {View} */
function choiceView(ui, state, label) {
  const labels = optionsOf(state.control).map((option) => option.label);
  const chosen = () => (state.hidden ? -1 : Number(state.read().value));
  if (labels.length <= SIDE_BY_SIDE.options && labels.join("").length <= SIDE_BY_SIDE.letters) {
    const { element, show } = segments(
      labels.map((text, index) => [index, text]),
      (/** @type {number} */ index) => state.write(index),
    );
    state.mirror(ui, element, () => show(chosen()));
    return [caption(label), element];
  }
  const other = el("option", { value: -1, disabled: true, hidden: true });
  const select = el(
    "select",
    { "aria-label": label },
    other,
    ...labels.map((text, value) => el("option", { value }, text)),
  );
  select.addEventListener("change", () => state.write(Number(select.value)));
  state.mirror(ui, select, () => {
    other.label = state.hidden ? "?" : "Other";
    if (select.value !== String(chosen())) select.value = String(chosen());
  });
  return [caption(label), select];
}

/** @type {View} */
function buttonView(_, state, label) {
  return [button({ class: "primary", onclick: () => state.write(null) }, label)];
}

/** @type {Record<ControlStyle, View>} */
const VIEWS = { slider: sliderView, switch: switchView, choice: choiceView, button: buttonView };

/**
 * A control with all that decides how it looks. While that stays the same, so does its `id`.
 * @param {FieldContext} editor
 * @param {Control} control
 */
export function describeControl({ scene }, control) {
  const label = labelOf(scene, control, targetOf(scene, control).property.label);
  return { id: JSON.stringify([control, label, scene.settings.scale]), control: { ...control }, label };
}

/**
 * @param {Ui<FieldContext & Network>} ui
 * @param {ReturnType<typeof describeControl>} description
 */
export function controlView(ui, { control, label }) {
  const state = new ControlState(ui.editor, control, label);
  const element = el("fieldset", { class: `control is-${control.style}` }, ...VIEWS[control.style](ui, state, label));
  if (control.style === "choice") element.setAttribute("aria-label", label);
  else element.setAttribute("role", "none");
  function update() {
    element.disabled = state.locked;
    element.title = state.binding.hidden?.() ? "This value is hidden, so it cannot be changed." : "";
    state.update();
  }
  return { element, update };
}
