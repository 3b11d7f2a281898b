// Keeps the room that is open in this device's list.

import { nameOf } from "../editor/file-name.js";
import { forgetKey, keysTo, rememberRoom } from "../room/recent-rooms.js";
import { isAtLeast } from "../room/roles.js";

/** @import { Notifier, RoomState } from "../editor/interfaces.js" */

/** @param {RoomState & Notifier & { changed: import("../common/signal.js").Signal<void> }} editor */
export function keepRemembering(editor) {
  const { address, room } = editor;
  let remembered = "";
  let touched = false;

  function remember() {
    // A class's rooms are reached from its dashboard or its code. The next pupil at this device must not find this one.
    if (room.class) {
      stop();
      return forgetKey(address);
    }
    touched ||= Boolean(room.undoable.undo) || room.others.length > 0;
    const title = nameOf(editor);
    if (remembered === `${touched} ${title}`) return;
    const isStored = rememberRoom({ ...address, role: room.role, title, ...(touched && { untouched: undefined }) });
    if (!isStored && !remembered && room.role === "host") {
      editor.notify("This browser cannot remember the room. Keep the link in the address bar.", { alarm: true });
    }
    remembered = `${touched} ${title}`;
  }
  const stop = editor.changed.on(remember);
  remember();

  // Someone who comes by a lesser link than they had has often been sent it because the other was replaced.
  const better = keysTo(address.id).filter(({ role }) => !isAtLeast(room.role, role));
  if (better.length > 0) import("./room-keys.js").then(({ checkKeys }) => checkKeys(better)).catch(() => {});
}
