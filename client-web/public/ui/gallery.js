// The scenes of the server's folder and then the bundled ones, under their headings and searchable.

import { plain, termsOf } from "../common/search.js";
import { count, explain } from "../common/text.js";
import { listDemos, thumbnailUrl } from "../protocol/http.js";
import { card, onReturn } from "./cards.js";
import { el, setText } from "./dom.js";

/** @import { Demo } from "../protocol/types.js" */

/**
 * A file of the server's folder may change under the same name, and a page never fetches one address twice.
 * @param {Demo} demo
 */
const pictureOf = (demo) => thumbnailUrl(demo) + (demo.file ? `?_=${Date.now()}` : "");

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} places Its parts of the page.
 * @param {(demo: Demo) => void} open
 * @param {() => Promise<string[]>} [elsewhere] The names of the scenes that the page shows already, as lessons. Only a
 * search finds them here.
 * @returns {() => Promise<void>} Shows the scenes that there are now.
 */
export function buildGallery({ list, search, found }, open, elsewhere = async () => []) {
  /** @type {{ cards: ReturnType<typeof cardOf>[], element: HTMLElement }[]} */
  let groups = [];
  let listed = "";
  /** @type {string[]} */
  let tucked = [];

  /** @param {Demo} demo */
  function cardOf(demo) {
    const { name, title, description, group, file } = demo;
    // Two files may hold one title, so a file's name is shown unless the title says as much.
    const note = [title !== name && file, description].filter(Boolean).join(" · ");
    const element = card(pictureOf(demo), title, note, () => open(demo));
    return { demo, element, text: plain([name, file, title, description, group].join(" ")) };
  }

  /** @param {Demo[]} demos */
  function show(demos) {
    groups = [...new Set(demos.map((demo) => demo.group))].map((title) => {
      const cards = demos.filter((demo) => demo.group === title).map(cardOf);
      const items = el("ul", { class: "cards" }, ...cards.map(({ element }) => element));
      return { cards, element: el("section", { class: "card-group" }, el("h3", {}, title), items) };
    });
    list.replaceChildren(...groups.map((group) => group.element));
    filter();
  }

  function filter() {
    if (!listed) return;
    const words = termsOf(search.value);
    let total = 0;
    for (const { cards, element } of groups) {
      for (const { demo, element, text } of cards) {
        const isTucked = words.length === 0 && !demo.file && tucked.includes(demo.name);
        element.hidden = isTucked || !words.every((word) => text.includes(word));
      }
      const shown = cards.filter((card) => !card.element.hidden).length;
      element.hidden = shown === 0;
      total += shown;
    }
    setText(found, total > 0 ? count(total, "scene") : "No scene has all those words. Try fewer.");
  }

  search.addEventListener("input", filter);
  // Enter opens the scene that was named in full, or the only one that is left.
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const typed = plain(search.value.trim());
    const left = groups.flatMap(({ cards }) => cards.filter(({ element }) => !element.hidden).map(({ demo }) => demo));
    const named = left.find(({ name, file, title }) => [name, file, title].some((it) => it && plain(it) === typed));
    if (!named && left.length !== 1) return;
    // Or the key would go on to press whatever gets the focus when a dialog closes.
    event.preventDefault();
    open(named ?? left[0]);
  });

  async function refresh() {
    try {
      const [demos, names] = await Promise.all([listDemos(), elsewhere().catch(() => tucked)]);
      tucked = names;
      for (const { demo, element } of groups.flatMap(({ cards }) => cards)) {
        if (demo.file) element.querySelector("img")?.setAttribute("src", pictureOf(demo));
      }
      // Cards that are up to date stay, and so does the focus on one of them.
      if (listed === JSON.stringify(demos)) return;
      listed = JSON.stringify(demos);
      show(demos);
    } catch (error) {
      if (!listed) list.replaceChildren(el("p", { class: "warning" }, explain(error)));
    }
  }
  onReturn(list, refresh);
  return refresh;
}
