// The rooms visited on this device, with every key that has opened them.

import { keyList } from "../common/key-list.js";
import { ROLES } from "../protocol/limits.js";

/** @import { Address } from "../protocol/http.js" */
/**
 * @typedef {object} Visit
 * @property {string} id
 * @property {string} key
 * @property {import("../protocol/types.js").Role} role
 * @property {string} title
 * @property {number} visited
 * @property {boolean} [untouched] A copy of a gallery scene, not yet edited or shared.
 * @property {boolean} [refused] The server last turned this key away. A backup may yet bring it back.
 */

/** @param {Address} address */
const idOf = ({ id, key }) => `${id}.${key}`;
export const visits = keyList("recent", (/** @type {Visit} */ visit) => idOf(visit));

/** @type {(a: Visit, b: Visit) => number} Keys that work come first, and then those that allow most. */
export const byUse = (a, b) => Number(!b.refused) - Number(!a.refused) || ROLES.indexOf(b.role) - ROLES.indexOf(a.role);

/** @param {string} room */
export function keysTo(room) {
  const keys = visits.all().filter(({ id }) => id === room);
  return keys.sort(byUse);
}

/**
 * Changes what is known of a key, if this device has it.
 * @param {Address} address
 * @param {Partial<Visit>} patch
 */
export function updateVisit(address, patch) {
  const visit = visits.find(idOf(address));
  if (visit) visits.remember({ ...visit, ...patch });
}

/**
 * @param {Omit<Visit, "visited">} visit
 * @returns {boolean} Whether the browser stored it.
 */
export function rememberRoom(visit) {
  return visits.remember({ ...visits.find(idOf(visit)), refused: undefined, ...visit, visited: Date.now() });
}

/** @param {Address} address */
export const forgetKey = (address) => visits.forget(idOf(address));
/** @param {string} room */
export const forgetRoom = (room) => keysTo(room).forEach(forgetKey);
