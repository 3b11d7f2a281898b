import { el, isTyping } from "./dom.js";

/**
 * Ties a sheet to the button that opens it. Escape, or a press or the focus going elsewhere, closes it.
 * @param {HTMLButtonElement} openButton
 * @param {string} name Its class.
 * @param {import("./dom.js").Child[]} content
 */
export function popover(openButton, name, ...content) {
  const sheet = el("div", { class: `popover ${name}`, hidden: true }, ...content);
  const element = el("div", { class: "anchor" }, openButton, sheet);

  /** @param {boolean} open */
  function show(open) {
    if (!open && sheet.contains(document.activeElement)) openButton.focus();
    sheet.hidden = !open;
    openButton.setAttribute("aria-expanded", String(open));
  }

  show(false);
  openButton.addEventListener("click", () => show(sheet.hidden !== false));
  for (const type of ["pointerdown", "focusin"]) {
    document.addEventListener(type, ({ target }) => target instanceof Node && !element.contains(target) && show(false));
  }
  element.addEventListener("keydown", (event) => {
    if (sheet.hidden || event.defaultPrevented) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") {
      show(false);
    } else if (step && !isTyping(event.target) && !(event.target instanceof HTMLInputElement)) {
      const items = [...sheet.querySelectorAll("button, a")].filter((item) => item.getClientRects().length > 0);
      const index = document.activeElement ? items.indexOf(document.activeElement) : -1;
      const next = items.at(index < 0 ? Math.min(step, 0) : (index + step) % items.length);
      if (next instanceof HTMLElement) next.focus();
    } else {
      return;
    }
    event.preventDefault();
  });
  return { element, sheet, show };
}
