// The history dialog, which fills the page. The room keeps running behind it, and nobody else sees it.

import { colourOf } from "../canvas/palette.js";
import { fetchTimeline } from "../protocol/history.js";
import { attempts } from "../ui/attempt.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle } from "../ui/dom.js";
import { buildMomentActions } from "./actions.js";
import { buildClipSpan } from "./clip-span.js";
import { buildLists } from "./lists.js";
import { HistoryPlayer } from "./player.js";
import { buildScrubber } from "./scrubber.js";
import { buildViewer } from "./viewer.js";

/** @import { Network, Notifier, RoomState, ToolState } from "../editor/interfaces.js" */
/** @import { MemberId, RoomHistory } from "../protocol/types.js" */

/**
 * What the parts of the history share.
 * @typedef {object} HistoryContext
 * @property {RoomState & Notifier & Network & ToolState} editor
 * @property {HistoryPlayer} player
 * @property {(author: MemberId) => string} colourFor
 * @property {(work: () => unknown) => void} attempt Does one thing at a time, and shows why it failed.
 * @property {(name: string) => void} showList
 * @property {() => void} close
 */

/** @param {RoomState & Notifier & Network & ToolState} editor */
export async function openHistory(editor) {
  try {
    const [timeline] = await Promise.all([fetchTimeline(editor.address), loadStyle("history")]);
    if (!document.querySelector("dialog.history")) show(editor, timeline);
  } catch (error) {
    editor.reportError(error);
  }
}

/**
 * Those who are here keep their colours, and those who have gone get others.
 * @param {RoomState} editor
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
 * @param {RoomState & Notifier & Network & ToolState} editor
 * @param {RoomHistory} timeline
 */
function show(editor, timeline) {
  editor.tools.interrupt();
  const player = new HistoryPlayer(editor.address, timeline);
  const { problem, attempt } = attempts(() => dialog);
  /** @type {HistoryContext} */
  const historyContext = {
    editor,
    player,
    colourFor: colouring(editor),
    attempt,
    showList: (name) => lists.show(name),
    close: () => dialog.close(),
  };
  const lists = buildLists(historyContext);
  const viewer = buildViewer(player);
  const clip = buildClipSpan(historyContext);
  const bar = el(
    "div",
    { class: "scrubber" },
    ...buildScrubber(player, historyContext.colourFor, clip.band),
    clip.actions,
    buildMomentActions(historyContext, clip.begin),
    problem,
  );
  const dialog = openDialog("History", viewer, bar, lists.element);
  dialog.classList.add("full", "history");
  player.changed.on(() => viewer.setAttribute("aria-busy", String(player.loading)));

  const catchUp = () => player.refresh().then(() => player.seek(player.timeline.end));
  dialog
    .querySelector("h2")
    ?.after(
      el("span", { class: "note" }, "Only you see this. The room goes on."),
      button({ class: "text-button", onclick: () => historyContext.attempt(catchUp) }, "Latest"),
    );
  dialog.addEventListener("close", () => player.pause());
}
