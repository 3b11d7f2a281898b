// The screen shown while joining a room, or after being refused. It also redirects a pupil who was moved.

import { attended } from "../common/stored-classes.js";
import { count, sentence } from "../common/text.js";
import { keysTo, updateVisit } from "../room/recent-rooms.js";
import { byId, setText } from "../ui/dom.js";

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
 */
export function watchEntry(address, connection) {
  let turnedAway = false;
  connection.changed.on(() => {
    const { state, refusal, joins, abandoned } = connection;
    if (turnedAway) return;
    byId("entry-screen").hidden = joins > 0 && state !== "refused";
    if (state === "offline") {
      const advice = refusal?.message ?? "Trying again. Check that you are on the same network as the server.";
      show("The room cannot be reached", sentence(advice));
    }
    if (state !== "refused" || !refusal) return;

    turnedAway = true;
    const { code, message } = refusal;
    const isPupil = Boolean(attended.find(address.key));
    const known = (isPupil && TO_A_PUPIL[code]) || (joins > 0 && ONCE_IN[code]) || ON_ARRIVAL[code];
    const [title, advice] = known ?? ["The room turned this page away", sentence(message)];
    byId("chrome").hidden = true;
    byId("entry-join").hidden = !isPupil || code === "moved";
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    show(title, abandoned > 0 ? `${advice} ${count(abandoned, "edit")} could not be saved.` : advice);

    if (code === "moved") goToPlace(address);
    if (code === "not_found") for (const visit of keysTo(address.id)) updateVisit(visit, { refused: true });
    if (code === "bad_key" && !isPupil)
      import("./room-keys.js").then(
        ({ findOtherKey }) => findOtherKey(address, connection),
        () => {},
      );
  });
}

/**
 * @param {string} title
 * @param {string} advice
 */
function show(title, advice) {
  setText(byId("entry-title"), title);
  setText(byId("entry-advice"), advice);
  byId("entry-home").hidden = false;
}

/** @param {Address} address */
async function goToPlace(address) {
  const http = await import("../protocol/http.js").catch(() => null);
  if (!http) return location.reload();
  try {
    const { room, key } = await http.fetchPlace(address);
    if (room === address.id) location.reload();
    else location.replace(`/r/${room}#${key}`);
  } catch (error) {
    // The room will say what has become of the pupil or the class.
    if (http.hasStatus(error, 401, 404)) location.reload();
    else setTimeout(goToPlace, RETRY_MS, address);
  }
}
