import { button, el } from "./dom.js";

/**
 * A scene in a list of class "cards".
 * @param {string} picture Its address.
 * @param {string} title
 * @param {string} note
 * @param {() => void} onclick
 */
export function card(picture, title, note, onclick) {
  // `loading` must be set before `src`, or some browsers fetch at once.
  const image = el("img", { loading: "lazy", alt: "", src: picture });
  return el("li", {}, button({ class: "card", onclick }, image, el("strong", {}, title), el("span", {}, note)));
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
