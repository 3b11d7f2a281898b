// The dashboard's lesson: its pages with the pupils on each, the pace, and what the teacher can do with it.

import { count } from "../common/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, byId, el, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richText } from "../ui/rich-text.js";
import { segments } from "../ui/segmented-control.js";
import { lessonMenu } from "./lesson-menu.js";
import { Pacing } from "./pacing.js";
import { projectPage, stepButtons } from "./projected-page.js";

/** @import { Lesson } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */
/** @import { Pace } from "./pacing.js" */

/** @type {[Pace, string][]} */
const PACES = [
  ["free", "Pupils go on by themselves"],
  ["up_to", "Up to this page"],
  ["together", "Everyone on this page"],
];

/** @param {Dashboard} dashboard */
export async function buildLessonBar(dashboard) {
  await loadStyle("lesson-bar");
  const pacing = new Pacing(dashboard);
  const strip = el("ol", { class: "page-strip", "aria-label": "Pages" });
  const paces = segments(PACES, (pace) => pacing.setPace(pace));
  paces.element.role = "group";
  paces.element.ariaLabel = "Pace";
  const state = el("p", { class: "note", role: "status" });
  const steps = stepButtons(dashboard, pacing);
  const project = () => projectPage(dashboard, pacing);
  const guide = button({ class: "text-button", onclick: () => openGuide(dashboard.lesson) }, "Teacher's guide");
  const box = byId("lesson");
  box.append(
    el("div", { class: "page-turner" }, steps.previous, strip, steps.next),
    el(
      "div",
      { class: "lesson-tools" },
      paces.element,
      button({ class: "text-button", onclick: project }, icon("screen"), "Show the page"),
      guide,
      lessonMenu(dashboard),
    ),
    state,
  );

  /** @type {Lesson | undefined} */
  let listed;
  /** @type {ReturnType<typeof pageChip>[]} */
  let chips = [];
  /** @type {number | undefined} */
  let scrolledTo;
  function update() {
    const { lesson, details, glances } = dashboard;
    box.hidden = !lesson || Boolean(details.lesson?.set_aside);
    if (!lesson) return;
    if (lesson !== listed) {
      listed = lesson;
      chips = lesson.pages.map(({ title }, page) => pageChip(title, page, pacing));
      strip.replaceChildren(...chips.map(({ element }) => element));
      guide.hidden = !lesson.guide;
    }
    const pages = details.pupils.map(({ room }) => glances.get(room)?.page);
    for (const [page, chip] of chips.entries()) chip.update(pages.filter((its) => its === page).length);
    paces.show(pacing.pace);
    steps.update();
    setText(state, describe(pacing));
    if (box.hidden || scrolledTo === pacing.page) return;
    scrolledTo = pacing.page;
    const { offsetLeft, offsetWidth } = chips[scrolledTo].element;
    strip.scrollLeft = offsetLeft - (strip.clientWidth - offsetWidth) / 2;
  }
  dashboard.watch(update);
  pacing.changed.on(update);
}

/** @param {Pacing} pacing */
function describe({ open }) {
  if (!open) return "Pupils can turn to any page. The page that you choose here changes nothing for them.";
  const pages =
    open.first === open.last
      ? `Everyone is on page ${open.last + 1}.`
      : `Pupils can turn to pages ${open.first + 1} to ${open.last + 1}.`;
  return `${pages} Choose another page to move the class on.`;
}

/**
 * @param {string} title
 * @param {number} page
 * @param {Pacing} pacing
 */
function pageChip(title, page, pacing) {
  const pupils = el("small");
  const lock = el("span", { class: "closed" }, icon("lock"), el("span", { class: "visually-hidden" }, "Closed"));
  const choose = button(
    { title, onclick: () => pacing.goTo(page) },
    el("span", { class: "about" }, el("b", {}, String(page + 1)), lock, pupils),
    el("bdi", {}, title || `Page ${page + 1}`),
  );
  /** @param {number} here How many pupils are on it. */
  function update(here) {
    const { open } = pacing;
    lock.hidden = !open || (open.first <= page && page <= open.last);
    setText(pupils, here > 0 ? count(here, "pupil") : "");
    choose.ariaCurrent = page === pacing.page ? "page" : null;
  }
  return { element: el("li", {}, choose), update };
}

/** @param {Lesson | undefined} lesson */
function openGuide(lesson) {
  const caution = el("p", { class: "note" }, "It may give answers away, so keep it off the projector.");
  openDialog("Teacher's guide", caution, richText(lesson?.guide ?? "")).classList.add("guide");
}
