// The values that pupils are to find. They stay covered until asked for, as the dashboard may be on the projector.

import { formatNumber, parseNumber } from "../common/numbers.js";
import { ask, textField, tickField } from "../ui/ask.js";
import { openDialog } from "../ui/dialog.js";
import { button, el } from "../ui/dom.js";

/** @import { HiddenChange } from "../protocol/types.js" */
/** @import { Lesson } from "./lesson.js" */

/** @param {HTMLInputElement} input */
function numberIn({ value }) {
  const number = parseNumber(value);
  if (!Number.isFinite(number)) throw new Error(`“${value}” is not a number.`);
  return number;
}

/** @param {Lesson} lesson */
export function openHidden(lesson) {
  /** @param {HiddenChange} change */
  const send = (change) => lesson.apply(lesson.routes.changeHidden(change));

  /** @type {(index: number, label: string) => unknown} */
  const set = (index, label) => {
    const { input, element } = textField("New value, for every room", { inputmode: "decimal" });
    return ask(label, [element], { label: "Set", run: () => send({ type: "set", index, value: numberIn(input) }) });
  };
  /** @type {(index: number, label: string) => unknown} */
  const draw = (index, label) => {
    const [low, high] = ["At least", "At most"].map((name) => textField(name, { inputmode: "decimal" }));
    const each = tickField("Each room gets a value of its own");
    const run = () =>
      send({ type: "draw", index, min: numberIn(low.input), max: numberIn(high.input), each_room: each.input.checked });
    return ask(label, [low.element, high.element, each.element], { label: "Draw", run });
  };
  const reveal = async () => {
    const warning = "Every pupil will see the hidden values in their room, and can then download it.";
    if (!(await ask("Reveal to the class?", [warning], { label: "Reveal", run: () => send({ type: "reveal" }) })))
      return;
    dialog.close();
    lesson.notices.emit({ text: "The class can now see the values." });
  };

  const peek = tickField("Show the values on this screen");
  const rows = lesson.details.hidden.map(({ label }, index) => {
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
      const value = lesson.details.hidden[index]?.value;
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
    el("div", { class: "answers" }, button({ class: "primary", onclick: reveal }, "Reveal to the class…")),
  );
  dialog.addEventListener("close", lesson.watch(update));
}
