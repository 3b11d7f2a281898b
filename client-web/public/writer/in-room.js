// The way back to the lesson editor, from a room that it has opened.

import { button, byId, el, loadStyle } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { scratchRooms } from "./scratch-list.js";

/** @import { Network, Notifier, RoomState } from "../editor/interfaces.js" */

/** @param {RoomState & Network & Notifier} editor */
export async function showWayBack(editor) {
  const room = scratchRooms.find(editor.address.id);
  if (!room) return;
  scratchRooms.remember({ ...room, entered: true });

  const leave = () => {
    if (editor.unsaved > 0) return;
    stopWaiting();
    // In place of this page, which will be gone.
    location.replace(`/write?draft=${room.draft}&page=${room.number}`);
  };
  let stopWaiting = () => {};
  const onclick = () => {
    stopWaiting();
    stopWaiting = editor.changed.on(leave);
    if (!editor.connection.online && editor.unsaved > 0) editor.notify("You will go back once your edits are saved.");
    leave();
  };
  await loadStyle("way-back");
  const words = room.trial ? "You are trying it as a pupil" : `The scene for page ${room.number}`;
  const back = button({ onclick }, icon("back"), room.trial ? "Back to writing" : "Back to the lesson");
  byId("banners").prepend(el("div", { class: "banner way-back" }, back, el("span", {}, words)));
  if (!room.trial) keepOffTheWorld(back);
}

/**
 * A banner lies over the top of the world, where apparatus hangs from. So the button goes in the header where that fits.
 * @param {HTMLElement} back
 */
function keepOffTheWorld(back) {
  const banner = /** @type {HTMLElement} */ (back.parentElement);
  const wide = matchMedia("(min-width: 1280px)");
  const place = () => {
    banner.hidden = wide.matches;
    back.className = wide.matches ? "primary way-back" : "";
    if (wide.matches) byId("header").firstElementChild?.after(back);
    else banner.prepend(back);
  };
  wide.addEventListener("change", place);
  place();
}
