// One question: what it asks, and what it is worth.

import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el } from "../ui/dom.js";
import { choiceFields } from "./choice-fields.js";
import { copyQuestion, questionsOf } from "./draft.js";
import { bind } from "./form.js";
import { numberFields } from "./number-fields.js";
import { hasSpace } from "./page-list.js";
import { listenForFormats, smallPreview } from "./rich-field.js";
import { spot } from "./writer.js";

/** @import { DraftPage, DraftQuestion } from "./draft.js" */

/** @type {[import("../protocol/types.js").QuestionType, string][]} */
export const QUESTION_TYPES = [
  ["number", "Number"],
  ["choice", "Choice"],
  ["text", "Words"],
];

/**
 * @param {import("./form.js").Form} form
 * @param {DraftPage} page
 * @param {DraftQuestion} question
 */
export function questionForm(form, page, question) {
  const { writer } = form;
  const { questions } = page;
  const index = questions.indexOf(question);
  // Through the whole lesson, as pupils and the dashboard count.
  const number = questionsOf(writer.draft).indexOf(question) + 1;

  const type = el(
    "select",
    { "aria-label": "Type", "data-spot": spot(question, "type") },
    ...QUESTION_TYPES.map(([value, label]) => el("option", { value, selected: value === question.type }, label)),
  );
  type.addEventListener("change", () => writer.edit(() => Object.assign(question, { type: type.value })));
  const arranging = form.arranging("question", questions, question, {
    duplicate() {
      if (!hasSpace(writer, { questions: 1 })) return;
      const copy = copyQuestion(writer.draft, question);
      writer.edit(() => questions.splice(index + 1, 0, copy), { focus: spot(copy, "prompt") });
    },
    remove() {
      const next = questions[index + 1];
      const focus = next ? spot(next, "type") : spot(page, "add-number");
      writer.edit(() => questions.splice(index, 1), { focus, done: `Deleted question ${number}.` });
    },
  });

  const options = { most: MOST.prompt, rows: 1, placeholder: "What do you ask?", "aria-label": "Question" };
  const prompt = form.text(bind(question, "prompt"), options);
  listenForFormats(/** @type {HTMLTextAreaElement} */ (prompt.control));
  const points = form.text(bind(question, "points"), { inputmode: "numeric" });
  const pointsField = el("label", { class: "short" }, "Points", points.control);
  const byHand = `Pupils write up to ${MOST.answer.toLocaleString("en-GB")} characters, and you mark them.`;
  const fields = {
    number: () => numberFields(form, page, question, pointsField),
    choice: () => choiceFields(form, question, pointsField),
    text: () => [el("div", { class: "fields" }, el("p", { class: "note" }, byHand), pointsField)],
  };
  return el(
    "section",
    { class: "sheet", role: "group", "aria-label": `Question ${number}` },
    el(
      "div",
      { class: "heading" },
      el("h2", {}, el("span", { class: "spare" }, "Question "), String(number)),
      type,
      arranging,
    ),
    el("div", { class: "entry" }, prompt.control, ...prompt.notes, smallPreview(form, prompt.control)),
    ...fields[question.type](),
    ...points.notes,
  );
}
