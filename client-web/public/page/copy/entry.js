// The screen shown until a visitor's copy is there, or if there can be none.

import { sentence } from "../../common/text.js";
import { byId, setText } from "../../ui/dom.js";
import { IS_FRAMED } from "./original.js";

/**
 * @param {import("./original.js").Original} original
 * @param {import("../../room/connection.js").Connection} connection
 */
export function watchCopyEntry({ source }, connection) {
  /** @type {(title: string, advice?: string) => void} */
  const show = (title, advice = "") => {
    setText(byId("entry-title"), title);
    setText(byId("entry-advice"), advice);
    byId("entry-home").hidden = !advice;
  };
  if (IS_FRAMED) byId("entry-home").setAttribute("target", "_blank");
  show(source ? document.title.replace(/ · [^·]*$/, "") : "Making your copy…");

  connection.changed.on(() => {
    const { state, refusal, joins } = connection;
    byId("entry-screen").hidden = joins > 0 && state !== "refused";
    if (state === "refused" && refusal) {
      byId("chrome").hidden = true;
      show("This scene cannot be played", sentence(refusal.message));
    } else if (state === "offline" && refusal) {
      show("Waiting for a place", `${sentence(refusal.message.split(";")[0])} This page keeps trying.`);
    } else if (state === "offline") {
      show("The server cannot be reached", "Trying again.");
    }
  });
}
