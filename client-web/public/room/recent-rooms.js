// The rooms visited on this device. There are no accounts, so this list is how people find a room whose link they lost.

import { storedList } from "../common/storage.js";
import { isAtLeast } from "./roles.js";

/** @import { Role } from "../protocol/types.js" */
/** @typedef {{ id: string, key: string, role: Role, title: string, visited: number }} Visit */

const MAX_ENTRIES = 30;
const visits = storedList("recent", MAX_ENTRIES, (/** @type {Visit} */ { id }) => id);

export const recentRooms = visits.all;
export const forgetRoom = visits.forget;

/** @param {Visit} visit */
export function rememberRoom(visit) {
  const earlier = visits.find(visit.id);
  // A host who tries their own view link must not lose the host key.
  const { key, role } = earlier && !isAtLeast(visit.role, earlier.role) ? earlier : visit;
  visits.remember({ ...visit, key, role });
}
