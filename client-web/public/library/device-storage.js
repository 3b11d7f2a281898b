// What this device stores about the library: its own scenes' keys, and the version that each room is based on.

import { deviceStore, storedList } from "../common/storage.js";

/** @typedef {{ room: string, name: string, etag: string }} Base */

const MAX_BASES = 100;

/** @param {string} name */
export function keyOf(name) {
  return deviceStore.get(`scene-key.${name}`, "");
}

/**
 * @param {string} name
 * @param {string | null} key Null forgets it.
 */
export function keepKey(name, key) {
  deviceStore.set(`scene-key.${name}`, key);
}

const bases = storedList("scene-bases", MAX_BASES, (/** @type {Base} */ { room }) => room);

export const baseOf = bases.find;
/** Keeps the newest version that was known when the room was opened from the scene, or saved as it. */
export const keepBase = bases.remember;
