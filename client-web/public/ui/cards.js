import { button, el } from "./dom.js";
import { icon } from "./icons.js";
import { livePicture } from "./live-picture.js";

/**
 * A scene in a list of class "cards".
 * @param {string} picture Its address.
 * @param {string} title
 * @param {string} note
 * @param {() => void} onclick
 * @param {object} [extras]
 * @param {import("./live-picture.js").LiveScene} [extras.live] Is drawn in the picture's place, cropped and able to move.
 * @param {string} [extras.play] The address of a copy to play with.
 */
export function card(picture, title, note, onclick, { live, play } = {}) {
  // `loading` must be set before `src`, or some browsers fetch at once.
  const image = () => el("img", { loading: "lazy", alt: "", src: picture });
  const element = button({ class: "card", onclick }, el("strong", {}, title), el("span", {}, note));
  const hint = "Play with a copy. Nothing is stored.";
  const link =
    play && el("a", { class: "play", href: play, "aria-label": `Play ${title}`, title: hint }, icon("play"), "Play");
  const item = el("li", {}, element, link);
  element.prepend(live ? livePicture(item, live, image) : image());
  return item;
}

/**
 * Makes a list hold these cards. Those that it has stay in place, and so do the focus and a press that has begun on one.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} cards
 */
export function showOnly(list, cards) {
  /** @type {Set<Element>} */
  const kept = new Set(cards);
  for (const element of [...list.children]) if (!kept.has(element)) element.remove();
  for (const [index, element] of cards.entries()) {
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  }
}

/**
 * The parts that a searchable list of cards needs.
 * @param {string} label
 */
export function searchElements(label) {
  return {
    list: el("div"),
    search: el("input", { type: "search", placeholder: label, "aria-label": label, autocomplete: "off" }),
    found: el("span", { class: "note", role: "status" }),
  };
}

/**
 * Whoever comes back to this window or tab may have saved a scene meanwhile.
 * @param {HTMLElement} list Once it has left the page, nothing more is done.
 * @param {() => unknown} refresh
 */
export function onReturn(list, refresh) {
  const gone = new AbortController();
  const check = () => (list.isConnected ? document.hidden || refresh() : gone.abort());
  addEventListener("focus", check, { signal: gone.signal });
  document.addEventListener("visibilitychange", check, { signal: gone.signal });
}
