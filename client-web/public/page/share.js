// The share dialog. The server supplies the links, as only it knows the other keys and its address on the network.

import { explain } from "../common/text.js";
import { fetchSharing } from "../protocol/http.js";
import { updateVisit } from "../room/recent-rooms.js";
import { openDialog } from "../ui/dialog.js";
import { button, copyText, el } from "../ui/dom.js";
import { loopbackWarning, qrCode } from "../ui/qr.js";
import { segments } from "../ui/segmented-control.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { ShareLink, Sharing } from "../protocol/types.js" */

const KINDS = {
  edit: { label: "Can edit", note: "Anyone with this link can build and play here." },
  view: { label: "Can watch", note: "Anyone with this link can watch and download, but change nothing." },
};

/** @param {ShareLink} link */
function kindOf({ role }) {
  return role === "view" ? KINDS.view : KINDS.edit;
}

/** @param {ShareLink} link */
function linkView(link) {
  const address = el("input", {
    type: "text",
    readonly: true,
    value: link.url,
    "aria-label": "Link",
  });
  address.addEventListener("focus", () => address.select());
  const copy = button({ class: "primary", "aria-live": "polite" }, "Copy link");
  copy.addEventListener("click", () => {
    if (copyText(link.url)) copy.textContent = "Copied";
    else address.focus();
  });
  return [el("p", {}, kindOf(link).note), el("div", { class: "link" }, address, copy), qrCode(link.qr)];
}

/** @param {Sharing} sharing */
function sharingView({ reachable, links }) {
  const chosen = el("div", { class: "chosen" });
  const choices = segments(
    links.map((link) => [link, kindOf(link).label]),
    choose,
  );
  /** @param {ShareLink} link */
  function choose(link) {
    chosen.replaceChildren(...linkView(link));
    choices.show(link);
  }
  choose(links[0]);
  choices.element.hidden = links.length < 2;
  return [...(reachable ? [] : [loopbackWarning("These links work")]), choices.element, chosen];
}

/** @param {RoomState} editor */
export async function openShare({ address, room }) {
  // Others may build here while this device is away.
  updateVisit(address, { untouched: undefined });
  const content = el("div", { class: "share" }, el("p", {}, "Fetching the links…"));
  const hostNote = "The link in your address bar makes its holder a host. Keep that one for yourself.";
  openDialog("Share this room", content, room.role === "host" && el("p", { class: "note" }, hostNote));
  try {
    content.replaceChildren(...sharingView(await fetchSharing(address)));
  } catch (error) {
    content.replaceChildren(el("p", { class: "warning" }, explain(error)));
  }
}
