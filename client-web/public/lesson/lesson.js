// Puts a lesson into the page of a class's room.

import { byId, el, isTyping, loadStyle, setText } from "../ui/dom.js";
import { AnswerSheet } from "./answer-sheet.js";
import { helpButton, shownSection } from "./from-teacher.js";
import { Layout } from "./layout.js";
import { navigation } from "./navigation.js";
import { overview } from "./overview.js";
import { pageView } from "./page-view.js";
import { Place } from "./place.js";
import { lessonRoutes } from "./routes.js";
import { forgetUnsentAnswers } from "./unsent-answers.js";

/** @import { Canvas, Network, Notifier, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { Viewer } from "./navigation.js" */
/** @import { LessonRoutes } from "./routes.js" */
/** @typedef {RoomState & Notifier & Network & Canvas} LessonContext */

/** @param {Ui<LessonContext>} ui */
export async function buildLesson(ui) {
  const { editor } = ui;
  const { room } = editor;
  const routes = lessonRoutes({ id: room.class?.id ?? "", key: editor.address.key });
  const place = new Place(editor, routes);
  const sheet = room.isPupil ? openSheet(editor, place, routes) : undefined;
  await Promise.all(["lesson", "lesson-layout", "lesson-narrow", "rich-text"].map(loadStyle));

  const lesson = el("section", { id: "lesson", "aria-label": "Lesson" });
  const hasScene = () => !place.outline || place.hasScene || editor.scene.masses.size > 0;
  const layout = new Layout(ui, lesson, hasScene);
  const scroller = el("div", { class: "lesson-text", tabindex: 0, role: "group", "aria-label": "This page" });
  const page = pageView(editor, place, sheet);
  const pages = overview(place, sheet, (index) => (index === place.index ? viewer.show("page") : place.turn(index)));

  /** @param {boolean} takesFocus */
  function showFromTop(takesFocus) {
    layout.bringForward("text");
    ui.updateNow();
    scroller.scrollTop = 0;
    if (takesFocus) (viewer.view === "page" ? page : pages).heading.focus({ preventScroll: true });
  }

  /** @type {Viewer} */
  const viewer = {
    view: "page",
    show(view) {
      viewer.view = view;
      showFromTop(true);
    },
  };
  ui.watch(() => {
    const isPage = viewer.view === "page";
    [page.element.hidden, pages.element.hidden] = [!isPage, isPage];
    if (isPage) page.update();
    else pages.update(viewer.view === "summary");
  });

  function announceShown() {
    const words = "Your teacher is showing the class's answers, above the text.";
    if (isTyping(document.activeElement)) return editor.notify(words);
    showFromTop(false);
    setText(byId("announcer"), words);
  }
  if (sheet) scroller.append(shownSection(editor, routes, announceShown));
  scroller.append(page.element, pages.element);
  const extras = [sheet && helpButton(ui, routes), ...layout.switches()];
  lesson.append(scroller, layout.messages, navigation(ui, place, sheet, viewer, ...extras));
  // Arrows, letters and Ctrl+A here are for the text and its fields, and not for the scene. Space still plays.
  scroller.addEventListener("keydown", (event) => [" ", "?"].includes(event.key) || event.stopPropagation());
  keepFieldAboveKeyboard(scroller);

  followTurns(editor, place, (isOwn) => {
    const hadFocus = scroller.contains(document.activeElement);
    viewer.view = "page";
    layout.set(place.news.page !== null);
    showFromTop(layout.isOn && (isOwn || hadFocus));
    editor.viewpoint.fit();
  });
  layout.set(place.news.page !== null);
  ui.updateNow();
  // The outline says whether the page has a scene, so until then the layout may change.
  if (!place.outline) await new Promise((resolve) => place.loaded.on(resolve));
}

/**
 * @param {LessonContext} editor
 * @param {Place} place
 * @param {LessonRoutes} routes
 */
function openSheet(editor, place, routes) {
  const { room } = editor;
  const isFrozen = () => Boolean(room.class?.rules.frozen);
  const sheet = new AnswerSheet(editor.address.key, routes, () => !isFrozen());
  const saveWords = () => {
    for (const question of place.questions) if (question.type === "text") sheet.handIn(question);
  };
  let wasLoaded = false;
  sheet.changed.on(() => {
    editor.changed.emit();
    if (wasLoaded || !sheet.isLoaded) return;
    wasLoaded = true;
    saveWords();
  });
  place.loaded.on(saveWords);
  let wasFrozen = isFrozen();
  room.applied.on(({ type }) => {
    const hasThawed = wasFrozen && !isFrozen();
    wasFrozen = isFrozen();
    if (hasThawed || type === "lesson") saveWords();
    if (hasThawed || type === "answers") sheet.refresh();
  });
  // A tab that is left may never run again, and one that comes back may have missed answers from another device.
  document.addEventListener("visibilitychange", () => (document.hidden ? saveWords() : sheet.refresh()));
  addEventListener("online", () => sheet.refresh());
  // What a pupil who was removed had typed can never be sent.
  editor.connection.changed.on(() => {
    const { state, refusal } = editor.connection;
    if (state === "refused" && refusal?.code === "bad_key") forgetUnsentAnswers(editor.address.key);
  });
  sheet.marked.on(({ question, by_teacher }) => {
    const number = place.questions.findIndex(({ id }) => id === question) + 1;
    const what = by_teacher ? "marked" : "commented on";
    if (number > 0)
      editor.notify(`Your teacher has ${what} question ${number}, on page ${place.pageOf(question) + 1}.`);
  });
  return sheet;
}

/**
 * Says that the page has turned, unless this member turned it.
 * @param {LessonContext} editor
 * @param {Place} place
 * @param {(isOwn: boolean) => void} turned
 */
function followTurns(editor, place, turned) {
  const { room } = editor;
  let { page } = place.news;
  room.applied.on(({ type }) => {
    if (type !== "lesson" || place.news.page === page) return;
    const from = page;
    ({ page } = place.news);
    const isOwn = place.asked === page;
    place.asked = undefined;
    turned(isOwn);
    if (isOwn) return;
    if (page === null) {
      const { title } = editor.scene.settings;
      if (room.isPupil) editor.notify(`${title ? `New scene: ${title}. ` : ""}The lesson waits, with your answers.`);
    } else if (room.isPupil && (from === null || !place.isOpen(from))) {
      editor.notify(`Your teacher has turned to page ${page + 1}.`);
    } else if (room.isPupil && !editor.isVisiting) {
      // It may have been the group, another tab, or a pace whose news is still to come.
      editor.notify(`Your room has turned to page ${page + 1}.`);
    } else {
      setText(byId("announcer"), `Page ${page + 1}`);
    }
  });
}

/** @param {HTMLElement} scroller */
function keepFieldAboveKeyboard(scroller) {
  // Otherwise Android's keyboard would lie over the page, rather than make it shorter.
  const viewport = document.querySelector("meta[name=viewport]");
  viewport?.setAttribute("content", `${viewport.getAttribute("content")}, interactive-widget=resizes-content`);
  // It lasts while the focus is in the text, or the page would shift under a finger that is on its way to Hand in.
  scroller.addEventListener("focusin", ({ target }) => isTyping(target) && scroller.classList.add("answering"));
  document.addEventListener("focusin", () => {
    if (!scroller.contains(document.activeElement)) scroller.classList.remove("answering");
  });
  new ResizeObserver(() => {
    const field = document.activeElement;
    if (scroller.contains(field) && isTyping(field)) field?.scrollIntoView({ block: "nearest" });
  }).observe(scroller);
}
