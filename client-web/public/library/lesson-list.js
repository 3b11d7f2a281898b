// Lessons as cards: this browser's drafts and its own in the library, then the bundled ones, then everyone else's.
// A lesson in the library and the draft that goes on from it share a card.

import { plain, termsOf } from "../common/search.js";
import { count, dateOf, explain } from "../common/text.js";
import { lessonPictureUrl, listLessons } from "../protocol/lesson-library.js";
import { card, onReturn, showOnly } from "../ui/cards.js";
import { button, el, setText } from "../ui/dom.js";
import { liveDemo } from "../ui/live-picture.js";
import { lessonKeyOf } from "./device-storage.js";
import { draftOf, listDrafts } from "./drafts.js";

/** @import { LessonSummary } from "../protocol/types.js" */
/** @import { StoredDraft } from "./drafts.js" */
/** @import { LiveScene } from "../ui/live-picture.js" */
/** @typedef {{ picture: string, live?: LiveScene, title: string, notes: string[], state: unknown, open: () => unknown }} Entry */

const TYPING_MS = 150;
const NO_PICTURE = "/assets/icon.svg";

/** @param {LessonSummary} lesson */
const rankOf = ({ name, bundled }) => (bundled ? 1 : lessonKeyOf(name) ? 0 : 2);
const ORIGINS = [["Yours, in the library"], [], ["Needs its key"]];

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} elements Its parts of the page.
 * @param {{ draft: (stored: StoredDraft) => unknown, lesson: (lesson: LessonSummary, newer?: StoredDraft) => unknown }} open
 *   `newer` is a draft of the lesson with changes that the library lacks.
 * @param {number} [firstFew] How many to show until all are asked for.
 * @returns {(atLeast?: number) => Promise<void>} Brings the cards up to date.
 */
export function buildLessonList({ list, search, found }, open, firstFew = Infinity) {
  const cards = el("ul", { class: "cards lessons" });
  const more = button({ class: "text-button show-all", hidden: true, onclick: showAll });
  list.replaceChildren(cards, more);
  /** @type {Entry[]} */
  let entries = [];
  /** @type {Map<string, HTMLElement>} Each card, by all that it says. */
  let built = new Map();
  let limit = firstFew;
  let latest = 0;

  /** @type {(stored: StoredDraft) => Entry} */
  const ofDraft = (stored) => ({
    picture: stored.cover ?? NO_PICTURE,
    title: stored.draft.title.trim() || "Untitled lesson",
    notes: [count(stored.draft.pages.length, "page"), `Draft of ${dateOf(stored.updated)}`],
    state: [stored.id, stored.revision],
    open: () => open.draft(stored),
  });
  /** @type {(lesson: LessonSummary, draft?: StoredDraft) => Entry} */
  const ofLesson = (lesson, draft) => {
    const newer = draft?.revision === draft?.library?.revision ? undefined : draft;
    const changes = newer ? [`Newer draft of ${dateOf(newer.updated)}`] : [];
    return {
      picture: lessonPictureUrl(lesson),
      // A bundled lesson's first scene is in the gallery, under the same name.
      live: lesson.bundled ? liveDemo(lesson.name) : undefined,
      title: lesson.bundled ? lesson.title : lesson.name,
      notes: [count(lesson.pages, "page"), ...ORIGINS[rankOf(lesson)], ...changes],
      state: lesson,
      open: () => open.lesson(lesson, newer),
    };
  };

  function show() {
    const before = built;
    built = new Map();
    for (const { picture, live, title, notes, state, open } of entries.slice(0, limit)) {
      const said = JSON.stringify([state, notes]);
      built.set(said, before.get(said) ?? card(picture, title, notes.join(" · "), open, { live }));
    }
    showOnly(cards, [...built.values()]);
    more.hidden = entries.length <= limit;
    setText(more, `Show all ${count(entries.length, "lesson")}`);
  }

  function showAll() {
    limit = Infinity;
    show();
    cards.children[firstFew]?.querySelector("button")?.focus();
  }

  async function refresh(atLeast = 0) {
    if (atLeast > limit) limit = Infinity;
    const turn = ++latest;
    const terms = termsOf(search.value);
    let trouble = "";
    const listing = listLessons(terms.join(" ")).catch((error) => {
      trouble = explain(error);
      return { lessons: [], next: null };
    });
    const [drafts, { lessons, next }] = await Promise.all([listDrafts(), listing]);
    if (turn !== latest) return;
    const matches = drafts.filter(({ draft }) =>
      terms.every((it) => plain(`${draft.title} ${draft.description}`).includes(it)),
    );
    // Without the lesson's key, its card cannot lead to the draft.
    const shared = new Map(lessons.filter((it) => rankOf(it) === 0).map((it) => [it, draftOf(drafts, it)]));
    const merged = new Set(shared.values());
    entries = [
      ...matches.filter((draft) => !merged.has(draft)).map(ofDraft),
      ...lessons.sort((a, b) => rankOf(a) - rankOf(b)).map((lesson) => ofLesson(lesson, shared.get(lesson))),
    ];
    show();
    const none = entries.length === 0 && terms.length > 0 && "No lesson has all those words. Try fewer.";
    setText(found, trouble || none || `${next ? "The first " : ""}${count(entries.length, "lesson")}`);
  }

  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(refresh, TYPING_MS);
  });
  onReturn(list, refresh);
  return refresh;
}
