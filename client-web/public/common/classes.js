// The classes that were taught or attended on this device. With no accounts, these lists are the way back to them.

import { deviceStore } from "./storage.js";

/** @typedef {{ id: string, key: string, code: string, title: string, visited: number }} Taught */
/** @typedef {{ key: string, code: string, name: string, visited: number }} Attended */

const MOST = 60;

/**
 * @template {{ key: string }} T
 * @param {string} name
 */
function list(name) {
  /** @returns {T[]} The latest first. */
  const all = () => deviceStore.get(name, []);
  /** @param {string} key */
  const without = (key) => all().filter((item) => item.key !== key);
  return {
    all,
    /** @param {T} item */
    remember: (item) => deviceStore.set(name, [item, ...without(item.key)].slice(0, MOST)),
    /** @param {string} key */
    forget: (key) => deviceStore.set(name, without(key)),
  };
}

/** @type {ReturnType<typeof list<Taught>>} */
export const taught = list("taught");
/** @type {ReturnType<typeof list<Attended>>} */
export const attended = list("attended");

/**
 * The teacher's key to a class, if this device has it. A dashboard is often on a projector, so the pages keep that key
 * out of their addresses where they can.
 * @param {string | null} id
 */
export function teachersKey(id) {
  return taught.all().find((known) => known.id === id)?.key;
}
