// A small panel beside the world that folds, and is there only while it is wanted.

import { byId, el } from "../ui/dom.js";
import { foldButton, NARROW } from "./folds.js";

/** @import { Controls } from "../page/controls.js" */

/** A narrow screen that is tall has room above the world. */
const TALL = "(min-height: 700px)";

/** Whether an open gadget leaves enough of the world in sight. */
export const isRoomy = () => !matchMedia(NARROW).matches || matchMedia(TALL).matches;

/**
 * @param {Controls} controls
 * @param {string} title
 * @param {() => unknown} wanted
 * @param {() => boolean} startsOpen Whether it is open until someone folds or unfolds it.
 * @param {Element[]} content
 * @returns {HTMLElement} Its heading, which stays in view when it is folded.
 */
export function gadget(controls, title, wanted, startsOpen, content) {
  // As with the inspector, coming up in the middle of a drag it could cover what is being dragged.
  let shown = false;
  const panel = el("section", { class: "island panel", "aria-label": title });
  controls.when(() => {
    if (!controls.editor.tools.gesture) shown = Boolean(wanted());
    return shown;
  }, panel);
  const { fold, body } = foldButton(controls, title, startsOpen);
  const heading = el("div", { class: "heading" }, el("h2", {}, fold));
  body.append(...content);
  panel.append(heading, body);
  byId("gadgets").append(panel);
  return heading;
}
