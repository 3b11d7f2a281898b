// Starts a class, and goes to its dashboard.

import { tabStore } from "../common/storage.js";
import { taught } from "../common/stored-classes.js";
import { createClass } from "../protocol/classes.js";
import { fetchStart } from "../protocol/http.js";
import { MAX_CLASS_NAME_LENGTH } from "../protocol/limits.js";
import { withAdminKey } from "../ui/admin-key.js";
import { ask, textField } from "../ui/ask.js";

/** @import { Notifier, RoomState } from "../editor/interfaces.js" */
/** @import { ClassSource } from "../protocol/classes.js" */

export function classNameField() {
  const attributes = { required: false, maxlength: MAX_CLASS_NAME_LENGTH, placeholder: "Such as 9B, Tuesday" };
  return textField("Name of the class", attributes);
}

/**
 * @param {ClassSource} source
 * @param {string} typed The class's name.
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function startNamedClass(source, typed) {
  const name = typed.trim() || undefined;
  const made = await withAdminKey((key) => createClass({ ...source, name }, key));
  if (!made) return false;
  taught.remember({ id: made.id, key: made.key, code: made.code, name, title: "", visited: Date.now() });
  tabStore.set(`opened.${made.id}`, made.warnings);
  location.assign(`/c/${made.id}#${made.key}`);
  return true;
}

/**
 * Asks for the class's name first.
 * @param {ClassSource} source
 * @param {string} [title] Of the lesson or the scene.
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function startClass(source, title = "") {
  const { input, element } = classNameField();
  const next = `You get a code for pupils to join with${title.trim() && `, and they get “${title.trim()}”`}.`;
  const run = () => startNamedClass(source, input.value);
  return (await ask("Start a class", [next, element], { label: "Start", run })) ?? false;
}

/**
 * Pupils get the scene at its start, however far its author has tried it.
 * @param {RoomState & Notifier} editor
 */
export async function startFromRoom(editor) {
  try {
    await startClass({ file: await fetchStart(editor.address) }, editor.scene.settings.title);
  } catch (error) {
    editor.reportError(error);
  }
}
