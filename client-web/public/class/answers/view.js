// The dashboard's Answers view: who is stuck, the grid, and the files for a gradebook.

import { deviceStore } from "../../common/storage.js";
import { count, sentence } from "../../common/text.js";
import { ask } from "../../ui/ask.js";
import { preferredDialect } from "../../ui/csv.js";
import { openDialog } from "../../ui/dialog.js";
import { button, el, loadStyle, setText } from "../../ui/dom.js";
import { saveFile } from "../../ui/files.js";
import { icon } from "../../ui/icons.js";
import { banner } from "../../ui/notices.js";
import { openAnswer, openPupil, openQuestion } from "./dialogs.js";
import { answerGrid } from "./grid.js";
import { MarkBook, VERDICTS, verdictOf } from "./mark-book.js";
import { buildShownBanner } from "./showing.js";
import { stuckList } from "./stuck.js";

/** @import { Dashboard } from "../dashboard.js" */

/** @param {MarkBook} book */
function exportFiles({ dashboard, routes }) {
  const dialect = el(
    "select",
    {},
    el("option", { value: "comma" }, "as 1.5, with commas between cells"),
    el("option", { value: "semicolon" }, "as 1,5, with semicolons between cells"),
  );
  dialect.value = preferredDialect();
  const save = (/** @type {"answers" | "gradebook"} */ sheet) => async () => {
    deviceStore.set("csv", dialect.value);
    const { name, title } = dashboard.details;
    saveFile(`${name} ${title} ${sheet}`, "csv", await routes.csv(sheet, dialect.value));
  };
  const content = [
    "The gradebook has a row for each pupil, with their points for each question and a total. Both files have real names, even while those are hidden.",
    el("label", {}, "Your spreadsheet writes numbers", dialect),
  ];
  ask(
    "Export CSV",
    content,
    { label: "Every answer", run: save("answers") },
    { label: "Gradebook", run: save("gradebook") },
  );
}

function legend() {
  const items = Object.entries(VERDICTS).map(([verdict, words]) =>
    el("li", {}, el("span", { class: "verdict-symbol", "data-verdict": verdict }), words),
  );
  const others = [
    el("li", {}, el("small", {}, "3"), "Tries"),
    el("li", {}, el("span", { class: "page-swatch" }), "Their page"),
  ];
  return el("ul", { class: "verdict-legend note", "aria-hidden": "true" }, ...items, ...others);
}

/**
 * @param {Dashboard} dashboard
 * @param {HTMLElement} tab The button that shows it. That counts the pupils who are stuck.
 */
export async function answersView(dashboard, tab) {
  await Promise.all([loadStyle("answers"), loadStyle("marking")]);
  const book = new MarkBook(dashboard);
  /** @type {import("./grid.js").Open} */
  function open(pupil, id) {
    const question = book.questions.find((question) => question.id === id);
    if (pupil !== undefined && question) openAnswer(book, pupil, question);
    else if (pupil !== undefined) openPupil(book, pupil);
    else if (question) openQuestion(book, question);
  }
  const toMark = () =>
    book.questions.flatMap((question) =>
      book.answersTo(question).flatMap((answer) => (verdictOf(answer, question) === "unmarked" ? question : [])),
    );
  const markNext = button({ class: "primary", hidden: true, onclick: () => openQuestion(book, toMark()[0], true) });
  const summary = el("p", {}, "Loading the answers…");
  const stuck = stuckList(book, open);
  const scroller = el("div", { class: "grid-scroller" });
  function fillScreen() {
    const place = el("div");
    element.replaceWith(place);
    const dialog = openDialog("Answers", element);
    dialog.classList.add("full", "answers-in-full");
    dialog.addEventListener("close", () => {
      place.replaceWith(element);
      fillButton.focus();
    });
  }
  const fillButton = button({ class: "text-button fill-screen", onclick: fillScreen }, icon("fit"), "Fill the screen");
  const exportButton = button({ class: "text-button", onclick: () => exportFiles(book) }, "Export CSV");
  const element = el(
    "div",
    { class: "answers-view" },
    el("div", { class: "answers-bar" }, summary, markNext, fillButton, exportButton),
    stuck.element,
    scroller,
    legend(),
  );
  const badge = tab.appendChild(el("span", { class: "stuck-count", hidden: true, "aria-hidden": "true" }));

  /** @type {ReturnType<typeof answerGrid> | undefined} */
  let grid;
  let drawnFor = book.lesson;
  function update() {
    const { lesson, progress } = book;
    dashboard.stuck = new Map(progress.pupils.flatMap(({ id, stuck, why }) => (stuck ? [[id, why ?? ""]] : [])));
    const stuckCount = dashboard.stuck.size;
    setText(badge, String(stuckCount));
    badge.hidden = stuckCount === 0;
    tab.title = stuckCount > 0 ? `${stuckCount} stuck` : "";
    if (tab.ariaPressed !== "true" || !lesson) return;
    if (!grid || lesson !== drawnFor) {
      grid = answerGrid(book, lesson, open);
      drawnFor = lesson;
      scroller.replaceChildren(grid.element);
    }
    grid.update();
    stuck.update();
    const unmarked = toMark().length;
    markNext.hidden = unmarked === 0;
    setText(markNext, `Mark ${count(unmarked, "answer")}`);
    const state = stuckCount > 0 ? `${count(stuckCount, "pupil")} may need you` : "Nobody is stuck";
    setText(summary, book.pupils.length > 0 ? state : "Each pupil gets a row here as they join");
  }
  book.watch(update);
  tab.addEventListener("click", update);
  buildShownBanner(book);
  banner(
    book,
    "alarm",
    () => !dashboard.trouble && book.trouble && `The answers are out of date. ${sentence(book.trouble)}`,
  );
  return element;
}
