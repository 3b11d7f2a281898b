// A list of answers to read, mark and comment on, by pointer or by keyboard.

import { explain } from "../../common/text.js";
import { LESSON_LIMITS } from "../../protocol/limits.js";
import { button, el, isTyping, setText } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";
import { richLine } from "../../ui/rich-text.js";
import { withUnit } from "../shown-answers.js";
import { VERDICTS, verdictOf } from "./mark-book.js";
import { orderedList } from "./ordered-list.js";

/** @import { Answer, MarkPatch } from "../../protocol/types.js" */
/** @import { MarkBook, NumberedQuestion } from "./mark-book.js" */
/** @typedef {{ id: string, pupil: number, question: NumberedQuestion, label: string }} Item */

/**
 * @param {Answer | undefined} answer
 * @param {NumberedQuestion} question
 */
function givenValue(answer, question) {
  const value = answer?.value ?? null;
  if (value === null) return el("span", { class: "note" }, VERDICTS.empty);
  if (question.type === "choice") return richLine(question.options[Number(value)] ?? "");
  return question.type === "number" ? withUnit(Number(value), question.unit, String) : String(value);
}

/**
 * The lesson's right answer, if it states one.
 * @param {NumberedQuestion} question
 * @param {Answer} [answer] It knows the hidden value that it was marked against.
 */
export function rightAnswer(question, answer) {
  if (question.type === "choice")
    return question.answer === undefined ? null : richLine(question.options[question.answer]);
  const number = question.type === "number" ? (question.answer ?? answer?.expected) : undefined;
  if (question.type !== "number" || number === undefined) return null;
  return `${withUnit(number, question.unit)} ±\u00a0${Number((question.tolerance * 100).toPrecision(6))}%`;
}

/** @param {Answer | undefined} answer */
function remarksOn(answer) {
  const remarks = answer && [
    answer.tries > 1 && `${answer.tries} tries`,
    answer.by_teacher && "Your mark",
    answer.revised && "Changed since you saw it",
    answer.late && "Given after the reveal",
  ];
  return remarks?.filter(Boolean).join(" · ") ?? "";
}

/**
 * @param {MarkBook} book
 * @param {Item} item
 * @param {(item: Item) => boolean} showsKey Whether to say what the right answer is.
 */
