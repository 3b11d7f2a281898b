// The grid of pupils by questions. It shows marks and never values, so that it can be on a projector.

import { count } from "../../common/text.js";
import { el, setText } from "../../ui/dom.js";
import { plainText } from "../../ui/rich-text.js";
import { VERDICTS, verdictOf } from "./mark-book.js";
import { orderedList } from "./ordered-list.js";

/** @import { Answer, Lesson, PupilProgress } from "../../protocol/types.js" */
/** @import { MarkBook, NumberedQuestion, Pupil } from "./mark-book.js" */
/** @typedef {{ page: number, question?: NumberedQuestion, isFirst: boolean }} Column A page with no question has one. */
/** @typedef {(pupil?: number, question?: string) => void} Open One pupil's answers, one question's, or one answer. */

/**
 * @param {MarkBook} book
 * @param {Lesson} lesson
 * @returns {Column[]}
 */
function columnsOf({ questions }, { pages }) {
  return pages.flatMap((_, page) => {
    const own = questions.filter((question) => question.page === page);
    return (own.length > 0 ? own : [undefined]).map((question, index) => ({ page, question, isFirst: index === 0 }));
  });
}

/**
 * @param {Answer | undefined} answer
 * @param {NumberedQuestion} question
 */
function describe(answer, question) {
  const { tries = 0, comment, revised } = answer ?? {};
  const verdict = VERDICTS[verdictOf(answer, question)];
  return [verdict, tries > 1 && `${tries} tries`, comment && "with a comment", revised && "changed since you saw it"]
    .filter(Boolean)
    .join(", ");
}

/**
 * @param {MarkBook} book
 * @param {Column[]} columns
 * @param {number} id
 */
function pupilRow(book, columns, id) {
  const name = el("bdi");
  const heading = el("th", { scope: "row", tabindex: -1 }, name);
  const [page, points] = [el("td", { class: "figure", tabindex: -1 }), el("td", { class: "figure", tabindex: -1 })];
  const cells = columns.map(({ question, isFirst }) =>
    el("td", { class: isFirst && "first", tabindex: -1, "data-question": question?.id }),
  );
  const element = el("tr", { "data-pupil": id }, heading, page, ...cells, points);
  /** @type {(Answer | undefined | null)[]} What each cell shows. */
  const drawn = columns.map(() => null);
  let drawnState = "";

  /** @param {Pupil & Partial<PupilProgress>} pupil */
  function update(pupil) {
    const state = JSON.stringify(pupil);
    if (state !== drawnState) {
      drawnState = state;
      setText(name, pupil.removed ? `${pupil.name} (removed)` : pupil.name);
      setText(page, typeof pupil.page === "number" ? String(pupil.page + 1) : "");
      heading.title = [pupil.name, pupil.why].filter(Boolean).join(": ");
      element.className = pupil.removed ? "removed" : pupil.stuck ? "stuck" : "";
      for (const [index, cell] of cells.entries()) cell.classList.toggle("here", columns[index].page === pupil.page);
    }
    let total = 0;
    for (const [index, { question }] of columns.entries()) {
      const answer = question && book.answer(id, question.id);
      total += answer?.points ?? 0;
      if (!question || answer === drawn[index]) continue;
      drawn[index] = answer;
      const cell = cells[index];
      cell.dataset.verdict = verdictOf(answer, question);
      if (answer && answer.tries > 1) cell.dataset.tries = String(Math.min(answer.tries, 99));
      cell.classList.toggle("commented", Boolean(answer?.comment));
      cell.title = cell.ariaLabel = describe(answer, question);
    }
    setText(points, String(total));
  }
  return { element, update };
}

/**
 * @param {MarkBook} book
 * @param {Lesson} lesson
 * @param {Column[]} columns
 */
