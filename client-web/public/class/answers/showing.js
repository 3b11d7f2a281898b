// Showing the answers to one question to the class: on the pupils' screens, and large on this one.

import { ask, checkboxField } from "../../ui/ask.js";
import { attempts } from "../../ui/attempt.js";
import { openDialog } from "../../ui/dialog.js";
import { button, el } from "../../ui/dom.js";
import { banner } from "../../ui/notices.js";
import { shownAnswers } from "../shown-answers.js";

/** @import { ShownAnswers } from "../../protocol/types.js" */
/** @import { MarkBook, NumberedQuestion } from "./mark-book.js" */

/**
 * The teacher reads words first, and may leave some out. Any that change meanwhile are left out too.
 * @param {MarkBook} book
 * @param {NumberedQuestion} question
 */
function chooseWords(book, question) {
  const { version } = book;
  const present = new Set(book.progress.pupils.map(({ id }) => id));
  const answers = book.answersTo(question).filter(({ pupil, value }) => value !== null && present.has(pupil));
  answers.sort((one, other) => String(one.value).localeCompare(String(other.value)));
  const fields = answers.map(({ value }) => checkboxField(String(value), true));
  const isAll = () => fields.every(({ input }) => input.checked);
  const toggle = () => {
    const checked = !isAll();
    for (const { input } of fields) input.checked = checked;
  };
  const run = () => {
    const leave_out = answers.filter((_, index) => !fields[index].input.checked).map(({ pupil }) => pupil);
    return book.show({ question: question.id, leave_out, version });
  };
  const content = [
    answers.length > 0 ? "The class will see the ticked answers, without names." : "Nobody has answered yet.",
    button({ class: "text-button", hidden: answers.length < 2, onclick: toggle }, "Tick all or none"),
    el("div", { class: "words-to-show" }, ...fields.map(({ element }) => element)),
  ];
  return ask("Show to the class", content, { label: "Show", run });
}

/**
 * @param {MarkBook} book
 * @param {ShownAnswers} shown
 */
function project(book, shown) {
  const { question } = shown;
  if (!question) return;
  const stage = el("div", { class: "stage", tabindex: 0 }, shownAnswers(shown));
  const { problem, attempt } = attempts(() => dialog);
  const renew = () =>
    attempt(async () => stage.replaceChildren(shownAnswers(await book.show({ question: question.id }))));
  const stop = () => attempt(() => book.show({ question: null }).then(() => dialog.close()));
  const buttons = el(
    "div",
    { class: "answers" },
    question.type !== "text" && button({ class: "text-button", onclick: renew }, "Add new answers"),
    button({ class: "primary", onclick: stop }, "Stop showing"),
  );
  const dialog = openDialog("The class's answers", stage, problem, buttons);
  dialog.classList.add("full", "answers-on-show");
}

/**
 * @param {MarkBook} book
 * @param {NumberedQuestion} question
 */
export async function showToClass(book, question) {
  if (question.type === "text") {
    const shown = await chooseWords(book, question);
    return shown && project(book, shown);
  }
  const { problem, attempt } = attempts(() => document.body);
  const shown = await attempt(() => book.show({ question: question.id }));
  // The dashboard's notices are behind the dialog that asked.
  if (shown) project(book, shown);
  else if (!problem.hidden) openDialog("Not shown", problem);
}

/** @param {MarkBook} book */
export function buildShownBanner(book) {
  const report = (/** @type {unknown} */ error) => book.dashboard.reportError(error);
  const text = () => {
    const question = book.questions.find(({ id }) => id === book.progress.shown);
    return question && `Pupils can see the class's answers to question ${question.number}.`;
  };
  banner(
    book,
    "quiet",
    text,
    button({ onclick: () => book.routes.shown().then((shown) => project(book, shown), report) }, "Enlarge"),
    button({ onclick: () => book.show({ question: null }).catch(report) }, "Stop showing them"),
  );
}
