// How fields are laid out: under headings, and in sections that collapse.

import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { RoomState, Ui } from "../editor/interfaces.js" */

/** Where panels start collapsed, so as not to cover the scene. */
export const NARROW = "(max-width: 999px)";

/**
 * Fields under a heading that opens them.
 * @param {Ui} ui
 * @param {string} title
 * @param {import("../ui/dom.js").Child[]} content
 */
export function collapsibleSection(ui, title, ...content) {
  const section = el("details", {}, el("summary", {}, title), ...content);
  section.ontoggle = () => {
    // Fields are not kept up to date while they are collapsed.
    ui.updateNow();
    section.scrollIntoView({ block: "nearest" });
  };
  return section;
}

/**
 * A panel's body, and the button that collapses it.
 * @param {Ui<RoomState>} ui
 * @param {import("../ui/dom.js").Child} title
 * @param {() => boolean} usual Whether it is open until the button is pressed.
 */
export function collapseButton(ui, title, usual) {
  /** @type {boolean | undefined} */
  let chosen;
  const open = () => chosen ?? usual();
  const toggle = () => {
    chosen = !open();
    ui.updateNow();
  };
  const toggleButton = button({ class: "collapse-toggle", onclick: toggle }, icon("chevron"), title);
  ui.watch(() => toggleButton.setAttribute("aria-expanded", String(open())));
  const body = el("div", { class: "panel-body" });
  // With nothing in it that takes the focus, the keyboard could not scroll it.
  ui.watch(() => (ui.editor.canEdit ? body.removeAttribute("tabindex") : body.setAttribute("tabindex", "0")));
  return { toggleButton, body: ui.when(open, body) };
}

/**
 * Fields under a heading.
 * @param {string} title
 * @param {import("../ui/dom.js").Child[]} content
 */
export function group(title, ...content) {
  return el("fieldset", {}, el("legend", {}, title), ...content);
}
