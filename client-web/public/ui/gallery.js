// The bundled scenes, under their headings and searchable.

import { count } from "../common/numbers.js";
import { listDemos, messageOf, thumbnailUrl } from "../protocol/http.js";
import { card } from "./cards.js";
import { button, el, setText } from "./dom.js";

/** @import { Demo } from "../protocol/types.js" */

/** @param {Demo} demo */
const isLesson = ({ name }) => name.startsWith("lesson-");

/**
 * Text as it is searched: without capitals, accents or apostrophes.
 * @param {string} text
 */
function plain(text) {
  return text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
}

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} places Its parts of the page.
 * @param {(demo: Demo) => void} open
 * @param {(demo: Demo) => void} [teach] Starts a class. Each lesson has a button for it.
 * @param {boolean} [lessonsFirst]
 */
export async function showGallery({ list, search, found }, open, teach, lessonsFirst = false) {
  const demos = await listDemos().catch((error) => {
    list.replaceChildren(el("p", { class: "warning" }, messageOf(error)));
  });
  if (!demos) return;
  if (lessonsFirst) demos.sort((a, b) => Number(isLesson(b)) - Number(isLesson(a)));

  /** @param {Demo} demo */
  function cardOf(demo) {
    const element = card(thumbnailUrl(demo), demo.title, demo.description, () => open(demo));
    if (teach && isLesson(demo)) {
      element.append(
        button({ class: "text-button", title: demo.title, onclick: () => teach(demo) }, "Start a class with it"),
      );
    }
    return { element, text: plain([demo.name, demo.title, demo.description, demo.group].join(" ")) };
  }
  const groups = [...new Set(demos.map((demo) => demo.group))].map((title) => {
    const cards = demos.filter((demo) => demo.group === title).map(cardOf);
    const items = el("ul", { class: "cards" }, ...cards.map(({ element }) => element));
    return { cards, element: el("section", { class: "shelf" }, el("h3", {}, title || "More scenes"), items) };
  });
  list.replaceChildren(...groups.map((group) => group.element));

  function filter() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    let total = 0;
    for (const { cards, element } of groups) {
      for (const card of cards) card.element.hidden = !words.every((word) => card.text.includes(word));
      const shown = cards.filter((card) => !card.element.hidden).length;
      element.hidden = shown === 0;
      total += shown;
    }
    setText(found, total > 0 ? count(total, "scene") : "No scene has all those words. Try fewer.");
  }
  search.addEventListener("input", filter);
  filter();
}
