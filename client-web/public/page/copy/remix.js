// Remix: makes a room of the visitor's own from the scene's start, with its controls as they have set them.

import { deviceStore, tabStore } from "../../common/storage.js";
import { fork } from "../../protocol/history.js";
import { adminHeader, call, fetchStart, hasStatus, queryOf, request } from "../../protocol/http.js";
import { rememberRoom } from "../../room/recent-rooms.js";
import { secretsOf } from "../../scene/secrets.js";
import { withAdminKey } from "../../ui/admin-key.js";
import { ask } from "../../ui/ask.js";
import { openDialog } from "../../ui/dialog.js";
import { el } from "../../ui/dom.js";
import { saveFile } from "../../ui/files.js";
import { IS_FRAMED } from "./original.js";

/** @import { Notifier, RoomState } from "../../editor/interfaces.js" */
/** @import { NewRoom } from "../../protocol/types.js" */
/** @import { ControlValues } from "./keep-going.js" */
/** @import { Original } from "./original.js" */

const MARK = "#remix=";
let isBusy = false;

/**
 * @param {RoomState & Notifier} editor
 * @param {Original} original
 * @param {ControlValues} values
 * @param {string} admin The admin key to try first.
 */
export async function remix(editor, original, values, admin = deviceStore.get("admin", "")) {
  if (secretsOf(editor.scene).length > 0) {
    const why = "It has a hidden value for you to find, and a room of your own would give that away.";
    return openDialog("This scene cannot be remixed", el("p", {}, why));
  }
  if (IS_FRAMED) return remixInNewTab(original, values);
  if (isBusy) return;
  isBusy = true;
  try {
    await enter(editor, await makeRoom(original, values, admin));
  } catch (error) {
    if (hasStatus(error, 401)) offerDownload(editor, original, values);
    else editor.reportError(error);
  }
  isBusy = false;
}

/**
 * A room has keys, so it is made by a page that no other site is around.
 * @param {Original} original
 * @param {ControlValues} values
 */
function remixInNewTab({ page }, values) {
  const tab = open(page + MARK + encodeURIComponent(JSON.stringify(values)), "_blank");
  if (tab) {
    tab.opener = null;
    return;
  }
  const advice = "This page may not open a new tab. Open this address yourself, and press Remix there:";
  openDialog("Remix", el("p", { class: "warning" }, advice, el("code", {}, location.origin + page)));
}

/**
 * Carries on in the tab that a frame has opened. Any site can link here, so the admin key is not used unasked.
 * @param {RoomState & Notifier} editor
 * @param {Original} original
 */
export function finishRemix(editor, original) {
  /** @type {ControlValues} */
  let values = [];
  try {
    values = [...new Map(JSON.parse(decodeURIComponent(location.hash.slice(MARK.length))))];
  } catch {}
  // Or coming back to this page would make another room.
  history.replaceState(null, "", original.page);
  return remix(editor, original, values, "");
}

/**
 * @param {Original} original
 * @param {ControlValues} values
 * @param {string} admin
 */
async function makeRoom({ address, source }, values, admin) {
  /** @type {NewRoom} */
  const room = await (source
    ? call("POST", `/rooms${queryOf(source)}`, { headers: adminHeader(admin) })
    : fork(address, {}, admin));
  // The room has the ids of the original, as the copy has.
  const body = [{ type: "back_to_start" }, ...values.map(([id, value]) => ({ type: "set_control", id, value }))];
  if (!source || values.length > 0) {
    // If the original has changed since the copy was made, the room is of use without the settings.
    await request("POST", `/rooms/${room.id}/commands`, { key: room.keys.host, body }).catch(() => {});
  }
  return room;
}

/**
 * @param {RoomState} editor
 * @param {NewRoom} room
 */
function enter({ scene }, { id, keys }) {
  rememberRoom({ id, key: keys.host, role: "host", title: scene.settings.title });
  tabStore.set(`invited.${id}`, true);
  location.assign(`/r/${id}#${keys.host}`);
}

/**
 * @param {RoomState} editor
 * @param {Original} original
 * @param {ControlValues} values
 */
function offerDownload(editor, original, values) {
  const { address, source } = original;
  const [name = ""] = Object.values(source ?? {});
  const route = `/${source && "demo" in source ? "demos" : "scenes"}/${encodeURIComponent(name)}/scene.xsp`;
  async function download() {
    const file = await (source ? (await request("GET", route)).blob() : fetchStart(address));
    saveFile(editor.scene.settings.title || name, "xsp", file);
  }
  async function withKey() {
    const room = await withAdminKey((admin) => makeRoom(original, values, admin));
    if (room) enter(editor, room);
  }
  ask(
    "Remix it somewhere else",
    ["Only whoever runs this server can make rooms on it. You can download the scene, and open it on any other."],
    { label: "I have the admin key", run: withKey },
    { label: "Download", run: download },
  );
}
