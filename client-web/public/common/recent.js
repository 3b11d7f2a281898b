// The rooms visited on this device. With no accounts, this list is the way back to a room whose link was not kept.

import { isAtLeast } from "./roles.js";
import { deviceStore } from "./storage.js";

/** @import { Role } from "../protocol/types.js" */
/** @typedef {{ id: string, key: string, role: Role, title: string, visited: number }} Visit */

const MOST = 30;

/** @returns {Visit[]} The latest first. */
export function recentRooms() {
  return deviceStore.get("recent", []);
}

/** @param {Visit} visit */
export function rememberRoom(visit) {
  const rooms = recentRooms();
  const earlier = rooms.find((room) => room.id === visit.id);
  // A host who tries their own view link must not lose the host key.
  const { key, role } = earlier && !isAtLeast(visit.role, earlier.role) ? earlier : visit;
  deviceStore.set("recent", [{ ...visit, key, role }, ...rooms.filter((room) => room !== earlier)].slice(0, MOST));
}

/** @param {string} id */
export function forgetRoom(id) {
  deviceStore.set(
    "recent",
    recentRooms().filter((room) => room.id !== id),
  );
}
