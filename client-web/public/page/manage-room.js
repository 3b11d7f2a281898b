// What only a host can do to the room itself: replace its keys, and delete it.

import { nameOf } from "../editor/file-name.js";
import { deleteRoom } from "../protocol/http.js";
import { forgetRoom } from "../room/recent-rooms.js";
import { ask, checkboxField } from "../ui/ask.js";
import { replaceLinks, returnAsHost } from "./room-keys.js";

/** @import { Network, Notifier, RoomState } from "../editor/interfaces.js" */
/** @import { Role } from "../protocol/types.js" */

/** @type {[Role, string][]} */
const LINKS = [
  ["edit", "The link that can edit"],
  ["view", "The link that can watch"],
  ["host", "The host's link, which is in your address bar"],
];

/** @param {RoomState & Notifier & Network} editor */
export function openManagement(editor) {
  const { address, connection } = editor;
  const checkboxes = LINKS.map(([role, label]) => ({ role, ...checkboxField(label, role !== "host") }));

  async function replace() {
    const roles = checkboxes.filter(({ input }) => input.checked).map(({ role }) => role);
    if (roles.length === 0) throw new Error("Tick at least one link.");
    const host = await replaceLinks(address, roles);
    if (host === address.key) return editor.notify("The old links no longer work. Share has the new ones.");
    returnAsHost(address, connection, host);
  }

  async function remove() {
    await deleteRoom(address);
    forgetRoom(address.id);
    location.replace("/");
  }
  const warning = `“${nameOf(editor) || "Untitled room"}” will be gone for everyone, with its history and its named versions. This cannot be undone.`;
  const confirm = () =>
    void ask("Delete this room?", [warning], { label: "Delete the room", danger: true, run: remove });

  const explanation = "A replaced link stops working at once, and whoever came in by it is put out. Replace:";
  ask(
    "Keys and deletion",
    [explanation, ...checkboxes.map(({ element }) => element)],
    { label: "Delete the room…", run: confirm },
    { label: "Replace", run: replace },
  );
}
