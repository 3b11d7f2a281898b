// One page of the lesson: its title, text, scene and questions.

import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { newQuestion, questionsOf } from "./draft.js";
import { bind, isNear } from "./form.js";
import { deletePage, duplicatePage, hasSpace } from "./page-list.js";
import { QUESTION_TYPES, questionForm } from "./question-form.js";
import { richField } from "./rich-field.js";
import { sceneForm } from "./scene-form.js";
import { spot } from "./writer.js";

/** @import { DraftPage } from "./draft.js" */
/** @import { Form } from "./form.js" */

/**
 * @param {Form} form
 * @param {DraftPage} page
 */
function addingQuestions(form, page) {
  const { writer } = form;
  const buttons = QUESTION_TYPES.map(([type, label]) => {
    const onclick = () => {
      if (!hasSpace(writer, { questions: 1 })) return;
      const question = newQuestion(writer.draft, type);
      writer.edit(() => page.questions.push(question), { focus: spot(question, "prompt") });
    };
    return form.button(spot(page, `add-${type}`), { class: "text-button", onclick }, icon("plus"), label);
  });
  const used = questionsOf(writer.draft).length;
  return el(
    "div",
    { class: "adding", role: "group", "aria-label": "Add a question" },
    el("strong", {}, "Add a question"),
    ...buttons,
    isNear(used, MOST.questions) && el("p", { class: "note" }, `${used} of ${MOST.questions} questions in the lesson`),
  );
}

/**
 * @param {Form} form
 * @param {DraftPage} page
 * @param {import("./scratch-rooms.js").ScratchRooms} rooms
 */
export function pageForm(form, page, rooms) {
  const { writer } = form;
  const { pages } = writer.draft;
  const title = form.text(bind(page, "title"), {
    most: MOST.title,
    class: "page-title",
    placeholder: "The page's title",
    "aria-label": "Page title",
  });
  const arranging = form.arranging("page", pages, page, {
    duplicate: () => duplicatePage(writer, page),
    remove: () => deletePage(writer, page),
  });
  return [
    el(
      "section",
      { class: "sheet" },
      el("div", { class: "heading" }, el("h2", {}, `Page ${writer.numberOf(page)} of ${pages.length}`), arranging),
      el("div", { class: "entry" }, title.control, ...title.notes),
      richField(form, bind(page, "text"), {
        label: "Text",
        previewLabel: "Pupils see",
        most: MOST.text,
        placeholder: "What should pupils read, do or look for?",
      }),
    ),
    sceneForm(form, page, rooms),
    ...page.questions.map((question) => questionForm(form, page, question)),
    addingQuestions(form, page),
  ];
}
