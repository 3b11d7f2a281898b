// The library's scenes as cards, a page at a time, and searchable.

import { count, dateOf, explain } from "../common/text.js";
import { listScenes, thumbnailUrl } from "../protocol/library.js";
import { card } from "../ui/cards.js";
import { button, el, setText } from "../ui/dom.js";
import { keyOf } from "./device-storage.js";

/** @import { LibraryScene } from "../protocol/types.js" */

const PAGE = 24;
const TYPING_MS = 150;

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} elements Its parts of the page.
 * @param {(scene: LibraryScene) => void} open
 * @param {number} [firstPage] How many scenes to show before any more are asked for.
 * @returns {() => Promise<number>} Shows the first page afresh, and gives the number of scenes on it.
 */
export function buildSceneList({ list, search, found }, open, firstPage = PAGE) {
  const cards = el("ul", { class: "cards" });
  /** @type {string | undefined} */
  let next;
  let latest = 0;
  const more = button({ class: "text-button", hidden: true, onclick: () => load(next) }, "Show more");
  list.replaceChildren(cards, el("div", { class: "paging" }, more));

  /** @param {LibraryScene} scene */
  function cardOf(scene) {
    const { name, masses, updated } = scene;
    const note = [keyOf(name) && "Yours", count(masses, "mass"), dateOf(updated)].filter(Boolean).join(" · ");
    return card(thumbnailUrl(name), name, note, () => open(scene));
  }

  /** @param {string} [after] */
  async function load(after) {
    const turn = ++latest;
    const words = search.value.trim();
    try {
      const page = await listScenes({ search: words, after, limit: after || words ? PAGE : firstPage });
      if (turn !== latest) return cards.children.length;
      const added = page.scenes.map(cardOf);
      if (!after) cards.replaceChildren();
      cards.append(...added);
      if (after) added[0]?.querySelector("button")?.focus();
      next = page.next ?? undefined;
      more.hidden = !next;
      const total = cards.children.length;
      const none = words ? "No scene has all those words. Try fewer." : "Nothing has been saved to the library yet.";
      setText(found, total === 0 ? none : `${next ? "The first " : ""}${count(total, "scene")}`);
    } catch (error) {
      if (turn === latest) setText(found, explain(error));
    }
    return cards.children.length;
  }

  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => load(), TYPING_MS);
  });
  return () => load();
}
