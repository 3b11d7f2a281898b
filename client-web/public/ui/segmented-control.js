// Rows of buttons of which one is chosen.

import { button, el } from "./dom.js";

/**
 * @template T
 * @param {[T, string][]} choices Each value, and its label.
 * @param {(value: T) => unknown} choose
 * @returns {{ element: HTMLElement, show: (value: T | undefined) => void }} `show` marks the one that is chosen.
 */
export function segments(choices, choose, element = /** @type {HTMLElement} */ (el("div", { class: "segments" }))) {
  const buttons = choices.map(([value, label]) => element.appendChild(button({ onclick: () => choose(value) }, label)));
  return {
    element,
    show(chosen) {
      for (const [index, [value]] of choices.entries())
        buttons[index].setAttribute("aria-pressed", String(value === chosen));
    },
  };
}
