import { button, el } from "./dom.js";

/** @typedef {{ text: string, alarm?: boolean, action?: { label: string, run: () => unknown } }} Notice */

const MOST = 3;
const QUIET_MS = 5000;
const LASTING_MS = 9000;

/**
 * Shows a few words that go away by themselves.
 * @param {HTMLElement} list A live region.
 * @param {Notice} notice
 */
export function showNotice(list, { text, alarm, action }) {
  const act = () => {
    notice.remove();
    action?.run();
  };
  const notice = el(
    "div",
    { class: alarm ? "notice alarm" : "notice" },
    el("span", {}, text),
    action && button({ onclick: act }, action.label),
  );
  for (const earlier of list.querySelectorAll(".notice"))
    if (earlier.textContent === notice.textContent) earlier.remove();
  list.append(notice);
  if (list.children.length > MOST) list.firstElementChild?.remove();
  setTimeout(() => notice.remove(), alarm || action ? LASTING_MS : QUIET_MS);
}
