// The screen shown while joining a room, or after being refused.

import { count, sentence } from "../common/text.js";
import { byId, setText } from "../ui/dom.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Connection } from "../room/connection.js" */

/** A room that is slow to get its layout is shown without it after this long. */
const LONGEST_HOLD_MS = 2000;

/**
 * @param {Address} address
 * @param {Connection} connection
 * @returns {(ready: Promise<unknown>) => Promise<void>} Keeps the screen up after the welcome, until `ready` settles.
 */
export function watchEntry(address, connection) {
  let turnedAway = false;
  let isHeld = false;
  const cover = () => {
    byId("entry-screen").hidden = connection.joins > 0 && connection.state !== "refused" && !isHeld;
  };
  connection.changed.on(() => {
    const { state, refusal, abandoned } = connection;
    if (turnedAway) return;
    cover();
    if (state === "offline") {
      const advice = refusal?.message ?? "Trying again. Check that you are on the same network as the server.";
      show("The room cannot be reached", sentence(advice));
    }
    if (state !== "refused" || !refusal) return;

    turnedAway = true;
    const { code, message } = refusal;
    byId("chrome").hidden = true;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    /** @param {[string, string]} words */
    const say = ([title, advice] = ["The room turned this page away", sentence(message)]) =>
      show(title, abandoned > 0 ? `${advice} ${count(abandoned, "edit")} could not be saved.` : advice);
    show("", "");
    import("./refusals.js").then(
      ({ followRefusal }) => followRefusal(address, connection, code, say),
      () => (code === "moved" ? location.reload() : say()),
    );
  });
  return async (ready) => {
    isHeld = true;
    cover();
    await Promise.race([ready, new Promise((giveUp) => setTimeout(giveUp, LONGEST_HOLD_MS))]).finally(() => {
      isHeld = false;
      cover();
    });
  };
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
