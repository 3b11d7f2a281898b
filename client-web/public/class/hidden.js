// The values that pupils are to find. They stay covered until asked for, as the dashboard may be on the projector.

import { formatNumber, parseNumber } from "../common/numbers.js";
import { ask, textField, tickField } from "../ui/ask.js";
import { openDialog } from "../ui/dialog.js";
import { button, el } from "../ui/dom.js";
import { reveal } from "./reveal.js";

/** @import { Dashboard } from "./dashboard.js" */

/** @param {HTMLInputElement} input */
function numberIn({ value }) {
  const number = parseNumber(value);
  if (!Number.isFinite(number)) throw new Error(`“${value}” is not a number.`);
  return number;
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
      await dashboard.changeHidden({ type: "draw", index, min, max, each_room: false });
    }
    dashboard.undrawn = false;
    dashboard.notices.emit({
      text: "Drawn: between half and one and a half times the scene's own, the same in every room.",
    });
  } catch (error) {
    dashboard.complain(error);
  }
}

/** @param {Dashboard} dashboard */
export function openHidden(dashboard) {
  /** @type {(index: number, label: string) => unknown} */
  const set = (index, label) => {
    const { input, element } = textField("New value, for every room", { inputmode: "decimal" });
    return ask(label, [element], {
      label: "Set",
      run: () => dashboard.changeHidden({ type: "set", index, value: numberIn(input) }),
    });
  };
  /** @type {(index: number, label: string) => unknown} */
  const draw = (index, label) => {
    const [low, high] = ["At least", "At most"].map((name) => textField(name, { inputmode: "decimal" }));
    const each = tickField("Each room gets a value of its own");
    const run = () =>
      dashboard.changeHidden({
        type: "draw",
        index,
        min: numberIn(low.input),
        max: numberIn(high.input),
        each_room: each.input.checked,
      });
    const caution = el("p", { class: "note" }, "Rooms with different values will not lie on one line in the table.");
    return ask(label, [low.element, high.element, each.element, caution], { label: "Draw", run });
  };

  const peek = tickField("Show the values on this screen");
  const rows = dashboard.details.hidden.map(({ label }, index) => {
    const shown = el("output");
    const element = el(
      "li",
      { class: "secret" },
      el("p", {}, el("strong", {}, label), shown),
      button({ class: "text-button", onclick: () => set(index, label) }, "Set…"),
      button({ class: "text-button", onclick: () => draw(index, label) }, "Draw at random…"),
    );
    return { element, shown };
  });
  const update = () => {
    for (const [index, { shown }] of rows.entries()) {
      const value = dashboard.details.hidden[index]?.value;
      const text = value === null ? "Each room has its own" : peek.input.checked ? formatNumber(value ?? 0) : "Covered";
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
        { class: "primary", onclick: async () => (await reveal(dashboard)) && dialog.close() },
        "Reveal to the class…",
      ),
    ),
  );
  dialog.addEventListener("close", dashboard.watch(update));
}
