// Where someone was on the home page, for Back and for a reload. A browser cannot restore that by itself: the cards
// come after the page has loaded, and the list of recent rooms above them has usually grown.

import { tabStore } from "../common/storage.js";
import { randomText } from "../room/identity.js";
import { linkedSections } from "../ui/section-links.js";

/**
 * @typedef {object} Place
 * @property {Record<string, string>} searches By the field's id.
 * @property {Record<string, number>} counts How many items each list showed, by its id.
 * @property {string[]} opened The ids of the groups that showed all their cards.
 * @property {Record<string, number>} rows How far each group was scrolled sideways.
 * @property {number} scroll
 * @property {{ id: string, top: number }} [anchor] The first group in view, and where it was in the window.
 * @property {{ id: string, title: string }} [focus] The card that had the focus, and its group.
 */

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((it) => it instanceof HTMLElement);
const searchFields = () => /** @type {HTMLInputElement[]} */ (all("main input[type=search]"));
/** @param {Element} card */
const titleOf = (card) => card.querySelector("strong")?.textContent ?? "";

/** @returns {Place} */
function placeNow() {
  const sections = linkedSections(document.body);
  const anchor = sections.find((section) => section.getBoundingClientRect().bottom > 0);
  const top = anchor?.getBoundingClientRect().top ?? 0;
  const card = document.activeElement?.closest("main .cards > li");
  const group = card?.closest("[data-link]");
  const isAmongCards = scrollY > 0 && top < innerHeight / 2;
  return {
    searches: Object.fromEntries(searchFields().map(({ id, value }) => [id, value])),
    counts: Object.fromEntries(all("#library, #lessons, .places").map((list) => [list.id, all("li", list).length])),
    opened: all("main .card-group.open, main details[open]").map(({ id }) => id),
    rows: Object.fromEntries(sections.map((it) => [it.id, it.querySelector(".cards")?.scrollLeft ?? 0])),
    scroll: scrollY,
    anchor: anchor && isAmongCards ? { id: anchor.id, top } : undefined,
    focus: card && group ? { id: group.id, title: titleOf(card) } : undefined,
  };
}

/** @param {Place} place */
function reopen({ opened }) {
  for (const element of opened.map((id) => document.getElementById(id))) {
    if (element instanceof HTMLDetailsElement) element.open = true;
    else all(".fold[aria-expanded=false]", element ?? new DocumentFragment())[0]?.click();
  }
}

/** @param {Place} place */
function goTo({ rows, scroll, anchor, focus }) {
  for (const section of linkedSections(document.body)) {
    section.querySelector(".cards")?.scrollTo({ left: rows[section.id] ?? 0 });
    const card = section.id === focus?.id && all(".card", section).find((it) => titleOf(it) === focus.title);
    if (card) card.focus({ preventScroll: true });
  }
  const section = linkedSections(document.body).find(({ id }) => id === anchor?.id);
  scrollTo(0, anchor && section ? scrollY + section.getBoundingClientRect().top - anchor.top : scroll);
}

/**
 * Fills the page each time that it is shown, and goes to where it was left.
 * @param {(counts: Place["counts"]) => Promise<unknown>} fill Shows at least so many items of each list.
 */
export function keepPlace(fill) {
  // Each entry of the tab's history has its own place, so a new visit starts at the top.
  if (!history.state?.visit) history.replaceState({ visit: randomText() }, "");
  const name = `place.${history.state.visit}`;
  history.scrollRestoration = "manual";
  let isFilled = false;
  let hasMoved = false;
  for (const type of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    addEventListener(type, () => (hasMoved = true), { capture: true, passive: true });
  }

  // A phone may discard a hidden tab without a `pagehide`.
  const keep = () => (isFilled || hasMoved) && tabStore.set(name, placeNow());
  addEventListener("pagehide", keep);
  document.addEventListener("visibilitychange", () => document.hidden && keep());

  // Also fires when Back brings the page out of the browser's cache.
  addEventListener("pageshow", async () => {
    const place = tabStore.get(name, /** @type {Place | null} */ (null));
    isFilled = hasMoved = false;
    if (place) for (const field of searchFields()) field.value = place.searches[field.id] ?? "";
    await fill(place?.counts ?? {});
    isFilled = true;
    if (place) reopen(place);
    if (hasMoved) return;
    if (place) goTo(place);
    else if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  });
}
