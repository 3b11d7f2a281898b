// What this device knows of the library: the keys of its own scenes, and which scene each room was last level with.

import { deviceStore } from "../common/storage.js";

/** @typedef {{ room: string, name: string, etag: string }} Base */

const MOST_BASES = 100;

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

/** @returns {Base[]} */
const bases = () => deviceStore.get("scene-bases", []);

/** @param {string} room */
export function baseOf(room) {
  return bases().find((base) => base.room === room);
}

/** @param {Base} base The newest version that was known when the room was opened from the scene, or saved as it. */
export function keepBase(base) {
  deviceStore.set("scene-bases", [base, ...bases().filter(({ room }) => room !== base.room)].slice(0, MOST_BASES));
}
