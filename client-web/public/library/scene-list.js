// The library's scenes as cards, a page at a time, and searchable.

import { termsOf } from "../common/search.js";
import { deviceStore } from "../common/storage.js";
import { count, dateOf, explain } from "../common/text.js";
import { jsonPath, listScenes, thumbnailUrl } from "../protocol/library.js";
import { card, onReturn, showOnly } from "../ui/cards.js";
import { button, el, setText } from "../ui/dom.js";
import { segments } from "../ui/segmented-control.js";
import { keyOf } from "./device-storage.js";

/** @import { LibraryScene } from "../protocol/types.js" */

const PAGE = 24;
const TYPING_MS = 150;
/** A scene of more masses and links than this keeps the server's thumbnail, and does not move. */
const MOST_DRAWN = 1200;
/** @type {[string, string][]} */
const ORDERS = [
  ["newest", "Newest first"],
  ["alphabetical", "A to Z"],
];

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} elements Its parts of the page.
 * @param {(scene: LibraryScene) => void} open
 * @param {object} [home] Only the home page gives this. There each card also leads to a copy to play with.
 * @param {number} home.firstPage How many scenes to show before any more are asked for.
 * @param {(isEmpty: boolean) => void} home.loaded Is told, each time, whether the library has nothing to show.
 * @returns {(atLeast?: number) => Promise<void>} Brings the cards up to date.
 */
export function buildSceneList({ list, search, found }, open, home) {
  const firstPage = home?.firstPage ?? PAGE;
  const cards = el("ul", { class: "cards" });
  /** @type {LibraryScene[]} */
  let shown = [];
  /** @type {Map<string, HTMLElement>} Each card, by all that it says. */
  let built = new Map();
  /** @type {string | undefined} */
  let next;
  let latest = 0;
  let order = deviceStore.get("library-order", ORDERS[0][0]);
  const orders = segments(ORDERS, (chosen) => {
    order = chosen;
    deviceStore.set("library-order", order);
    load(Math.max(shown.length, firstPage));
  });
  const sorting = el("div", { class: "searching sorting", hidden: true }, orders.element);
  const more = button({ class: "text-button", hidden: true, onclick: () => load(PAGE, next) }, "Show more");
  list.replaceChildren(sorting, cards, el("div", { class: "paging" }, more));

  /** @param {LibraryScene[]} scenes */
  function show(scenes) {
    const before = built;
    built = new Map();
    for (const scene of scenes) {
      const { name, version, masses, springs, updated } = scene;
      const note = [keyOf(name) && "Yours", count(masses, "mass"), dateOf(updated)].filter(Boolean).join(" · ");
      const state = JSON.stringify([scene, note]);
      const live =
        masses + springs > MOST_DRAWN ? undefined : { path: jsonPath(scene), source: { scene: name, version } };
      const play = home && `/play/${encodeURIComponent(name)}`;
      built.set(state, before.get(state) ?? card(thumbnailUrl(scene), name, note, () => open(scene), { live, play }));
    }
    showOnly(cards, [...built.values()]);
    shown = scenes;
  }

  /**
   * @param {number} wanted How many scenes to fetch.
   * @param {string} [from] Where to go on from. Without it, they take the place of those that are shown.
   */
  async function load(wanted, from) {
    const turn = ++latest;
    const words = termsOf(search.value).join(" ");
    const kept = from ? shown : [];
    /** @type {LibraryScene[]} */
    const added = [];
    let after = from;
    try {
      do {
        const page = await listScenes({ search: words, order, after, limit: Math.min(wanted - added.length, PAGE) });
        if (turn !== latest) return;
        added.push(...page.scenes);
        after = page.next ?? undefined;
      } while (after && added.length < wanted);
      next = after;
      show([...kept, ...added]);
      if (from) cards.children[kept.length]?.querySelector("button")?.focus();
      more.hidden = !next;
      sorting.hidden = shown.length < 2;
      orders.show(order);
      const none = words ? "No scene has all those words. Try fewer." : "Nothing has been saved to the library yet.";
      setText(found, shown.length === 0 ? none : `${next ? "The first " : ""}${count(shown.length, "scene")}`);
      home?.loaded(shown.length === 0 && !search.value);
    } catch (error) {
      if (turn === latest) setText(found, explain(error));
    }
  }

  let timer = 0;
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => load(search.value.trim() ? PAGE : firstPage), TYPING_MS);
  });
  const refresh = (atLeast = 0) => load(Math.max(atLeast, shown.length, search.value.trim() ? PAGE : firstPage));
  onReturn(list, refresh);
  return refresh;
}
