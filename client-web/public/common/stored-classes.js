// The classes that were taught or attended on this device. There are no accounts, so these lists are how people find
// them again.

import { storedList } from "./storage.js";

/** @typedef {{ id: string, key: string, code: string, title: string, visited: number }} Taught */
/** @typedef {{ key: string, code: string, name: string, visited: number }} Attended */

const MAX_ENTRIES = 60;

export const taught = storedList("taught", MAX_ENTRIES, (/** @type {Taught} */ { key }) => key);
export const attended = storedList("attended", MAX_ENTRIES, (/** @type {Attended} */ { key }) => key);

/**
 * The teacher's key to a class, if this device has it. A dashboard is often on a projector, so the pages keep that key
 * out of their addresses where they can.
 * @param {string | null} id
 */
export function teachersKey(id) {
  return taught.all().find((known) => known.id === id)?.key;
}
