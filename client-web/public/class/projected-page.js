// A lesson's page for the projector: its text and questions, and none of their answers.

import { openDialog } from "../ui/dialog.js";
import { button, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richLine, richText } from "../ui/rich-text.js";

/** @import { LessonPage, Question } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */
/** @import { Pacing } from "./pacing.js" */

/**
 * @param {Dashboard} dashboard
 * @param {Pacing} pacing
 */
export function stepButtons(dashboard, pacing) {
  /** @type {(label: string, name: "previous" | "next", step: number) => HTMLElement} */
  const stepper = (label, name, step) =>
    button({ "aria-label": label, title: label, onclick: () => pacing.goTo(pacing.page + step) }, icon(name));
  const [previous, next] = [stepper("Previous page", "previous", -1), stepper("Next page", "next", 1)];
  const update = () => {
    previous.ariaDisabled = String(pacing.page === 0);
    next.ariaDisabled = String(pacing.page + 1 === dashboard.details.lesson?.page_count);
  };
  return { previous, next, update };
}

/** @param {Question} question */
function questionView(question) {
  const options = question.type === "choice" ? question.options.map((text) => el("li", {}, richLine(text))) : [];
  return el("section", {}, richText(question.prompt), options.length > 0 && el("ol", {}, ...options));
}

/**
 * @param {Dashboard} dashboard
 * @param {Pacing} pacing
 */
export function projectPage(dashboard, pacing) {
  const [content, place] = [el("article", { "aria-live": "polite" }), el("span")];
  const steps = stepButtons(dashboard, pacing);
  const dialog = openDialog(dashboard.lesson?.title || "The lesson", content);
  dialog.classList.add("full", "projected-page");
  dialog.querySelector("h2")?.after(el("div", { class: "page-turner" }, steps.previous, place, steps.next));
  // A presenter's remote sends Page Up and Page Down, or the arrows.
  dialog.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    pacing.goTo(pacing.page + step);
  });

  /** @type {LessonPage | undefined} */
  let shown;
  function update() {
    const pages = dashboard.lesson?.pages ?? [];
    const page = pages[pacing.page];
    steps.update();
    if (page === shown) return;
    shown = page;
    setText(place, `Page ${pacing.page + 1} of ${pages.length}`);
    const title = page.title ? [el("h3", {}, page.title)] : [];
    content.replaceChildren(...title, richText(page.text), ...page.questions.map(questionView));
    content.parentElement?.scrollTo(0, 0);
  }
  for (const stop of [dashboard.watch(update), pacing.changed.on(update)]) dialog.addEventListener("close", stop);
}
