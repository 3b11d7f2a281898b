// The scenes of the server's folder and then the bundled ones, under their headings and searchable.

import { plain, termsOf } from "../common/search.js";
import { count, explain } from "../common/text.js";
import { listDemos, queryOf, thumbnailUrl } from "../protocol/http.js";
import { card, onReturn, showOnly } from "./cards.js";
import { button, el, setText } from "./dom.js";
import { liveDemo } from "./live-picture.js";
import { addSectionLinks } from "./section-links.js";

/** @import { Demo } from "../protocol/types.js" */

/**
 * A file of the server's folder may change under the same name, and a page never fetches one address twice.
 * @param {Demo} demo
 */
const pictureOf = (demo) => thumbnailUrl(demo) + (demo.file ? `?_=${Date.now()}` : "");

/**
 * @param {string} title
 * @param {boolean} folds Whether it shows only its first cards until all are asked for.
 */
function groupOf(title, folds) {
  const items = el("ul", { class: "cards" });
  const label = el("span");
  const toggle = () => {
    element.classList.toggle("open");
    showFold();
  };
  const fold = button(
    { class: "fold", onclick: toggle },
    label,
    el("span", { class: "visually-hidden" }, `: ${title}`),
  );
  const id = folds && `demos-${encodeURIComponent(title.replaceAll(" ", "-"))}`;
  const heading = el("div", { class: "heading" }, el("h3", {}, title), folds && fold);
  const element = el("section", { id, class: "card-group", "data-link": title }, heading, items);

  function showFold() {
    const isOpen = element.classList.contains("open");
    fold.setAttribute("aria-expanded", String(isOpen));
    setText(label, isOpen ? "Show fewer" : `Show all ${items.children.length}`);
  }

  /** @param {HTMLElement[]} cards The style sheet counts them, so those that are not shown are taken out. */
  function show(cards) {
    showOnly(items, cards);
    element.hidden = cards.length === 0;
    showFold();
  }
  return { element, show };
}

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} places Its parts of the page.
 * @param {(demo: Demo) => void} open
 * @param {object} [home] Only the home page gives this. There groups fold, and each card also leads to a copy to play with.
 * @param {() => Promise<string[]>} home.elsewhere The names of the scenes that the page shows already, as lessons. Only
 * a search finds them here.
 * @returns {() => Promise<void>} Shows the scenes that there are now.
 */
export function buildGallery({ list, search, found }, open, home) {
  /** @type {({ cards: ReturnType<typeof cardOf>[] } & ReturnType<typeof groupOf>)[]} */
  let groups = [];
  const sections = home ? list : list.appendChild(el("div"));
  // The home page has one row of links for all its lists.
  if (!home) addSectionLinks(list, "Groups of scenes");
  let listed = "";
  /** @type {string[]} */
  let tucked = [];

  /** @param {Demo} demo */
  function cardOf(demo) {
    const { name, title, description, group, file } = demo;
    // Two files may hold one title, so a file's name is shown unless the title says as much.
    const note = [title !== name && file, description].filter(Boolean).join(" · ");
    // A file may be of any size, so the server draws it.
    const live = file ? undefined : liveDemo(name);
    const play = home && `/play${queryOf({ demo: name })}`;
    const element = card(pictureOf(demo), title, note, () => open(demo), { live, play });
    return { demo, element, text: plain([name, file, title, description, group].join(" ")) };
  }

  /** @param {Demo[]} demos */
  function show(demos) {
    groups = [...new Set(demos.map((demo) => demo.group))].map((title) => {
      const cards = demos.filter((demo) => demo.group === title).map(cardOf);
      return { cards, ...groupOf(title, Boolean(home)) };
    });
    sections.replaceChildren(...groups.map((group) => group.element));
    filter();
  }

  function filter() {
    if (!listed) return;
    const words = termsOf(search.value);
    list.classList.toggle("searched", words.length > 0);
    let total = 0;
    for (const { cards, show } of groups) {
      const shown = cards.filter(({ demo, text }) =>
        words.length > 0 ? words.every((word) => text.includes(word)) : demo.file || !tucked.includes(demo.name),
      );
      show(shown.map(({ element }) => element));
      total += shown.length;
    }
    setText(found, total > 0 ? count(total, "scene") : "No scene has all those words. Try fewer.");
  }

  search.addEventListener("input", filter);
  // Enter opens the scene that was named in full, or the only one that is left.
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    const typed = plain(search.value.trim());
    const left = groups.flatMap(({ cards }) =>
      cards.filter(({ element }) => element.isConnected).map(({ demo }) => demo),
    );
    const named = left.find(({ name, file, title }) => [name, file, title].some((it) => it && plain(it) === typed));
    if (!named && left.length !== 1) return;
    // Or the key would go on to press whatever gets the focus when a dialog closes.
    event.preventDefault();
    open(named ?? left[0]);
  });

  async function refresh() {
    try {
      const [demos, names] = await Promise.all([listDemos(), home?.elsewhere().catch(() => tucked) ?? []]);
      tucked = names;
      for (const { demo, element } of groups.flatMap(({ cards }) => cards)) {
        if (demo.file) element.querySelector("img")?.setAttribute("src", pictureOf(demo));
      }
      // Cards that are up to date stay, and so does the focus on one of them.
      if (listed === JSON.stringify(demos)) return filter();
      listed = JSON.stringify(demos);
      show(demos);
    } catch (error) {
      if (!listed) sections.replaceChildren(el("p", { class: "warning" }, explain(error)));
    }
  }
  onReturn(list, refresh);
  return refresh;
}
