// The values that pupils are to find. They stay covered until asked for, as the dashboard may be on the projector.

import { formatNumber, parseNumber, whyNoNumber } from "../common/numbers.js";
import { formatWithUnit, keypadFor, labelWithUnit } from "../common/units.js";
import { secretProperty, unitOfSecret } from "../scene/secrets.js";
import { ask, checkboxField, textField } from "../ui/ask.js";
import { openDialog } from "../ui/dialog.js";
import { button, el } from "../ui/dom.js";
import { reveal } from "./reveal.js";

/** @import { HiddenValue } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/**
 * A field that is typed in the unit shown, and read in the scene's.
 * @param {string} label
 * @param {HiddenValue} hidden
 */
function valueField(label, hidden) {
  const unit = unitOfSecret(hidden, hidden.property);
  const { input, element } = textField(labelWithUnit(label, unit), {
    inputmode: keypadFor(secretProperty(hidden.property).kind),
  });
  const read = () => {
    const number = parseNumber(input.value);
    if (!Number.isFinite(number)) throw new Error(`“${input.value}” ${whyNoNumber(input.value, "is not a number")}.`);
    return number * unit.factor;
  };
  return { element, read };
}

/** @param {HiddenValue | undefined} hidden */
function format(hidden) {
  return hidden ? formatWithUnit(hidden.value ?? 0, unitOfSecret(hidden, hidden.property), formatNumber) : "";
}

/**
 * Gives the class a new value for each, near enough to the scene's own for the scene to work as it did.
 * @param {Dashboard} dashboard
 */
export async function drawAll(dashboard) {
  try {
    for (const [index, { value }] of dashboard.details.hidden.entries()) {
      if (!value) continue;
      const [min, max] = [0.5 * value, 1.5 * value].sort((a, b) => a - b);
      await dashboard.changeHidden({ type: "draw", index, min, max, each_room: false }, true);
    }
    dashboard.notices.emit({
      text: "Drawn: between half and one and a half times the scene's own, the same in every room.",
    });
  } catch (error) {
    dashboard.reportError(error);
  }
}

/**
 * Asks whether the results so far are to be kept apart from those for a new value.
 * @param {Dashboard} dashboard
 */
function newTableField(dashboard) {
  const { input, element } = checkboxField("Start a new table, as the results so far are for the old value", true);
  return { elements: dashboard.details.has_results ? [element] : [], read: () => input.checked };
}

/** @param {Dashboard} dashboard */
export function openHidden(dashboard) {
  /** @type {(index: number, hidden: HiddenValue) => unknown} */
  const set = (index, hidden) => {
    const { element, read } = valueField("New value for every room", hidden);
    const table = newTableField(dashboard);
    const run = () => dashboard.changeHidden({ type: "set", index, value: read() }, table.read());
    return ask(hidden.label, [element, ...table.elements], { label: "Set", run });
  };
  /** @type {(index: number, hidden: HiddenValue) => unknown} */
  const draw = (index, hidden) => {
    const [low, high] = ["At least", "At most"].map((name) => valueField(name, hidden));
    const each = checkboxField("Each room gets a value of its own");
    const table = newTableField(dashboard);
    const run = () => {
      const range = { min: low.read(), max: high.read() };
      return dashboard.changeHidden({ type: "draw", index, ...range, each_room: each.input.checked }, table.read());
    };
    const caution = el("p", { class: "note" }, "Rooms with different values will not lie on one line in the table.");
    return ask(hidden.label, [low.element, high.element, each.element, caution, ...table.elements], {
      label: "Draw",
      run,
    });
  };

  const peek = checkboxField("Show the values on this screen");
  const rows = dashboard.details.hidden.map((hidden, index) => {
    const shown = el("output");
    const element = el(
      "li",
      { class: "secret" },
      el("p", {}, el("strong", {}, hidden.label), shown),
      button({ class: "text-button", onclick: () => set(index, hidden) }, "Set…"),
      button({ class: "text-button", onclick: () => draw(index, hidden) }, "Draw at random…"),
    );
    return { element, shown };
  });
  const update = () => {
    for (const [index, { shown }] of rows.entries()) {
      const hidden = dashboard.details.hidden[index];
      const text = hidden?.value === null ? "Each room has its own" : peek.input.checked ? format(hidden) : "Covered";
      if (shown.value !== text) shown.value = text;
    }
  };
  peek.input.addEventListener("change", update);
  const dialog = openDialog(
    "Hidden values",
    el("p", {}, "Nothing that reaches a pupil's device has these in it."),
    el("ul", {}, ...rows.map(({ element }) => element)),
    el("div", { class: "question" }, peek.element),
    el(
      "div",
      { class: "answers" },
      button(
        { class: "primary", onclick: async () => (await reveal(dashboard, format)) && dialog.close() },
        "Reveal to the class…",
      ),
    ),
  );
  dialog.addEventListener("close", dashboard.watch(update));
}
