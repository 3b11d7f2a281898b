// A lesson while it is being written, and its way from and to a lesson's file. Numbers stay as they were typed, and a
// question has the fields of every type, so that nothing is lost by a slip or by trying another type.

import { parseNumber } from "../common/numbers.js";
import { newIdempotencyKey as randomId } from "../protocol/writes.js";

/** @import { Draw, HiddenAnswer, Lesson, Question, QuestionType, Role } from "../protocol/types.js" */

/**
 * @typedef {object} DraftQuestion
 * @property {string} id
 * @property {QuestionType} type
 * @property {string} prompt
 * @property {string} points
 * @property {string} answer
 * @property {HiddenAnswer | null} hidden The hidden value that it asks for, as it last was.
 * @property {string} tolerance In per cent.
 * @property {string} unit
 * @property {string[]} options
 * @property {number | null} right
 */
/**
 * @typedef {object} DraftPage
 * @property {string} id
 * @property {string} title
 * @property {string} text
 * @property {string | null} scene The id of a `DraftScene`.
 * @property {Draw | null} draw
 * @property {DraftQuestion[]} questions
 */
/**
 * @typedef {object} Draft
 * @property {string} title
 * @property {string} description
 * @property {string} guide
 * @property {Role} rights
 * @property {DraftPage[]} pages
 * @property {number} lastQuestion The number in the latest id that was given to a question.
 */
/**
 * @typedef {object} DraftScene
 * @property {string} id
 * @property {string} json
 * @property {string} title
 * @property {HiddenAnswer[]} hidden
 * @property {string} picture A data URL.
 */
/** @typedef {{ draft: Draft, scenes: Map<string, DraftScene> }} Work */

/** @returns {DraftPage} */
export const newPage = () => ({ id: randomId(), title: "", text: "", scene: null, draw: null, questions: [] });

/** @returns {Draft} */
export function newDraft() {
  return { title: "", description: "", guide: "", rights: "play", pages: [newPage()], lastQuestion: 0 };
}

/** @param {Draft} draft */
export const questionsOf = (draft) => draft.pages.flatMap((page) => page.questions);

/** @param {Draft} draft */
function newQuestionId(draft) {
  const taken = new Set(questionsOf(draft).map(({ id }) => id));
  do draft.lastQuestion++;
  while (taken.has(`q${draft.lastQuestion}`));
  return `q${draft.lastQuestion}`;
}

/** @type {(id: string, type: QuestionType) => DraftQuestion} */
const blankQuestion = (id, type) => ({
  ...{ id, type, prompt: "", points: "1" },
  ...{ answer: "", hidden: null, tolerance: "2", unit: "" },
  ...{ options: ["", ""], right: null },
});

/** @type {(draft: Draft, type: QuestionType) => DraftQuestion} */
export const newQuestion = (draft, type) => blankQuestion(newQuestionId(draft), type);

/** @type {(draft: Draft, question: DraftQuestion) => DraftQuestion} */
export const copyQuestion = (draft, question) => ({ ...structuredClone(question), id: newQuestionId(draft) });

/** @type {(draft: Draft, page: DraftPage) => DraftPage} */
export function copyPage(draft, page) {
  return { ...page, id: randomId(), questions: page.questions.map((question) => copyQuestion(draft, question)) };
}

/**
 * The scene that pupils have on a page, and the page that brings it.
 * @param {Work} work
 * @param {DraftPage} page
 */
export function sceneInForce({ draft: { pages }, scenes }, page) {
  const source = pages.slice(0, pages.indexOf(page) + 1).findLast(({ scene }) => scene);
  const scene = scenes.get(source?.scene ?? "");
  return source && scene && { source, scene, isDrawn: source.draw !== null && scene.hidden.length > 0 };
}

/**
 * Where a hidden value is among those of a scene that may have been edited since, or -1. Its number there shifts when
 * another is hidden, so it is known by its value or, failing that, by its name.
 * @param {HiddenAnswer} wanted
 * @param {HiddenAnswer[]} hidden
 */
export function findHidden(wanted, hidden = []) {
  /** @type {(one: HiddenAnswer) => boolean} */
  const byLabel = ({ label }) => label === wanted.label;
  /** @type {(one: HiddenAnswer) => boolean} */
  const byValue = ({ value, unit }) => value === wanted.value && unit === wanted.unit;
  const exact = hidden.findIndex((one) => byLabel(one) && byValue(one));
  const only = [byLabel, byValue].find((test) => hidden.filter(test).length === 1);
  return exact < 0 && only ? hidden.findIndex(only) : exact;
}

