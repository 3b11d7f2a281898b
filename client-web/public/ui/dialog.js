import { button, el, loadStyle } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Shows a modal dialog, which is gone from the page once closed.
 * @param {string} title
 * @param {import("./dom.js").Child[]} content
 */
export function openDialog(title, ...content) {
  loadStyle("dialogs");
  const close = button({ "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  const dialog = el(
    "dialog",
    { "aria-label": title },
    el("div", { class: "heading" }, el("h2", {}, title), close),
    el("div", { class: "dialog-body", tabindex: 0 }, ...content),
  );
  dialog.addEventListener("close", () => dialog.remove());
  // Its children cover it, so a press on the dialog itself is one on the backdrop.
  dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
  document.body.appendChild(dialog).showModal();
  return dialog;
}
