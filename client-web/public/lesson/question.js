// One question on a page: its prompt, its field, and what has become of the answer.

import { count } from "../common/text.js";
import { el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richLine, richText } from "../ui/rich-text.js";
import { FIELDS } from "./fields.js";
import { verdictOf } from "./verdicts.js";

/** @import { QuestionOutline } from "../protocol/types.js" */
/** @import { AnswerSheet } from "./answer-sheet.js" */
/** @import { FieldHooks } from "./fields.js" */
/** @import { Verdict } from "./verdicts.js" */

/**
 * @param {QuestionOutline} question
 * @param {number} number From 1, in the whole lesson.
 * @param {import("../ui/dom.js").Child[]} content
 */
function card({ prompt, points = 1 }, number, ...content) {
  const id = `prompt-${number}`;
  const worth = points > 1 ? ` · ${count(points, "point")}` : "";
  return el(
    "div",
    { class: "lesson-question", role: "group", "aria-labelledby": id },
    el("p", { class: "eyebrow" }, `Question ${number}${worth}`),
    el("div", { id, class: "prompt" }, richText(prompt)),
    ...content,
  );
}

/**
 * A question for a teacher who is in a pupil's room.
 * @param {QuestionOutline} question
 * @param {number} number
 */
export function questionToRead(question, number) {
  const { type, options = [], unit } = question;
  const how = type === "text" ? "Pupils answer in words." : `Pupils answer with a number${unit ? `, in ${unit}` : ""}.`;
  const choices = el("ul", { class: "options" }, ...options.map((option) => el("li", {}, richLine(option))));
  return {
    element: card(question, number, type === "choice" ? choices : el("p", { class: "note" }, how)),
    update() {},
  };
}

/**
 * @param {HTMLElement} element
 * @param {Verdict} verdict
 */
export function showVerdict(element, { tone, words, icon: name }) {
  if (element.textContent === words && element.dataset.tone === tone) return;
  element.dataset.tone = tone;
  element.replaceChildren(...(name ? [icon(name)] : []), words);
}

/**
 * @param {QuestionOutline} question
 * @param {number} number
 * @param {AnswerSheet} sheet
 * @param {{ isFrozen: () => boolean, measurements: FieldHooks["measurements"] }} context
 */
export function questionToAnswer(question, number, sheet, { isFrozen, measurements }) {
  const isLocked = () => isFrozen() || !sheet.isLoaded;
  let missing = "";
  const handIn = el("button", { type: "submit", class: "primary" }, "Hand in");
  /** @type {FieldHooks} */
  const hooks = {
    typed(value) {
      missing = "";
      sheet.type(question, value);
    },
    left: () => sheet.handIn(question),
    measurements,
  };
  const field = FIELDS[question.type](question, hooks, handIn);
  const status = el("p", { class: "verdict", role: "status" });
  const [commentTitle, commentWords] = [el("p", { class: "eyebrow" }), el("p", { dir: "auto" })];
  const comment = el("div", { class: "teacher-comment" }, commentTitle, commentWords);
  /** Whether the verdict is to be brought into sight, which on a phone may be just under the fold. */
  let isAwaited = false;

  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (isLocked()) return;
    missing = field.whatIsMissing?.() ?? "";
    if (!missing) sheet.handIn(question);
    isAwaited = true;
    update();
  }

  function update() {
    const state = sheet.stateOf(question);
    const verdict = missing
      ? /** @type {Verdict} */ ({ tone: "problem", words: missing })
      : verdictOf(question, state, sheet.isKept);
    field.show(state.value, isLocked());
    const isIn = ["sending", "waiting", "saved"].includes(state.stage);
    handIn.setAttribute("aria-disabled", String(isLocked() || isIn));
    // A screen reader should not speak at each pause in the typing.
    status.ariaLive = question.type === "text" && verdict.tone !== "problem" ? "off" : "polite";
    showVerdict(status, verdict);
    element.dataset.tone = verdict.tone;
    comment.hidden = !state.saved?.comment;
    setText(commentTitle, state.saved?.revised ? "Your teacher, on your earlier answer" : "Your teacher");
    setText(commentWords, state.saved?.comment ?? "");
    if (isAwaited) status.scrollIntoView({ block: "nearest" });
    isAwaited &&= state.stage === "sending";
  }

  const form = el("form", { autocomplete: "off", onsubmit: submit }, field.element);
  const element = card(question, number, form, status, comment, field.extra);
  return { element, update };
}
