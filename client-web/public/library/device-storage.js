// What this device stores about the library: its own scenes' keys.

import { deviceStore } from "../common/storage.js";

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
