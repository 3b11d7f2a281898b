// A small collapsible panel beside the world, shown only while a condition holds.

import { byId, el } from "../ui/dom.js";
import { collapseButton, NARROW } from "./sections.js";

/** @import { RoomState, ToolState, Ui } from "../editor/interfaces.js" */

/** A narrow screen that is tall has room above the world. */
const TALL = "(min-height: 700px)";

/** Whether an open side panel leaves enough of the world in sight. */
export const hasSpaceForPanel = () => !matchMedia(NARROW).matches || matchMedia(TALL).matches;

/**
 * @param {Ui<RoomState & ToolState>} ui
 * @param {string} title
 * @param {() => unknown} wanted
 * @param {() => boolean} startsOpen Whether it is open until someone collapses or expands it.
 * @param {Element[]} content
 * @returns {HTMLElement} Its heading, which stays in view when it is collapsed.
 */
export function sidePanel(ui, title, wanted, startsOpen, content) {
  // As with the inspector, coming up in the middle of a drag it could cover what is being dragged.
  let shown = false;
  const panel = el("section", { class: "floating panel", "aria-label": title });
  ui.when(() => {
    if (!ui.editor.tools.gesture) shown = Boolean(wanted());
    return shown;
  }, panel);
  const { toggleButton, body } = collapseButton(ui, title, startsOpen);
  const heading = el("div", { class: "heading" }, el("h2", {}, toggleButton));
  body.append(...content);
  panel.append(heading, body);
  byId("side-panels").append(panel);
  return heading;
}
