// The list of pages, and what adds, duplicates and deletes one.

import { count } from "../common/text.js";
import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { copyPage, newPage, questionsOf, sceneInForce } from "./draft.js";
import { isNear, moveTo } from "./form.js";
import { spot } from "./writer.js";

/** @import { DraftPage } from "./draft.js" */
/** @import { Form } from "./form.js" */
/** @import { Writer } from "./writer.js" */

/**
 * Whether so many more would fit. If not, it says so.
 * @param {Writer} writer
 * @param {{ pages?: number, questions?: number }} more
 */
export function hasSpace({ draft, notices }, { pages = 0, questions = 0 }) {
  const limit =
    (draft.pages.length + pages > MOST.pages && count(MOST.pages, "page")) ||
    (questionsOf(draft).length + questions > MOST.questions && count(MOST.questions, "question"));
  if (limit) notices.emit({ text: `A lesson may have at most ${limit}.` });
  return !limit;
}

/**
 * @param {Writer} writer
 * @param {DraftPage} page
 * @param {number} index
 */
function insert(writer, page, index) {
  writer.edit(() => writer.draft.pages.splice(index, 0, page), { page, focus: spot(page, "title") });
}

/** @type {(writer: Writer, page: DraftPage) => void} */
export function duplicatePage(writer, page) {
  if (!hasSpace(writer, { pages: 1, questions: page.questions.length })) return;
  insert(writer, copyPage(writer.draft, page), writer.numberOf(page));
}

/** @type {(writer: Writer, page: DraftPage) => void} */
export function deletePage(writer, page) {
  const { pages } = writer.draft;
  const index = pages.indexOf(page);
  const next = pages[index + 1];
  const shown = next ?? pages[index - 1] ?? newPage();
  const isSceneNeeded = page.scene && next && !next.scene;
  const remove = () => {
    pages.splice(index, 1, ...(pages.includes(shown) ? [] : [shown]));
    if (isSceneNeeded) Object.assign(next, { scene: page.scene, draw: page.draw });
  };
  const done = `Deleted page ${index + 1}.${isSceneNeeded ? " The next page keeps its scene." : ""}`;
  writer.edit(remove, { page: shown, focus: spot(shown, "link"), done });
}

/** @type {DraftPage | undefined} */
let dragged;

/**
 * Lets a page be dragged onto another's place, or moved with Alt and the arrow keys.
 * @param {Writer} writer
 * @param {DraftPage} page
 * @param {HTMLElement} item
 */
function makeMovable(writer, page, item) {
  const { pages } = writer.draft;
  const index = pages.indexOf(page);
  item.draggable = true;
  item.addEventListener("dragstart", ({ dataTransfer }) => {
    dragged = page;
    dataTransfer?.setData("application/x-springroom-page", page.id);
  });
  item.addEventListener("dragend", () => {
    dragged = undefined;
  });
  item.addEventListener("dragover", (event) => {
    if (!dragged || dragged === page) return;
    event.preventDefault();
    item.dataset.drop = pages.indexOf(dragged) < index ? "after" : "before";
  });
  item.addEventListener("dragleave", () => delete item.dataset.drop);
  item.addEventListener("drop", () => {
    const moved = dragged;
    dragged = undefined;
    if (moved && pages.includes(moved)) writer.edit(() => moveTo(pages, moved, index), { page: moved });
  });
  item.addEventListener("keydown", (event) => {
    const to = index + ({ ArrowUp: -1, ArrowDown: 1 }[event.key] ?? Number.NaN);
    if (!event.altKey || !pages[to]) return;
    event.preventDefault();
    writer.edit(() => moveTo(pages, page, to));
  });
}

/**
 * @param {Form} form
 * @param {DraftPage | undefined} page
 * @param {Node[]} content
 */
function linkTo(form, page, ...content) {
  const { writer } = form;
  const alert = el("span", { class: "alert", role: "img", "aria-label": "Needs attention" }, icon("alert"));
  form.watch(() => alert.toggleAttribute("hidden", !writer.shownProblems.some((problem) => problem.page === page)));
  const current = writer.page === page && "page";
  const attributes = { class: "page-link", "aria-current": current, onclick: () => writer.show(page) };
  return form.button(spot(page, "link"), attributes, ...content, alert);
}

/**
 * @param {Form} form
 * @param {DraftPage} page
 */
function itemOf(form, page) {
  const { writer } = form;
  const inForce = sceneInForce(writer, page);
  const picture = inForce
    ? el("img", { alt: "", src: inForce.scene.picture, draggable: "false", class: !page.scene && "kept" })
    : el("span", { class: "no-picture" }, icon("file"));
  const title = el("strong", { dir: "auto" });
  form.watch(() => setText(title, `${writer.numberOf(page)}. ${page.title.trim() || "Untitled page"}`));
  const questions = page.questions.length > 0 && el("small", {}, count(page.questions.length, "question"));
  const item = el("li", {}, linkTo(form, page, picture, el("span", { class: "words" }, title, questions)));
  makeMovable(writer, page, item);
  return item;
}

/** @param {Form} form */
export function pageList(form) {
  const { writer } = form;
  const { pages } = writer.draft;
  const add = () =>
    hasSpace(writer, { pages: 1 }) &&
    insert(writer, newPage(), writer.page ? writer.numberOf(writer.page) : pages.length);
  return [
    linkTo(form, undefined, icon("sliders"), el("span", { class: "words" }, el("strong", {}, "About the lesson"))),
    el("ol", {}, ...pages.map((page) => itemOf(form, page))),
    form.button("add-page", { class: "text-button", onclick: add }, icon("plus"), el("span", {}, "Add a page")),
    form.line({ class: "note" }, () => isNear(pages.length, MOST.pages) && `${pages.length} of ${MOST.pages} pages`),
  ];
}
