// Save to the library, from a room. A save never supersedes a version without first showing it to whoever saves.

import { dateOf } from "../common/text.js";
import { nameOf } from "../editor/file-name.js";
import { downloadScene, hasStatus } from "../protocol/http.js";
import { listVersions, pictureUrl, saveScene } from "../protocol/library.js";
import { MAX_SCENE_NAME_LENGTH } from "../protocol/limits.js";
import { SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { isLocked } from "../scene/locks.js";
import { secretsOf } from "../scene/secrets.js";
import { withAdminKey } from "../ui/admin-key.js";
import { ask, textField } from "../ui/ask.js";
import { el, loadStyle } from "../ui/dom.js";
import { baseOf, keepBase, sampleIds } from "./bases.js";
import { keepKey, keyOf } from "./device-storage.js";
import { recoverSceneKeys, saveNewScene } from "./first-save.js";

/** @import { Commands, Network, Notifier, RoomState } from "../editor/interfaces.js" */
/** @import { LibraryVersion, SavedScene } from "../protocol/types.js" */

/**
 * @param {RoomState & Commands & Notifier & Network} editor
 * @returns {Promise<unknown>} Settles when the dialog has closed.
 */
export async function saveToLibrary(editor) {
  const { address, scene } = editor;
  await loadStyle("cards");
  const value = baseOf(editor)?.name ?? nameOf(editor).replace(/[/\\]/g, "-").slice(0, MAX_SCENE_NAME_LENGTH);
  const { input, element } = textField("Name", { value, maxlength: MAX_SCENE_NAME_LENGTH, pattern: ".*[^\\s.].*" });

  async function run() {
    if (editor.unsaved > 0) throw new Error("Some of your edits have not reached the room yet. Try again in a moment.");
    const name = input.value.trim().replace(/\s+/g, " ");
    const file = await downloadScene(address);
    // Someone may have opened another scene in the room since this dialog was.
    const [base, ids] = [baseOf(editor), sampleIds(editor)];
    const saved = await save(name, file, name === base?.name ? base.etag : undefined);
    if (!saved) throw new Error("Nothing was saved. Under another name, both scenes are kept.");
    keepBase(editor, saved, ids);
    // An untitled room takes the name, so that it can be told from the others on the home page.
    if (!nameOf(editor) && editor.may(isLocked(scene.settings, SETTINGS_PROPERTIES.title) ? "host" : "edit")) {
      editor.run({ type: "change_settings", title: saved.name });
    }
    editor.notify(`Saved “${saved.name}” to the library, as version ${saved.version}.`);
  }
  const terms = "Anyone on this server can open it. Only this browser can save new versions of it.";
  const secrets = "This scene has hidden values. In the library anyone can read them, pupils too.";
  return ask(
    "Save to the library",
    [terms, secretsOf(scene).length > 0 && el("p", { class: "warning" }, secrets), element],
    {
      label: "Save",
      run,
    },
  );
}

/**
 * @param {string} name
 * @param {Blob} file
 * @param {string | undefined} etag Of the version that this follows.
 * @returns {Promise<SavedScene | undefined>} Nothing if it was called off.
 */
async function save(name, file, etag) {
  await recoverSceneKeys();
  const key = keyOf(name);
  const versions = await listVersions(name).catch((error) => {
    if (!hasStatus(error, 404)) throw error;
  });
  if (!versions) return withAdminKey((admin) => saveNewScene(name, file, admin));
  const [latest] = versions;
  if (!key || !etag) return askToFollow(name, file, latest, key, false);
  try {
    return await saveScene(name, file, { etag, key });
  } catch (error) {
    if (!hasStatus(error, 401, 412)) throw error;
    // A scene that was deleted and made again has another key.
    if (hasStatus(error, 401)) return askToFollow(name, file, latest, "", false);
    return askToFollow(name, file, (await listVersions(name))[0], key, true);
  }
}

/**
 * Shows what is there, and asks whether to put this on top of it.
 * @param {string} name
 * @param {Blob} file
 * @param {LibraryVersion} latest
 * @param {string} key Empty if this device has none.
 * @param {boolean} isStale Whether it has a newer version than the one that this room is based on.
 */
function askToFollow(name, file, { version, date, etag }, key, isStale) {
  const typed = textField("Its key, if you have it", { type: "password", pattern: "\\s*[!-~]+\\s*" });
  const run = async () => {
    const proof = key || typed.input.value.trim();
    const saved = await saveScene(name, file, { etag, key: proof }).catch((error) => {
      throw hasStatus(error, 401) ? new Error("That is not this scene's key.") : error;
    });
    keepKey(name, proof);
    return saved;
  };
  const title = isStale
    ? "It has been saved since"
    : key
      ? "You have a scene of that name"
      : "That name is someone else's";
  return ask(
    title,
    [
      `This is “${name}” as it is now: version ${version}, of ${dateOf(date)}.`,
      el("img", { class: "preview", alt: "", src: pictureUrl(name, { version, etag }) }),
      "Saving yours after it keeps that one as an earlier version.",
      !key && typed.element,
    ],
    { label: "Use another name", run: async () => undefined },
    { label: `Save as version ${version + 1}`, run },
  );
}
