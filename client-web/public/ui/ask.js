// A dialog that asks before something is done, does it, and stays open with the reason if that fails.

import { attempts } from "./attempt.js";
import { openDialog } from "./dialog.js";
import { button, el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @template T
 * @typedef {object} Choice
 * @property {string} label
 * @property {boolean} [danger] It cannot be undone.
 * @property {() => T | Promise<T>} run
 */

/**
 * @template T
 * @param {string} title
 * @param {Child[]} content A string becomes a paragraph.
 * @param {Choice<T>[]} choices Enter takes the last.
 * @returns {Promise<T | undefined>} What the choice gave, or nothing if the dialog was closed.
 */
export function ask(title, content, ...choices) {
  const { problem, isBusy, attempt } = attempts(() => form);
  /** @type {Promise<T | undefined> | undefined} */
  let running;

  /** @param {Choice<T>} choice */
  function take({ run }) {
    if (isBusy()) return;
    running = attempt(async () => {
      const result = await run();
      dialog.close();
      return result;
    });
  }

  const cancel = button({ class: "text-button", onclick: () => dialog.close() }, "Cancel");
  const buttons = choices.map((choice) =>
    choice === choices.at(-1)
      ? button({ type: "submit", class: choice.danger ? "primary danger" : "primary" }, choice.label)
      : button({ class: "text-button", onclick: () => take(choice) }, choice.label),
  );
  const form = el(
    "form",
    { class: "question" },
    ...content.map((part) => (typeof part === "string" ? el("p", {}, part) : part)),
    problem,
    el("div", { class: "answers" }, cancel, ...buttons),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    take(choices[choices.length - 1]);
  });
  const dialog = openDialog(title, form);
  const field = form.querySelector("input");
  (field ?? (choices.at(-1)?.danger ? cancel : buttons.at(-1)))?.focus();
  field?.select();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(running)));
}

/**
 * A text field and its label, for a question.
 * @param {string} label
 * @param {import("./dom.js").Attributes} [attributes]
 */
export function textField(label, attributes) {
  const input = el("input", { type: "text", required: true, autocomplete: "off", ...attributes });
  return { input, element: el("label", {}, label, input) };
}

/**
 * @param {string} label
 * @param {boolean} [checked]
 */
export function checkboxField(label, checked) {
  const input = el("input", { type: "checkbox", checked });
  return { input, element: el("label", { class: "checkbox" }, input, label) };
}
