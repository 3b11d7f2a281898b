// The page that the room is on: its title, its text and its questions.

import { count } from "../common/text.js";
import { measurementsOf } from "../instruments/measurements.js";
import { button, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richLine, richText } from "../ui/rich-text.js";
import { questionToAnswer, questionToRead } from "./question.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { AnswerSheet } from "./answer-sheet.js" */
/** @import { Place } from "./place.js" */

/**
 * Who else turns with this member.
 * @param {RoomState} editor
 */
function companionsOf({ room }) {
  const names = room.others.filter(({ role }) => role !== "host").map(({ name }) => name);
  return [...new Set(names)].filter((name) => name !== room.nameOf(room.myId));
}

/** @param {RoomState} editor */
function aboutTurning(editor) {
  const { room } = editor;
  if (!room.isPupil) return `This is the page of ${room.class?.label}. If you turn it, it turns for them.`;
  if (editor.isVisiting) return "This is the page of the room on show. Your answers are still your own.";
  // While the room is on show, the whole class is in it.
  const names = room.class?.rules.showing ? [] : companionsOf(editor);
  if (names.length === 0) return "";
  const group = names.length > 3 ? `${names.length} others` : new Intl.ListFormat("en-GB").format(names);
  return `You share this room with ${group}. Pages turn for all of you, but your answers are your own.`;
}

/**
 * @param {RoomState} editor
 * @param {Place} place
 * @param {AnswerSheet} [sheet] A teacher has none.
 */
export function pageView(editor, place, sheet) {
  const eyebrow = el("p", { class: "eyebrow" });
  const heading = el("h2", { tabindex: -1 });
  const body = el("div", { class: "page-body" });
  const [company, pacing] = [el("p", { class: "note" }), el("p", { class: "note pacing" })];
  // On a phone the text may end just at the fold, with no sign that questions follow.
  const howMany = el("span");
  const showQuestions = () => body.querySelector(".lesson-question")?.scrollIntoView({ block: "start" });
  const jump = button({ class: "to-questions", onclick: showQuestions }, howMany, icon("chevron"));
  const element = el("article", {}, el("header", {}, eyebrow, jump, heading, company), body, pacing);
  const context = {
    isFrozen: () => Boolean(editor.room.class?.rules.frozen),
    // Another room's apparatus may hide other values.
    measurements: () => (editor.isVisiting || !place.hasScene ? null : measurementsOf(editor)),
  };
  /** @type {{ element: HTMLElement, update: () => void }[]} */
  let questions = [];
  /** @type {number | undefined} A lesson's pages never change, so fetching it again keeps the fields and the focus. */
  let built;

  function build() {
    const { page, index } = place;
    if (page && built === index) return;
    built = page && index;
    const first = page ? place.questions.indexOf(page.questions?.[0]) + 1 : 0;
    questions = (page?.questions ?? []).map((question, at) =>
      sheet ? questionToAnswer(question, first + at, sheet, context) : questionToRead(question, first + at),
    );
    jump.hidden = questions.length === 0;
    setText(howMany, count(questions.length, "question"));
    heading.replaceChildren(page?.title ? richLine(page.title) : `Page ${index + 1}`);
    body.replaceChildren(page ? richText(page.text ?? "") : "Fetching the page…", ...questions.map((it) => it.element));
  }

  function update() {
    build();
    setText(eyebrow, place.outline?.title ?? "");
    setText(company, aboutTurning(editor));
    const next = place.index + 1;
    setText(pacing, next < place.news.page_count && !place.isOpen(next) ? place.whyLocked(next) : "");
    for (const question of questions) question.update();
  }
  return { element, heading, update };
}