function markingRow(book, { pupil, question }, showsKey) {
  const [label, symbol] = [el("bdi", { class: "whose" }), el("span", { class: "verdict-symbol", role: "img" })];
  const [value, key] = [el("p", { class: "value", dir: "auto" }), el("p", { class: "note" })];
  const [remarks, problem] = [el("p", { class: "note" }), el("p", { class: "warning", role: "alert", hidden: true })];
  /** @type {Answer | undefined | null} */
  let drawn = null;
  let drawnKey = false;
  /** The comment as it was last stored or sent. While the field differs, the teacher is still writing. */
  let known = "";

  /** @param {MarkPatch} patch */
  async function send(patch) {
    problem.hidden = true;
    element.ariaBusy = "true";
    try {
      await book.mark(pupil, question.id, patch);
    } catch (error) {
      const words = `Not saved. ${explain(error)}`;
      setText(problem, words);
      problem.hidden = false;
      if (patch.comment !== undefined) known = drawn?.comment ?? "";
      if (element.isConnected) problem.scrollIntoView({ block: "nearest" });
      else book.dashboard.notices.emit({ text: `${label.textContent}: ${words}`, alarm: true });
    }
    element.ariaBusy = null;
  }
  const mark = (/** @type {MarkPatch} */ patch) => send({ ...patch, revision: drawn?.revision ?? 0 });
  function saveComment() {
    if (comment.value.trim() === known) return;
    known = comment.value.trim();
    send({ comment: known });
  }
  /** @type {(right: boolean, name: "right" | "wrong") => HTMLElement} */
  const markButton = (right, name) =>
    button(
      {
        class: name,
        "aria-label": VERDICTS[name],
        title: VERDICTS[name],
        onclick: () => mark({ right: drawn?.by_teacher && verdictOf(drawn, question) === name ? null : right }),
      },
      icon(right ? "saved" : "close"),
    );
  const buttons = [markButton(true, "right"), markButton(false, "wrong")];
  const choices = Array.from({ length: question.points + 1 }, (_, value) =>
    el("option", { value }, `${value}/${question.points}`),
  );
  /** @type {HTMLSelectElement} */
  const points = el(
    "select",
    { "aria-label": "Points", onchange: () => mark(points.value ? { points: Number(points.value) } : { right: null }) },
    el("option", { value: "" }, `–/${question.points}`),
    ...choices,
  );
  const comment = el("input", {
    type: "text",
    placeholder: "Comment",
    "aria-label": "Comment",
    maxlength: LESSON_LIMITS.comment,
    dir: "auto",
    autocomplete: "off",
    onblur: saveComment,
  });
  const element = el(
    "li",
    { tabindex: -1 },
    symbol,
    label,
    el("div", { class: "given" }, value, key, remarks),
    el("div", { class: "marks" }, question.points > 1 && points, ...buttons),
    comment,
    problem,
  );

  /** @param {number} step */
  function moveOn(step) {
    const next = step > 0 ? element.nextElementSibling : element.previousElementSibling;
    /** @type {HTMLElement} */ (next ?? element).focus();
  }
  element.addEventListener("keydown", (event) => {
    const pressed = event.key.toLowerCase();
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    /** @type {MarkPatch | undefined} */
    const patch = { r: { right: true }, w: { right: false }, u: { right: null } }[pressed];
    if (event.target === comment && pressed === "enter") element.focus();
    else if (isTyping(event.target)) return;
    else if (pressed === "c") comment.focus();
    else if (pressed === "arrowdown" || pressed === "arrowup") moveOn(pressed === "arrowdown" ? 1 : -1);
    else if (patch || (/^\d$/.test(pressed) && Number(pressed) <= question.points)) {
      // A key that is held down would mark answers that nobody has read.
      if (event.repeat) return;
      mark(patch ?? { points: Number(pressed) });
      moveOn(1);
    } else return;
    event.preventDefault();
  });

  /** @param {Item} item */
  function update(item) {
    setText(label, item.label);
    const answer = book.answer(pupil, question.id);
    if (answer === drawn && showsKey(item) === drawnKey && label.title === item.label) return;
    [drawn, drawnKey, label.title] = [answer, showsKey(item), item.label];
    const verdict = verdictOf(answer, question);
    symbol.dataset.verdict = verdict;
    symbol.title = symbol.ariaLabel = VERDICTS[verdict];
    value.replaceChildren(givenValue(answer, question));
    element.ariaLabel = `${item.label}: ${value.textContent}. ${VERDICTS[verdict]}`;
    const right = drawnKey && rightAnswer(question, answer);
    key.replaceChildren(...(right ? ["Right answer: ", right] : []));
    setText(remarks, remarksOn(answer));
    for (const [index, one] of buttons.entries()) one.ariaPressed = String(answer?.right === (index === 0));
    points.value = String(answer?.points ?? "");
    if (comment.value.trim() === known && known !== (answer?.comment ?? "")) comment.value = answer?.comment ?? "";
    known = answer?.comment ?? "";
  }
  return { element, update, saveComment };
}

/**
 * @param {MarkBook} book
 * @param {(item: Item) => boolean} showsKey
 */
export function markingList(book, showsKey) {
  const element = el("ul", { class: "marking", "aria-label": "Answers" });
  /** @type {(() => void)[]} */
  const savers = [];
  const show = orderedList(element, (/** @type {Item} */ item) => {
    const row = markingRow(book, item, showsKey);
    savers.push(row.saveComment);
    return row;
  });
  return {
    element,
    show,
    /** Goes to the first answer that needs a mark. */
    focus() {
      const first = element.querySelector('li:has([data-verdict="unmarked"])');
      /** @type {HTMLElement | null} */ (first ?? element.firstElementChild)?.focus({ preventScroll: !first });
    },
    /** Not every browser blurs a field that is taken out of the page. */
    saveComments() {
      for (const save of savers) save();
    },
  };
}

export function markingKeys() {
  const keys = { "↑ ↓": "move", R: "right", W: "wrong", U: "unmark", "0–9": "points", C: "comment" };
  const each = Object.entries(keys).map(([key, does]) => el("span", {}, el("kbd", {}, key), ` ${does}`));
  return el("p", { class: "note marking-keys" }, ...each);
}
