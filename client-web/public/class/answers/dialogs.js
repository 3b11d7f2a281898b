// The dialogs for marking: everyone's answers to a question, one pupil's answers, or a single one.

import { count } from "../../common/text.js";
import { openDialog } from "../../ui/dialog.js";
import { button, el, setText } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { plainText, richText } from "../../ui/rich-text.js";
import { spreadOf } from "../shown-answers.js";
import { verdictOf } from "./mark-book.js";
import { markingKeys, markingList, rightAnswer } from "./marking-list.js";
import { showToClass } from "./showing.js";

/** @import { MarkBook, NumberedQuestion } from "./mark-book.js" */
/** @import { Item } from "./marking-list.js" */

/** @type {(pupil: number, question: NumberedQuestion, label: string) => Item} */
const itemOf = (pupil, question, label) => ({ id: `${pupil} ${question.id}`, pupil, question, label });

/** @type {(book: MarkBook, pupil: number) => string} */
const nameOf = ({ pupils }, pupil) => pupils.find(({ id }) => id === pupil)?.name ?? "Removed pupil";

/** @param {NumberedQuestion} question */
const hasKey = (question) => "answer" in question || "hidden" in question;

/**
 * Right answers stay covered until they are asked for, as the screen may be on a projector.
 * @param {NumberedQuestion[]} questions
 */
function keyButton(questions) {
  const element = button(
    { class: "text-button", "aria-pressed": "false", hidden: !questions.some(hasKey) },
    icon("eye"),
    questions.length > 1 ? "Right answers" : "Right answer",
  );
  element.addEventListener("click", () => element.setAttribute("aria-pressed", String(!isOn())));
  const isOn = () => element.ariaPressed === "true";
  return { element, isOn };
}

/**
 * Opens a dialog that follows the book, with the focus on the first answer that needs a mark.
 * @param {MarkBook} book
 * @param {ReturnType<typeof markingList>} list
 * @param {HTMLElement[]} above
 * @param {() => string} update Brings its contents up to date, and gives its title.
 */
function openMarking(book, list, above, update) {
  const dialog = openDialog(update(), ...above, list.element, markingKeys());
  dialog.classList.add("marking-dialog");
  const { lesson } = book;
  function refresh() {
    // Its questions are those of the lesson before a correction.
    if (book.lesson !== lesson) return dialog.close();
    dialog.ariaLabel = update();
    setText(dialog.querySelector("h2") ?? dialog, dialog.ariaLabel);
  }
  dialog.addEventListener("click", refresh);
  dialog.addEventListener("close", book.watch(refresh));
  dialog.addEventListener("close", list.saveComments);
  list.focus();
  return dialog;
}

/**
 * @param {MarkBook} book
 * @param {NumberedQuestion} question
 * @param {boolean} [isUncovered] Otherwise, marks that would give the right answer away start out of sight.
 */