function headings(book, { pages }, columns) {
  const ofPages = pages.map(({ title }, page) => {
    const colspan = columns.filter((column) => column.page === page).length;
    const words = `Page ${page + 1}${title && `: ${title}`}`;
    const label = el("span", { title: words }, el("b", {}, String(page + 1)), title && ` ${title}`);
    return el("th", { scope: "colgroup", class: "first", colspan, "aria-label": words }, label);
  });
  const ofQuestions = columns.map(({ question, isFirst }) =>
    el(
      "th",
      { scope: "col", class: isFirst && "first", tabindex: -1, "data-question": question?.id },
      question ? `Q${question.number}` : el("span", { class: "visually-hidden" }, "No question"),
    ),
  );
  const prompts = columns.map(({ question }) => question && plainText(question.prompt));
  const plain = (/** @type {string} */ words) => el("th", { scope: "col", tabindex: -1 }, words);
  const element = el(
    "thead",
    {},
    el("tr", { class: "pages" }, el("td"), el("td"), ...ofPages, el("td")),
    el("tr", {}, plain("Pupil"), plain("Page"), ...ofQuestions, plain("Points")),
  );
  function update() {
    for (const [index, { question }] of columns.entries()) {
      if (!question) continue;
      const [cell, answers] = [ofQuestions[index], book.answersTo(question)];
      const [right, wrong] = [true, false].map((mark) => answers.filter((answer) => answer.right === mark).length);
      const share = (/** @type {number} */ part) => `${(100 * part) / Math.max(book.pupils.length, 1)}%`;
      cell.style.setProperty("--right-to", share(right));
      cell.style.setProperty("--wrong-to", share(right + wrong));
      cell.style.setProperty("--answered-to", share(answers.length));
      cell.ariaLabel = `Question ${question.number}`;
      const title = `${prompts[index]}\n${count(answers.length, "answer")}: ${right} right, ${wrong} wrong`;
      if (cell.title !== title) cell.title = title;
    }
  }
  return { element, update };
}

/**
 * Makes the grid one stop for Tab, inside which the arrows move and Enter presses.
 * @param {HTMLTableElement} table
 * @param {Open} open
 */
function addKeysAndPresses(table, open) {
  const cellOf = (/** @type {Event} */ { target }) =>
    /** @type {HTMLTableCellElement | null} */ (/** @type {Element} */ (target).closest("tr > [tabindex]"));
  /** @param {HTMLTableCellElement | null} cell */
  function press(cell) {
    const [pupil, question] = [cell?.parentElement?.dataset.pupil, cell?.dataset.question];
    if (pupil || question) open(pupil ? Number(pupil) : undefined, question);
  }
  table.addEventListener("click", (event) => press(cellOf(event)));
  table.addEventListener("focusin", (event) => {
    table.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    cellOf(event)?.setAttribute("tabindex", "0");
  });
  table.addEventListener("keydown", (event) => {
    const cell = cellOf(event);
    if (!cell || event.altKey || event.ctrlKey || event.metaKey) return;
    const { rowIndex: row, cells } = /** @type {HTMLTableRowElement} */ (cell.parentElement);
    const column = cell.cellIndex;
    const to = {
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + 1],
      ArrowUp: [Math.max(row - 1, 1), column],
      ArrowDown: [row + 1, column],
      PageUp: [Math.max(row - 10, 1), column],
      PageDown: [Math.min(row + 10, table.rows.length - 1), column],
      Home: [row, 0],
      End: [row, cells.length - 1],
    }[event.key];
    if (to) table.rows[to[0]]?.cells[to[1]]?.focus();
    else if (event.key === "Enter" || event.key === " ") press(cell);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {MarkBook} book
 * @param {Lesson} lesson The book's. A corrected one needs a new grid.
 * @param {Open} open
 */
export function answerGrid(book, lesson, open) {
  const columns = columnsOf(book, lesson);
  const [head, body] = [headings(book, lesson, columns), el("tbody")];
  const element = el("table", { class: "answer-grid", role: "grid", "aria-label": "Answers" }, head.element, body);
  element.style.setProperty("--columns", String(columns.length));
  const showRows = orderedList(body, (/** @type {Pupil} */ { id }) => pupilRow(book, columns, id));
  addKeysAndPresses(element, open);
  function update() {
    head.update();
    showRows(book.pupils);
    element.style.setProperty("--rows", String(Math.max(book.pupils.length, 1)));
    if (!element.querySelector('[tabindex="0"]')) element.rows[1].cells[0].tabIndex = 0;
  }
  return { element, update };
}
