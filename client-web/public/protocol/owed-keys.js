// Writes whose answer holds the only copy of a key. Each is noted on this device before it is sent, so that the key can
// still be asked for after the page has been reloaded or closed.

import { keyList } from "../common/key-list.js";
import { isRefusal } from "./http.js";
import { newIdempotencyKey } from "./writes.js";

/**
 * @typedef {{ scene: string } | { lesson: string } | { room: string, key: string, roles: import("./types.js").Role[] }}
 *   Subject A first save to the library, or the replacement of a host key.
 * @typedef {Subject & { once: string, visited: number }} Owed
 */

export const owed = keyList("owed", (/** @type {Owed} */ { once }) => once);

/**
 * @template T
 * @param {Subject} subject
 * @param {(once: string) => Promise<T>} write It sends the request, and stores the key in the answer.
 */
export async function writeForKey(subject, write) {
  const once = newIdempotencyKey();
  owed.remember({ ...subject, once, visited: Date.now() });
  try {
    const result = await write(once);
    owed.forget(once);
    return result;
  } catch (error) {
    if (isRefusal(error)) owed.forget(once);
    throw error;
  }
}
