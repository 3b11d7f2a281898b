// Starts a class, and goes to its dashboard.

import { tabStore } from "../common/storage.js";
import { taught } from "../common/stored-classes.js";
import { createClass } from "../protocol/classes.js";
import { downloadScene } from "../protocol/http.js";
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
  tabStore.set(`undrawn.${made.id}`, true);
  location.assign(`/c/${made.id}#${made.key}`);
  return true;
}

/** @param {RoomState & Notifier} editor */
export async function startFromRoom(editor) {
  try {
    await startClass({ file: await downloadScene(editor.address) });
  } catch (error) {
    editor.reportError(error);
  }
}
