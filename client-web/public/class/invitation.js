// The code and the QR code: small beside the rooms, and as large as the screen for a projector.

import { count } from "../common/text.js";
import { openDialog } from "../ui/dialog.js";
import { button, byId, copyText, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { loopbackWarning, qrCode } from "../ui/qr.js";

/** @import { ClassDetails } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/** @param {ClassDetails} details */
function directions({ code, join_url }) {
  const { protocol, host, pathname } = new URL(join_url);
  // Browsers try https first, and most schools' own servers do not have it.
  const address = `${protocol === "http:" ? "http://" : ""}${host}${pathname}`;
  return el(
    "div",
    { class: "directions" },
    el("p", {}, "Go to ", el("strong", {}, address), " and enter"),
    el("p", { class: "code", translate: "no" }, code),
  );
}

/** @param {Dashboard} dashboard */
function project(dashboard) {
  const [state, names] = [el("p", { class: "arrivals", role: "status" }), el("ul", { class: "names" })];
  const poster = el("div", { class: "poster" }, directions(dashboard.details), qrCode(dashboard.details.qr));
  const dialog = openDialog("Join the class", poster, state, names);
  dialog.classList.add("full", "projection");
  const stop = dashboard.watch(({ pupils, rules }) => {
    setText(state, rules.open ? `${count(pupils.length, "pupil")} so far` : "Joining is closed.");
    for (const [index, { name }] of pupils.entries())
      setText(names.children[index] ?? names.appendChild(el("li")), name);
    while (names.children.length > pupils.length) names.lastChild?.remove();
  });
  dialog.addEventListener("close", stop);
}

/** @param {Dashboard} dashboard */
export function buildInvitation(dashboard) {
  const { details } = dashboard;
  const copy = () => {
    const text = copyText(details.join_url) ? "The link for joining is copied." : details.join_url;
    dashboard.notices.emit({ text });
  };
  const closed = el("p", { class: "warning" }, "Joining is closed. Those who have joined can still come back.");
  dashboard.watch(({ rules }) => closed.toggleAttribute("hidden", rules.open));
  byId("invitation").append(
    el("div", { class: "poster" }, directions(details), qrCode(details.qr)),
    el(
      "div",
      { class: "pair" },
      button({ class: "text-button", onclick: () => project(dashboard) }, icon("screen"), "Show large"),
      button({ class: "text-button", onclick: copy }, "Copy link"),
    ),
    closed,
    details.reachable ? "" : loopbackWarning("The code works"),
  );
}
