// The keys that this device holds. There are no accounts, so each may be the only copy, and only its user forgets it.

import { deviceStore } from "./storage.js";

/**
 * A list with no limit. Each entry is stored by itself, so that tabs never write over each other's.
 * @template {{ visited: number }} T
 * @param {string} name The first release kept one array under this name, and its entries still count.
 * @param {(entry: T) => string} idOf No two entries have the same.
 */
export function keyList(name, idOf) {
  /** @returns {T[]} */
  const released = () => deviceStore.get(name, []);
  /** @type {(id: string) => T | undefined} */
  const find = (id) => deviceStore.get(`${name}.${id}`, undefined) ?? released().find((entry) => idOf(entry) === id);
  return {
    idOf,
    find,
    /** @returns {T[]} The latest first. */
    all() {
      const own = deviceStore.names(`${name}.`).map((item) => item.slice(name.length + 1));
      const ids = new Set([...own, ...released().map(idOf)]);
      return [...ids].flatMap((id) => find(id) ?? []).sort((a, b) => b.visited - a.visited);
    },
    /** @type {(entry: T) => boolean} Gives whether the browser stored it. */
    remember: (entry) => deviceStore.keep(`${name}.${idOf(entry)}`, entry),
    /** @param {string} id */
    forget(id) {
      deviceStore.set(`${name}.${id}`, null);
      const others = released().filter((entry) => idOf(entry) !== id);
      if (others.length < released().length) deviceStore.keep(name, others);
    },
  };
}
