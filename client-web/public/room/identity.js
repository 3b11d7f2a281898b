// Who this browser is in a room. All its tabs that came by the same link are one member, with one undo history.

import { deviceStore, tabStore } from "../common/storage.js";

/** @import { Address } from "../protocol/http.js" */

/** 128 random bits. */
export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * Stands for a link without giving its key away. Two pupils at one device have different keys, and stay two people.
 * @param {Address} address
 */
export const linkOf = ({ id, key, copy }) => copy ?? `${id}.${key.slice(0, 6)}`;

/**
 * The member's token. It is made from one secret, so that visiting a room stores nothing.
 * @param {Address} address
 */
export function tokenFor(address) {
  const name = `token.${linkOf(address)}`;
  // A tab has a token of its own after its key was replaced, or if the first release opened it.
  const carried = tabStore.get(`token.${address.id}.${address.key}`, "");
  const kept = deviceStore.get(name, "");
  if (carried && !kept) deviceStore.set(name, carried);
  const known = deviceStore.get("member", "");
  const secret = known || randomText();
  if (!known) deviceStore.set("member", secret);
  return carried || kept || `${secret}.${linkOf(address)}`;
}