/**
 * Has each question follow its hidden value through an edit of the scene.
 * @param {Work} work
 */
export function followHidden(work) {
  for (const page of work.draft.pages) {
    const hidden = sceneInForce(work, page)?.scene.hidden ?? [];
    for (const question of page.questions) {
      question.hidden &&= hidden[findHidden(question.hidden, hidden)] ?? question.hidden;
    }
  }
}

/** @param {number} number Rids it of the noise of a multiplication. */
const tidy = (number) => Number(number.toPrecision(12));

/**
 * @param {Question} question
 * @param {HiddenAnswer[]} hidden
 * @returns {DraftQuestion}
 */
function draftQuestion(question, hidden) {
  const { id, type, prompt, points } = question;
  const common = { ...blankQuestion(id, type), prompt, points: String(points) };
  if (question.type === "choice") return { ...common, options: question.options, right: question.answer ?? null };
  if (question.type !== "number") return common;
  const { answer = "", tolerance, unit } = question;
  const asked = hidden[question.hidden ?? -1] ?? null;
  return { ...common, answer: String(answer), hidden: asked, tolerance: String(tidy(tolerance * 100)), unit };
}

/**
 * @param {Lesson} lesson
 * @param {HiddenAnswer[][]} hidden For each page.
 * @param {(DraftScene | undefined)[]} scenes For each page.
 * @returns {Draft}
 */
export function draftOf({ title, description, guide, rights = "edit", pages }, hidden, scenes) {
  const drafted = pages.map(({ title, text, draw = null, questions }, index) => ({
    ...{ id: randomId(), title, text, draw, scene: scenes[index]?.id ?? null },
    questions: questions.map((question) => draftQuestion(question, hidden[index])),
  }));
  // A class keeps answers by their question's id, so a new question must not get that of one which was deleted.
  const numbers = pages.flatMap(({ questions }) =>
    questions.map(({ id }) => Number(/^q(\d{1,9})$/.exec(id)?.[1] ?? 0)),
  );
  return { title, description, guide, rights, pages: drafted, lastQuestion: Math.max(0, ...numbers) };
}

/** @param {string} typed */
export const isBlank = (typed) => typed.trim() === "";

/** @param {DraftQuestion} question Its tolerance in per cent, which may have been typed with the sign. */
export const percentOf = ({ tolerance }) => parseNumber(tolerance.replace(/%\s*$/, ""));

/**
 * @param {DraftQuestion} question
 * @param {HiddenAnswer[] | undefined} hidden
 */
function fileQuestion(question, hidden) {
  const { id, type, prompt, answer, options, right } = question;
  const common = { id, type, prompt, points: parseNumber(question.points) };
  if (type === "text") return common;
  if (type === "choice") {
    const written = [...options.keys()].filter((index) => !isBlank(options[index]));
    const ticked = right === null ? undefined : written.indexOf(right);
    return { ...common, options: written.map((index) => options[index]), answer: ticked };
  }
  const marking = question.hidden
    ? { hidden: findHidden(question.hidden, hidden) }
    : { answer: isBlank(answer) ? undefined : parseNumber(answer) };
  return { ...common, ...marking, tolerance: tidy(percentOf(question) / 100), unit: question.unit.trim() };
}

/**
 * The file of a draft that has no problems. It is laid out to be read, with each scene on one line.
 * @param {Work} work
 */
export function fileOf(work) {
  const { title, description, guide, rights } = work.draft;
  const pages = work.draft.pages.map((page) => {
    const inForce = sceneInForce(work, page);
    const draw = inForce?.source === page && inForce.isDrawn ? page.draw : undefined;
    const questions = page.questions.map((question) => fileQuestion(question, inForce?.scene.hidden));
    return { title: page.title, text: page.text, questions, draw, scene: page.scene ?? undefined };
  });
  // The odd parts are scenes' ids. Within text a quotation mark is escaped, so nothing there can match.
  const parts = JSON.stringify({ title, description, guide, rights, pages }, null, 2).split(/ "scene": "([\w-]+)"/);
  const joined = parts.map((part, index) => (index % 2 ? ` "scene": ${work.scenes.get(part)?.json}` : part));
  return new Blob([...joined, "\n"]);
}
