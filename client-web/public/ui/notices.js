import { button, byId, el, setText } from "./dom.js";

/** @typedef {{ text: string, alarm?: boolean, action?: { label: string, run: () => unknown } }} Notice */

const MAX_ENTRIES = 3;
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
  if (list.children.length > MAX_ENTRIES) list.firstElementChild?.remove();
  setTimeout(() => notice.remove(), alarm || action ? LASTING_MS : QUIET_MS);
}

/**
 * Adds a banner, which is shown for as long as `text` returns something.
 * @param {{ watch: (update: () => void) => unknown }} state
 * @param {"alarm" | "quiet" | "advice"} kind
 * @param {() => string | false | null | undefined} text Nothing hides the banner.
 * @param {HTMLElement[]} buttons
 */
export function banner(state, kind, text, ...buttons) {
  const words = el("span");
  const role = kind === "alarm" ? "alert" : "status";
  const element = el("div", { class: `banner ${kind}`, role }, words, ...buttons);
  state.watch(() => {
    setText(words, text() || "");
    element.toggleAttribute("hidden", !text());
  });
  return byId("banners").appendChild(element);
}
