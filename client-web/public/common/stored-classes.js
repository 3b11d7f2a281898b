// The classes that were taught or attended on this device. There are no accounts, so these lists are how people find
// them again.

import { keyList } from "./key-list.js";

/** @typedef {{ id: string, key: string, code: string, name?: string, title: string, visited: number }} Taught */
/** @typedef {{ key: string, code: string, name: string, visited: number }} Attended */

export const taught = keyList("taught", (/** @type {Taught} */ { key }) => key);
export const attended = keyList("attended", (/** @type {Attended} */ { key }) => key);

/**
 * The teacher's key to a class, if this device has it. A dashboard is often on a projector, so the pages keep that key
 * out of their addresses where they can.
 * @param {string | null} id
 */
export function teachersKey(id) {
  return taught.all().find((known) => known.id === id)?.key;
}
