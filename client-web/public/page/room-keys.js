// Which of this device's keys to a room work, and what to do when the one in use is turned away.

import { tabStore } from "../common/storage.js";
import { fetchRoom, hasStatus, isRefusal, replaceKeys } from "../protocol/http.js";
import { owed, writeForKey } from "../protocol/owed-keys.js";
import { keysTo, rememberRoom, updateVisit } from "../room/recent-rooms.js";
import { byId, el } from "../ui/dom.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Role } from "../protocol/types.js" */
/** @import { Connection } from "../room/connection.js" */

const RETRY_MS = 2000;

/**
 * Asks the server about each of these keys. One that it does not answer for is left as it was.
 * @param {Address[]} addresses
 */
export function checkKeys(addresses) {
  const check = (/** @type {Address} */ address) =>
    fetchRoom(address).then(
      () => updateVisit(address, { refused: undefined }),
      (error) => (hasStatus(error, 401, 404) ? noteRefusal(address) : undefined),
    );
  return Promise.all(addresses.map(check));
}

/**
 * @param {Address} address
 * @param {Role[]} roles
 * @param {string} [once]
 * @returns {Promise<string>} The host key as it is now.
 */
async function replaceAndKeep(address, roles, once) {
  const { host } = await replaceKeys(address, roles, once);
  if (host === address.key) return host;
  rememberRoom({ id: address.id, key: host, role: "host", title: keysTo(address.id)[0]?.title ?? "" });
  updateVisit(address, { refused: true });
  return host;
}

/** @type {(address: Address, roles: Role[]) => Promise<string>} Gives the host key as it is now. */
export function replaceLinks(address, roles) {
  if (!roles.includes("host")) return replaceAndKeep(address, roles);
  return writeForKey({ room: address.id, key: address.key, roles }, (once) => replaceAndKeep(address, roles, once));
}

/**
 * The same member comes back under the new key, and so keeps their undo.
 * @param {Address} address
 * @param {Connection} connection
 * @param {string} host
 */
export function returnAsHost(address, connection, host) {
  tabStore.set(`token.${address.id}.${host}`, connection.token);
  location.replace(`#${host}`);
}

/**
 * The host key that this device asked for in place of a refused one, if it never got the answer. The old key can
 * replace nothing any more, so this only repeats what was done.
 * @param {Address} address
 */
async function recoverHostKey(address) {
  for (const write of owed.all()) {
    if (!("room" in write) || write.room !== address.id || write.key !== address.key) continue;
    while (owed.find(write.once)) {
      try {
        const host = await replaceAndKeep(address, write.roles, write.once);
        owed.forget(write.once);
        return host;
      } catch (error) {
        if (isRefusal(error)) owed.forget(write.once);
        else await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
  }
  return undefined;
}

/**
 * A host key stays listed until its successor is known, since that is how its owner finds the way back.
 * @param {Address} address
 * @returns {Promise<string | undefined>} The successor, if one was owed.
 */
async function noteRefusal(address) {
  const host = await recoverHostKey(address);
  updateVisit(address, { refused: true });
  return host;
}

/**
 * Goes on with another key if the refused one is what the home page lists. Otherwise it only offers one: a host who
 * tries a link that they replaced must see it fail.
 * @param {Address} address
 * @param {Connection} connection
 */
export async function findOtherKey(address, connection) {
  const listed = keysTo(address.id)[0]?.key;
  const host = await noteRefusal(address);
  if (host) return returnAsHost(address, connection, host);
  await checkKeys(keysTo(address.id).filter(({ key }) => key !== address.key));
  const [best] = keysTo(address.id);
  if (!best || best.refused) return;
  if (listed === address.key && connection.joins === 0) return location.replace(`#${best.key}`);
  byId("entry-home").before(el("a", { class: "text-button", href: `#${best.key}` }, "Open it with your other link"));
}