export function openQuestion(book, question, isUncovered = false) {
  const key = keyButton([question]);
  // Each room may have its own hidden value, so that goes beside each answer.
  const list = markingList(book, () => key.isOn() && "hidden" in question);
  const [tally, spread, missing] = [
    el("p", { role: "status" }),
    el("div", { class: "spread" }),
    el("p", { class: "note" }),
  ];
  const stated = el("strong", { hidden: true }, rightAnswer(question));
  /** @type {(step: number, name: "previous" | "next") => HTMLElement} */
  function stepButton(step, name) {
    const other = book.questions[question.number - 1 + step];
    const label = step > 0 ? "Next question" : "Previous question";
    const go = () => {
      if (!other) return;
      dialog.close();
      openQuestion(book, other, isUncovered);
    };
    return button({ "aria-label": label, title: label, "aria-disabled": !other && "true", onclick: go }, icon(name));
  }
  const show = button(
    { class: "primary", onclick: () => showToClass(book, question) },
    icon("screen"),
    "Show to the class",
  );
  function uncover() {
    isUncovered = true;
    update();
    list.focus();
  }
  const cover = el(
    "div",
    { class: "covered" },
    el("p", {}, "Pupils' marks are covered, as they give the right answer away."),
    button({ class: "text-button", onclick: uncover }, "Uncover them"),
  );
  /** @type {Set<number>} An answer that is taken back keeps its row, in which the teacher may be writing. */
  const listed = new Set();
  let drawn = "";

  function update() {
    const answers = book.answersTo(question);
    for (const { pupil } of answers) listed.add(pupil);
    list.show(book.pupils.filter(({ id }) => listed.has(id)).map(({ id, name }) => itemOf(id, question, name)));
    const answered = new Set(answers.map(({ pupil }) => pupil));
    const names = book.pupils.filter(({ id, removed }) => !removed && !answered.has(id)).map(({ name }) => name);
    setText(missing, names.length > 0 && names.length <= 8 ? `No answer from ${names.join(", ")}.` : "");
    const right = answers.filter((answer) => answer.right).length;
    const unmarked = answers.filter((answer) => verdictOf(answer, question) === "unmarked").length;
    const parts = [`${answers.length} of ${answers.length + names.length} answered`, right && `${right} right`];
    setText(tally, [...parts, unmarked && `${unmarked} to mark`].filter(Boolean).join(" · "));
    stated.hidden = !key.isOn();
    cover.hidden = isUncovered || key.isOn() || !hasKey(question) || listed.size === 0;
    list.element.hidden = !cover.hidden;
    const values = question.type === "text" ? [] : answers.flatMap(({ value }) => value ?? []);
    if (String(values) !== drawn) spread.replaceChildren(spreadOf(question, values));
    drawn = String(values);
    return `Question ${question.number}, page\u00a0${question.page + 1}`;
  }
  const prompt = el("div", { class: "prompt" }, richText(question.prompt));
  const tools = el("div", { class: "marking-tools" }, tally, stated, key.element, show);
  const dialog = openMarking(book, list, [prompt, tools, spread, missing, cover], update);
  dialog.querySelector(".heading h2")?.after(stepButton(-1, "previous"), stepButton(1, "next"));
}

/**
 * @param {MarkBook} book
 * @param {number} pupil
 * @param {NumberedQuestion} question
 */
export function openAnswer(book, pupil, question) {
  const key = keyButton([question]);
  const list = markingList(book, key.isOn);
  const widen = (/** @type {() => void} */ open) => () => {
    dialog.close();
    open();
  };
  const tools = el(
    "div",
    { class: "marking-tools" },
    key.element,
    button({ class: "text-button", onclick: widen(() => openQuestion(book, question, true)) }, "Everyone's answers"),
    button({ class: "text-button", onclick: widen(() => openPupil(book, pupil)) }, "All of this pupil's"),
  );
  const dialog = openMarking(book, list, [el("div", { class: "prompt" }, richText(question.prompt)), tools], () => {
    list.show([itemOf(pupil, question, nameOf(book, pupil))]);
    return `Question ${question.number}, page\u00a0${question.page + 1}`;
  });
}

/**
 * @param {MarkBook} book
 * @param {number} pupil
 */
export function openPupil(book, pupil) {
  const key = keyButton(book.questions);
  const list = markingList(book, key.isOn);
  list.element.classList.add("of-pupil");
  const items = book.questions.map((it) => itemOf(pupil, it, `${it.number}. ${plainText(it.prompt)}`));
  const tally = el("p", { role: "status" });
  openMarking(book, list, [el("div", { class: "marking-tools" }, tally, key.element)], () => {
    list.show(items);
    const answers = items.flatMap(({ question }) => book.answer(pupil, question.id) ?? []);
    const points = answers.reduce((sum, answer) => sum + (answer.points ?? 0), 0);
    const given = answers.filter(({ value }) => value !== null).length;
    setText(tally, `${given} of ${items.length} answered · ${count(points, "point")}`);
    return nameOf(book, pupil);
  });
}
