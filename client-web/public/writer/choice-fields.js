// The options of a choice, and which of them is right.

import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richLine } from "../ui/rich-text.js";
import { smallPreview } from "./rich-field.js";
import { spot } from "./writer.js";

/**
 * @param {import("./form.js").Form} form
 * @param {import("./draft.js").DraftQuestion} question
 * @param {HTMLElement} points
 */
export function choiceFields(form, question, points) {
  const { writer } = form;
  const { options } = question;
  const isFull = options.length >= MOST.options;
  /** @param {number} index */
  const spotOf = (index) => spot(question, `option-${index}`);
  const add = () => isFull || writer.edit(() => options.push(""), { focus: spotOf(options.length) });

  /** @type {(right: number | null, label?: string) => HTMLElement} */
  const tick = (right, label) =>
    el("input", {
      type: "radio",
      name: spot(question, "right"),
      checked: question.right === right,
      "aria-label": label,
      "data-spot": spot(question, `right-${right}`),
      onchange: () => writer.edit(() => Object.assign(question, { right })),
    });

  /** @param {number} index */
  function remove(index) {
    const { right } = question;
    const change = () => {
      options.splice(index, 1);
      question.right = right === null || right === index ? null : right - Number(right > index);
    };
    writer.edit(change, { focus: spotOf(Math.min(index, options.length - 2)) });
  }

  const rows = options.map((value, index) => {
    const label = `Option ${index + 1}`;
    const set = (/** @type {string} */ typed) => options.splice(index, 1, typed);
    /** @param {KeyboardEvent} event */
    const onkeydown = ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      if (index + 1 < options.length) rows[index + 1].control.focus();
      else if (options[index]) add();
    };
    const attributes = { most: MOST.option, placeholder: label, "aria-label": label, onkeydown };
    const { control, notes } = form.text({ owner: question, name: `option-${index}`, value, set }, attributes);
    const removing = {
      "aria-label": `Remove option ${index + 1}`,
      onclick: () => remove(index),
      off: options.length < 3,
    };
    const element = el(
      "li",
      { class: question.right === index && "right" },
      el("label", { class: "ticking", title: "This one is right" }, tick(index, `${label} is right`)),
      el("div", { class: "entry" }, control, ...notes, smallPreview(form, control, richLine)),
      form.button(spot(question, `remove-${index}`), removing, icon("close")),
    );
    return { control, element };
  });

  return [
    el("p", { class: "note" }, "Tick the option that is right."),
    el("ul", { class: "options" }, ...rows.map(({ element }) => element)),
    el(
      "div",
      { class: "fields" },
      isFull
        ? el("p", { class: "note" }, `A choice may have at most ${MOST.options} options.`)
        : form.button(spot(question, "add"), { class: "text-button", onclick: add }, icon("plus"), "Add an option"),
      el("label", { class: "ticking" }, tick(null), "None is right: a prediction or a poll"),
      points,
    ),
  ];
}
