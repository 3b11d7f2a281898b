// What a page that its room turns away says and does. It also redirects a pupil who was moved.

import { attended } from "../common/stored-classes.js";
import { fetchPlace, hasStatus } from "../protocol/http.js";
import { keysTo, updateVisit } from "../room/recent-rooms.js";
import { byId } from "../ui/dom.js";
import { findOtherKey } from "./room-keys.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Connection } from "../room/connection.js" */
/** @typedef {Record<string, [title: string, advice: string] | undefined>} Words By the refusal's code. */

const RETRY_MS = 2000;

/** @type {Words} */
const ON_ARRIVAL = {
  bad_key: [
    "This link does not open the room",
    "Its key, the part after the #, is missing, wrong or has been replaced. Ask for the whole link again.",
  ],
  not_found: ["There is no such room", "Check the link, or start a new room."],
  bad_protocol: ["This page is out of date", "Reload it to get the server's version."],
  moved: ["Going to your room…", ""],
};
/** @type {Words} */
const ONCE_IN = {
  bad_key: ["This link no longer opens the room", "The host has replaced its key. Ask for the new link."],
  not_found: ["This room has been deleted", "Its host has deleted it, with its history."],
};
/** @type {Words} */
const TO_A_PUPIL = {
  bad_key: ["You are no longer in this class", "Your teacher has removed you. To come back, join again with the code."],
  not_found: ["This class has ended", "Your teacher has deleted it."],
};

/**
 * @param {Address} address
 * @param {Connection} connection
 * @param {string} code
 * @param {(words?: [title: string, advice: string]) => void} say With no words, it repeats the server's.
 */
export function followRefusal(address, connection, code, say) {
  const isPupil = Boolean(attended.find(address.key));
  byId("entry-join").hidden = !isPupil || code === "moved";
  say((isPupil && TO_A_PUPIL[code]) || (connection.joins > 0 && ONCE_IN[code]) || ON_ARRIVAL[code]);
  if (code === "moved") goToPlace(address);
  if (code === "not_found") for (const visit of keysTo(address.id)) updateVisit(visit, { refused: true });
  if (code === "bad_key" && !isPupil) findOtherKey(address, connection);
}

/** @param {Address} address */
async function goToPlace(address) {
  try {
    const { room, key } = await fetchPlace(address);
    if (room === address.id) location.reload();
    else location.replace(`/r/${room}#${key}`);
  } catch (error) {
    // The room will say what has become of the pupil or the class.
    if (hasStatus(error, 401, 404)) location.reload();
    else setTimeout(goToPlace, RETRY_MS, address);
  }
}
