import { button, copyText, el } from "./dom.js";

/**
 * A line of text to hand on, with a button that copies it.
 * @param {string} label
 * @param {string} text
 * @param {string} action What the button says.
 */
export function linkField(label, text, action) {
  const field = el("input", { type: "text", readonly: true, value: text, "aria-label": label });
  field.addEventListener("focus", () => field.select());
  const copy = button({ class: "primary", "aria-live": "polite" }, action);
  copy.addEventListener("click", () => {
    if (copyText(text)) copy.textContent = "Copied";
    else field.focus();
  });
  return el("div", { class: "link" }, field, copy);
}
