// How this device comes by a scene's key: from the first save under its name, from asking again if that answer was lost,
// or from a file.

import { isRefusal } from "../protocol/http.js";
import { isSceneKey, saveScene } from "../protocol/library.js";
import { owed, writeForKey } from "../protocol/owed-keys.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { keepKey, keyOf } from "./device-storage.js";

/** Until then, a save that the server knows nothing of may still be on its way from another tab. */
const UNDER_WAY_MS = 3_600_000;

/**
 * @param {string} name
 * @param {Blob} file
 * @param {string} admin
 */
export function saveNewScene(name, file, admin) {
  return writeForKey({ scene: name }, async (once) => {
    const saved = await saveScene(name, file, { admin, once });
    if (saved.key && !keepKey(name, saved.key)) showKeyToKeep("scene", saved.key);
    return saved;
  });
}

/**
 * @param {"scene" | "lesson"} noun
 * @param {string} key
 */
export function showKeyToKeep(noun, key) {
  const advice = `This browser cannot store the ${noun}'s key. Note it down, as you need it to save the ${noun} again:`;
  openDialog("Keep this key", el("p", {}, advice), el("p", {}, el("code", {}, key)));
}

/**
 * Takes a scene's key from elsewhere. A name that is deleted and used again has a new key, so if this device has
 * another, the server says which one works.
 * @param {string} name
 * @param {string} key
 * @returns {Promise<boolean>} False if the browser could not store it.
 */
export async function adoptKey(name, key) {
  const own = keyOf(name);
  if (own === key || (own && !(await isSceneKey(name, key)))) return true;
  return keepKey(name, key);
}

/**
 * Asks again for the answers that never came. It sends no file, so it saves nothing that was not saved before.
 * @param {(write: import("../protocol/owed-keys.js").Owed) => string | false} nameIn False for another kind of write.
 * @param {(name: string, file: undefined, proof: { once: string }) => Promise<{ key: string | null }>} save
 * @param {typeof adoptKey} adopt
 * @returns {Promise<boolean>} Whether it got a key.
 */
export async function recoverKeys(nameIn, save, adopt) {
  let recovered = false;
  for (const write of owed.all().reverse()) {
    const name = nameIn(write);
    if (!name) continue;
    try {
      const { key } = await save(name, undefined, { once: write.once });
      if (key && (await adopt(name, key))) owed.forget(write.once);
      recovered = true;
    } catch (error) {
      if (!isRefusal(error)) break;
      if (Date.now() > write.visited + UNDER_WAY_MS) owed.forget(write.once);
    }
  }
  return recovered;
}

export const recoverSceneKeys = () => recoverKeys((write) => "scene" in write && write.scene, saveScene, adoptKey);
