// The bar under a lesson's text: Back, where the room is among the pages, and Next.

import { button, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { progressOf } from "./verdicts.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { AnswerSheet } from "./answer-sheet.js" */
/** @import { Place } from "./place.js" */

/** @typedef {"page" | "contents" | "summary"} View The last two are this person's own, and do not turn the room. */
/** @typedef {{ view: View, show: (view: View) => void }} Viewer */

/**
 * @param {Ui} ui
 * @param {Place} place
 * @param {AnswerSheet | undefined} sheet
 * @param {Viewer} viewer
 * @param {import("../ui/dom.js").Child[]} extras
 */
export function navigation(ui, place, sheet, viewer, ...extras) {
  const isLast = () => place.index === place.news.page_count - 1;
  const goBack = () => (viewer.view !== "page" ? viewer.show("page") : place.index > 0 && place.turn(place.index - 1));
  const goOn = () => (isLast() ? sheet && viewer.show("summary") : place.turn(place.index + 1));
  const back = button(
    { class: "text-button back", "aria-label": "Back", title: "Back", onclick: goBack },
    icon("previous"),
  );
  const next = button({ class: "primary next", onclick: goOn });
  const [where, inShort] = [
    el("span", { class: "in-words" }),
    el("span", { class: "in-short", "aria-hidden": "true" }),
  ];
  const steps = el("span", { class: "steps" });
  const toggleContents = () => viewer.show(viewer.view === "contents" ? "page" : "contents");
  const contents = button({ class: "where", title: "All pages", onclick: toggleContents }, where, inShort, steps);
  const element = el("nav", { "aria-label": "Pages" }, back, contents, ...extras, next);
  const showSteps = keyedList(steps, (/** @type {{ id: number }} */ { id }) => {
    const step = el("span");
    return {
      element: step,
      update() {
        const { progress } = progressOf(place.outline?.pages[id]?.questions ?? [], sheet);
        step.className = `${progress}${id === place.index ? " here" : ""}${place.isOpen(id) ? "" : " locked"}`;
      },
    };
  });

  // These are not `disabled`: a press says why the page is locked, and the focus stays.
  ui.watch(() => {
    const { index, news } = place;
    setText(where, `Page ${index + 1} of ${news.page_count}`);
    setText(inShort, `${index + 1}/${news.page_count}`);
    showSteps(Array.from({ length: news.page_count }, (_, id) => ({ id })));
    contents.ariaExpanded = String(viewer.view === "contents");
    back.ariaDisabled = String(viewer.view === "page" && (index === 0 || Boolean(place.whyLocked(index - 1))));
    const whyNot = isLast() ? "" : place.whyLocked(index + 1);
    next.ariaDisabled = String(isLast() ? !sheet || viewer.view === "summary" : Boolean(whyNot));
    next.title = whyNot;
    element.classList.toggle("busy", place.isTurning);
    const sign = isLast() ? "saved" : whyNot ? "lock" : "next";
    if (next.dataset.sign === sign) return;
    next.dataset.sign = sign;
    next.replaceChildren(isLast() ? "Finish" : "Next", icon(sign));
  });
  return element;
}
