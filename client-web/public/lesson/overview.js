// All of a lesson's pages in one list, with how far the pupil has got on each. After the last page it says how it went.

import { count } from "../common/text.js";
import { button, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { plainText, richLine } from "../ui/rich-text.js";
import { showVerdict } from "./question.js";
import { progressOf, tally, verdictOf } from "./verdicts.js";

/** @import { PageOutline, QuestionOutline } from "../protocol/types.js" */
/** @import { AnswerSheet } from "./answer-sheet.js" */
/** @import { Place } from "./place.js" */

/**
 * @param {QuestionOutline[]} questions
 * @param {AnswerSheet} sheet
 */
function summaryOf(questions, sheet) {
  if (questions.length === 0) return "You have come to the end of the lesson.";
  const { answered, right, wrong, earned, possible } = tally(questions, sheet);
  const unsent = questions.filter((question) => !["saved", "blank"].includes(sheet.stateOf(question).stage)).length;
  const unmarked = answered - right - wrong;
  return [
    `You have answered ${answered} of ${count(questions.length, "question")}.`,
    right + wrong > 0 && `Marked right: ${right} of ${right + wrong}.`,
    possible !== right + wrong && possible > 0 && `Points: ${earned} of ${possible}.`,
    unmarked > 0 && `Your teacher can read the ${unmarked === 1 ? "one that has" : `${unmarked} that have`} no mark.`,
    unsent > 0 && `${count(unsent, "answer")} ${unsent === 1 ? "is" : "are"} not handed in.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {QuestionOutline} question
 * @param {AnswerSheet} sheet
 */
function questionRow(question, sheet) {
  const [verdict, comment] = [el("p", { class: "verdict" }), el("p", { class: "teacher-comment", dir: "auto" })];
  return {
    element: el("li", {}, el("p", { class: "asked" }, plainText(question.prompt)), verdict, comment),
    update() {
      const state = sheet.stateOf(question);
      const said = verdictOf(question, state, sheet.isKept);
      showVerdict(verdict, { ...said, words: said.words || "No answer" });
      setText(comment, state.saved?.comment ?? "");
      comment.hidden = !state.saved?.comment;
    },
  };
}

/**
 * @param {Place} place
 * @param {AnswerSheet | undefined} sheet
 * @param {(page: number) => void} goTo
 */
export function overview(place, sheet, goTo) {
  const eyebrow = el("p", { class: "eyebrow" });
  const heading = el("h2", { tabindex: -1 });
  const summary = el("p", { class: "summary" });
  const list = el("ol");
  const element = el("article", { class: "overview" }, el("header", {}, eyebrow, heading), summary, list);
  let isFinal = false;

  const showPages = keyedList(list, (/** @type {{ id: number }} */ { id: index }) => {
    const [mark, title, note] = [el("span", { class: "page-mark" }), el("strong"), el("small")];
    const link = button({ onclick: () => goTo(index) }, mark, el("span", {}, title, note));
    const details = el("ul");
    /** @type {PageOutline | undefined | null} */
    let shown = null;
    /** @type {ReturnType<typeof questionRow>[]} */
    let rows = [];
    return {
      element: el("li", {}, link, details),
      update() {
        const page = place.outline?.pages[index];
        const questions = page?.questions ?? [];
        if (page !== shown) {
          shown = page;
          title.replaceChildren(page?.title ? richLine(page.title) : `Page ${index + 1}`);
          rows = sheet ? questions.map((question) => questionRow(question, sheet)) : [];
          details.replaceChildren(...rows.map((row) => row.element));
        }
        const { progress, words } = progressOf(questions, sheet);
        const isOpen = place.isOpen(index);
        const look = isOpen ? progress : "locked";
        if (mark.dataset.progress !== look) {
          mark.dataset.progress = look;
          mark.replaceChildren(look === "locked" ? icon("lock") : look === "done" ? icon("saved") : String(index + 1));
        }
        setText(note, isOpen ? words : index < place.index ? `${words} · closed` : "Not open yet");
        link.ariaCurrent = index === place.index ? "page" : null;
        details.hidden = !isFinal || rows.length === 0;
        if (isFinal) for (const row of rows) row.update();
      },
    };
  });

  /** @param {boolean} afterLastPage */
  function update(afterLastPage) {
    isFinal = afterLastPage;
    setText(eyebrow, place.outline?.title ?? "");
    setText(heading, isFinal ? "How it went" : "Pages");
    summary.hidden = !isFinal;
    if (sheet && isFinal) setText(summary, summaryOf(place.questions, sheet));
    showPages(Array.from({ length: place.news.page_count }, (_, id) => ({ id })));
  }
  return { element, heading, update };
}
