// What this device stores about the library: its own scenes' keys.

import { deviceStore } from "../common/storage.js";

/** @param {string} name */
export function keyOf(name) {
  return deviceStore.get(`scene-key.${name}`, "");
}

export const ownScenes = () => deviceStore.names("scene-key.").map((item) => item.slice("scene-key.".length));

/** @type {(name: string, key: string) => boolean} Gives whether the browser stored it. */
export const keepKey = (name, key) => deviceStore.keep(`scene-key.${name}`, key);

/** @param {string} name */
export const forgetKey = (name) => deviceStore.set(`scene-key.${name}`, null);
