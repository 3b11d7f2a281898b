// Stores a log in sessionStorage, so that it survives a reload and a pupil's visit to a room that the teacher shows.
// Only the last room's is kept, since the tab's storage is small and also holds the member's token.

import { tabStore } from "../common/storage.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { Excerpt, Log } from "./log.js" */
/** @typedef {{ room: string, view: number, excerpt: Excerpt }} StoredLog */

/** A minute of play, and about a megabyte. */
const MAX_ROWS = 7200;

/**
 * @param {RoomState} editor
 * @param {string} name
 * @param {Log} log
 * @param {() => number} [view] Which of the instrument's views is shown.
 * @returns {StoredLog | undefined} What an earlier page kept of this room.
 */
export function persistLog(editor, name, log, view = () => 0) {
  const room = editor.address.id;
  const key = `log.${name}`;
  const keep = () => {
    if (!editor.isVisiting) tabStore.set(key, { room, view: view(), excerpt: log.excerpt(MAX_ROWS) });
  };
  addEventListener("pagehide", keep);
  // A phone may discard a tab in the background with no further event.
  document.addEventListener("visibilitychange", () => document.hidden && keep());
  const kept = tabStore.get(key, /** @type {StoredLog | undefined} */ (undefined));
  return kept?.room === room ? kept : undefined;
}
