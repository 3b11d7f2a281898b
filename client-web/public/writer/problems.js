// What keeps a draft from being a lesson. The server checks again, but these can be shown at their fields while typing.

import { parseNumber, whyNoNumber } from "../common/numbers.js";
import { count } from "../common/text.js";
import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { findHidden, isBlank, percentOf, sceneInForce } from "./draft.js";

/** @import { HiddenAnswer } from "../protocol/types.js" */
/** @import { DraftPage, DraftQuestion, Work } from "./draft.js" */

/**
 * @typedef {object} Problem
 * @property {string} message
 * @property {DraftPage} [page] Without one, it is about the lesson as a whole.
 * @property {DraftQuestion} [question]
 * @property {string} [field]
 * @property {boolean} [isOmission] Something has not been written yet, which is no fault until the lesson is used.
 */

/** @param {string} text As the server counts. */
export const lengthOf = (text) => [...text].length;

/** @type {(field: string, name: string, text: string, most: number) => Problem[]} */
function tooLong(field, name, text, most) {
  const excess = text.length > most ? lengthOf(text) - most : 0;
  const message = `${name} may have at most ${count(most, "character")}. Take out ${excess.toLocaleString("en-GB")}.`;
  return excess > 0 ? [{ field, message }] : [];
}

/**
 * @param {DraftQuestion} question
 * @param {HiddenAnswer[] | undefined} hidden
 * @returns {Generator<Problem>}
 */
function* ofNumber(question, hidden) {
  const { answer, unit } = question;
  if (question.hidden && findHidden(question.hidden, hidden) < 0) {
    const message = `This page's scene does not hide “${question.hidden.label}”. Choose the right answer again.`;
    yield { field: "hidden", message };
  }
  if (!question.hidden && !isBlank(answer) && !Number.isFinite(parseNumber(answer))) {
    const otherwise = "must be a number, such as 1.73 or 1,73, without its unit";
    yield { field: "answer", message: `The answer ${whyNoNumber(answer, otherwise)}.` };
  }
  yield* tooLong("unit", "The unit", unit.trim(), MOST.unit);
  const percent = percentOf(question);
  if (!(percent >= 0 && percent <= 100)) {
    const isOmission = isBlank(question.tolerance);
    yield { field: "tolerance", message: "The tolerance must be a number from 0 to 100.", isOmission };
  }
}

/**
 * @param {DraftQuestion} question
 * @returns {Generator<Problem>}
 */
function* ofChoice({ options, right }) {
  for (const [index, option] of options.entries()) {
    yield* tooLong(`option-${index}`, `Option ${index + 1}`, option, MOST.option);
  }
  if (options.filter((option) => !isBlank(option)).length < 2) {
    yield { field: `option-${options.findIndex(isBlank)}`, message: "Write at least two options.", isOmission: true };
  } else if (right !== null && isBlank(options[right])) {
    yield { field: `option-${right}`, message: "The option that is ticked as right is empty.", isOmission: true };
  }
}

/**
 * @param {DraftQuestion} question
 * @param {HiddenAnswer[] | undefined} hidden
 * @returns {Generator<Problem>}
 */
function* ofQuestion(question, hidden) {
  if (isBlank(question.prompt)) yield { field: "prompt", message: "Write the question.", isOmission: true };
  yield* tooLong("prompt", "The question", question.prompt, MOST.prompt);
  if (question.type === "number") yield* ofNumber(question, hidden);
  if (question.type === "choice") yield* ofChoice(question);
  const points = parseNumber(question.points);
  if (!(Number.isInteger(points) && points >= 0 && points <= MOST.points)) {
    const message = `Points must be a whole number from 0 to ${MOST.points}.`;
    yield { field: "points", message, isOmission: isBlank(question.points) };
  }
}

/**
 * @param {Work} work
 * @returns {Problem[]} In the order of the lesson.
 */
export function problemsOf(work) {
  const { title, description, guide, pages } = work.draft;
  /** @param {DraftPage} page */
  function ofPage(page) {
    const hidden = sceneInForce(work, page)?.scene.hidden;
    return [
      ...tooLong("title", "The page's title", page.title, MOST.title),
      ...tooLong("text", "The text", page.text, MOST.text),
      ...page.questions.flatMap((question) => [...ofQuestion(question, hidden)].map((it) => ({ ...it, question }))),
    ].map((problem) => ({ ...problem, page }));
  }
  return [
    ...tooLong("title", "The title", title, MOST.title),
    ...tooLong("description", "The description", description, MOST.description),
    ...tooLong("guide", "The guide", guide, MOST.guide),
    ...pages.flatMap(ofPage),
  ];
}

/**
 * Splits the server's refusal of a lesson into its place, counted from 0, and its cause.
 * @param {string} message As in "page 2: question 1: it needs a prompt".
 */
export function placeOf(message) {
  const [place = "", page, question] = /^page (\d+): (?:question (\d+): |scene: )?/.exec(message) ?? [];
  return { page: Number(page) - 1, question: Number(question) - 1, cause: message.slice(place.length) };
}
