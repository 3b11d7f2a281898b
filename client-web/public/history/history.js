// The room's past, over the whole page. The room goes on behind it, and nobody else sees any of this.

import { colourOf } from "../canvas/palette.js";
import { fetchTimeline } from "../protocol/history.js";
import { attempts } from "../ui/attempt.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle } from "../ui/dom.js";
import { actionsOf } from "./actions.js";
import { listsOf } from "./lists.js";
import { Past } from "./past.js";
import { scrubberOf } from "./scrubber.js";
import { viewerOf } from "./viewer.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { MemberId, Timeline } from "../protocol/types.js" */

/**
 * What the parts of the history share.
 * @typedef {object} Visit
 * @property {Editor} editor
 * @property {Past} past
 * @property {(author: MemberId) => string} colourFor
 * @property {(work: () => unknown) => void} attempt Does one thing at a time, and shows why it failed.
 * @property {(name: string) => void} showList
 * @property {() => void} close
 */

/** @param {Editor} editor */
export async function openHistory(editor) {
  try {
    const [timeline] = await Promise.all([fetchTimeline(editor.address), loadStyle("history")]);
    if (!document.querySelector("dialog.history")) show(editor, timeline);
  } catch (error) {
    editor.complain(error);
  }
}

/**
 * Those who are here keep their colours, and those who have gone get others.
 * @param {Editor} editor
 */
function colouring({ room }) {
  const colours = new Map([...room.members.values()].map(({ id, colour }) => [id, colour]));
  return (/** @type {MemberId} */ id) => {
    const colour = colours.get(id) ?? Math.max(...colours.values()) + 1;
    colours.set(id, colour);
    return colourOf({ colour });
  };
}

/**
 * @param {Editor} editor
 * @param {Timeline} timeline
 */
function show(editor, timeline) {
  editor.tools.interrupt();
  const past = new Past(editor.address, timeline);
  const { problem, attempt } = attempts(() => dialog);
  /** @type {Visit} */
  const visit = {
    editor,
    past,
    colourFor: colouring(editor),
    attempt,
    showList: (name) => lists.show(name),
    close: () => dialog.close(),
  };
  const lists = listsOf(visit);
  const viewer = viewerOf(past);
  const bar = el("div", { class: "scrubber" }, ...scrubberOf(past, visit.colourFor), actionsOf(visit), problem);
  const dialog = openDialog("History", viewer, bar, lists.element);
  dialog.classList.add("full", "history");
  past.changed.on(() => viewer.setAttribute("aria-busy", String(past.loading)));

  const catchUp = () => past.refresh().then(() => past.seek(past.timeline.end));
  dialog
    .querySelector("h2")
    ?.after(
      el("span", { class: "note" }, "Only you see this. The room goes on."),
      button({ class: "text-button", onclick: () => visit.attempt(catchUp) }, "Latest"),
    );
  dialog.addEventListener("close", () => past.pause());
}
