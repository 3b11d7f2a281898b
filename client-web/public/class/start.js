// Starts a class, and goes to its dashboard.

import { tabStore } from "../common/storage.js";
import { taught } from "../common/stored-classes.js";
import { createClass } from "../protocol/classes.js";
import { request } from "../protocol/http.js";
import { withAdminKey } from "../ui/admin-key.js";

/** @import { Notifier, RoomState } from "../editor/interfaces.js" */

/**
 * @param {import("../protocol/http.js").Source} source
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function startClass(source) {
  const made = await withAdminKey((key) => createClass(source, key));
  if (!made) return false;
  taught.remember({ id: made.id, key: made.key, code: made.code, title: "", visited: Date.now() });
  tabStore.set(`opened.${made.id}`, made.warnings);
  location.assign(`/c/${made.id}#${made.key}`);
  return true;
}

/**
 * Pupils get the scene at its start, however far its author has tried it.
 * @param {RoomState & Notifier} editor
 */
export async function startFromRoom(editor) {
  try {
    const { id, key } = editor.address;
    await startClass({ file: await (await request("GET", `/rooms/${id}/start.xsp`, { key })).blob() });
  } catch (error) {
    editor.reportError(error);
  }
}
