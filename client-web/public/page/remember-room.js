// Keeps the room that is open in this device's list.

import { nameOf } from "../editor/file-name.js";
import { forgetKey, keysTo, rememberRoom } from "../room/recent-rooms.js";
import { isAtLeast } from "../room/roles.js";

/** @import { Network, Notifier, RoomState } from "../editor/interfaces.js" */

const MOTION = ["id", "x", "y", "vx", "vy", "clock"];

/** @param {import("../protocol/types.js").Delta} change */
const onlyMoves = (change) =>
  change.type === "set_masses" &&
  change.masses.every((mass) => Object.keys(mass).every((name) => MOTION.includes(name)));

/** @param {RoomState & Network & Notifier & { changed: import("../common/signal.js").Signal<void> }} editor */
export function keepRemembering(editor) {
  const { address, connection, room } = editor;
  let remembered = "";
  let touched = false;

  function remember() {
    // A class's rooms are reached from its dashboard or its code. The next pupil at this device must not find this one.
    if (room.class) {
      stop();
      return forgetKey(address);
    }
    touched ||= room.others.length > 0;
    const title = nameOf(editor);
    if (remembered === `${touched} ${title}`) return;
    const isStored = rememberRoom({ ...address, role: room.role, title, ...(touched && { untouched: undefined }) });
    if (!isStored && !remembered && room.role === "host") {
      editor.notify("This browser cannot remember the room. Keep the link in the address bar.", { alarm: true });
    }
    remembered = `${touched} ${title}`;
  }
  connection.events.on((event) => {
    if (touched || room.class || !("changes" in event) || !event.by) return;
    // Throwing things about in a scene that has run is play, and not work.
    touched = room.status.at_start || !event.changes.every(onlyMoves);
    remember();
  });
  const stop = editor.changed.on(remember);
  remember();

  // Someone who comes by a lesser link than they had has often been sent it because the other was replaced.
  const better = keysTo(address.id).filter(({ role }) => !isAtLeast(room.role, role));
  if (better.length > 0) import("./room-keys.js").then(({ checkKeys }) => checkKeys(better)).catch(() => {});
}
