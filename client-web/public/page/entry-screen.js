// The screen shown while joining a room, or after being refused.

import { count, sentence } from "../common/text.js";
import { byId, setText } from "../ui/dom.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Connection } from "../room/connection.js" */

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
