// The home page's scenes, under their headings and searchable.

import { count } from "../common/numbers.js";
import { listDemos, messageOf, thumbnailUrl } from "../protocol/http.js";
import { button, byId, el, setText } from "./dom.js";

/** @import { Demo } from "../protocol/types.js" */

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
 * @param {Demo} demo
 * @param {(demo: Demo) => void} open
 */
function cardOf(demo, open) {
  // `loading` must be set before `src`, or some browsers fetch at once.
  const picture = el("img", { loading: "lazy", alt: "", src: thumbnailUrl(demo) });
  const words = [el("strong", {}, demo.title), el("span", {}, demo.description)];
  return {
    element: el("li", {}, button({ onclick: () => open(demo) }, picture, ...words)),
    text: plain([demo.name, demo.title, demo.description, demo.group].join(" ")),
  };
}

/** @param {(demo: Demo) => void} open */
export async function showGallery(open) {
  const search = /** @type {HTMLInputElement} */ (byId("search"));
  const demos = await listDemos().catch((error) => {
    byId("demos").replaceChildren(el("p", { class: "warning" }, messageOf(error)));
  });
  if (!demos) return;
  const groups = [...new Set(demos.map((demo) => demo.group))].map((title) => {
    const cards = demos.filter((demo) => demo.group === title).map((demo) => cardOf(demo, open));
    const list = el("ul", {}, ...cards.map((card) => card.element));
    return { cards, element: el("section", {}, el("h3", {}, title || "More scenes"), list) };
  });
  byId("demos").replaceChildren(...groups.map((group) => group.element));

  function filter() {
    const words = plain(search.value).split(/\s+/).filter(Boolean);
    let found = 0;
    for (const { cards, element } of groups) {
      for (const card of cards) card.element.hidden = !words.every((word) => card.text.includes(word));
      const shown = cards.filter((card) => !card.element.hidden).length;
      element.hidden = shown === 0;
      found += shown;
    }
    setText(byId("found"), found > 0 ? count(found, "scene") : "No scene has all those words. Try fewer.");
  }
  search.addEventListener("input", filter);
  filter();
}
