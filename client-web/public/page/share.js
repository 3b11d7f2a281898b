// The share dialog. The server supplies the links, as only it knows the other keys and its address on the network.

import { explain } from "../common/text.js";
import { call, queryOf } from "../protocol/http.js";
import { linkOrigin } from "../protocol/link-origin.js";
import { updateVisit } from "../room/recent-rooms.js";
import { addressPicker } from "../ui/address-picker.js";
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

/**
 * @param {Sharing} sharing
 * @param {{ role?: string }} shown The link on show, which stays so when the address changes.
 */
function sharingView({ reachable, links }, shown) {
  const chosen = el("div", { class: "chosen" });
  const choices = segments(
    links.map((link) => [link, kindOf(link).label]),
    choose,
  );
  /** @param {ShareLink} link */
  function choose(link) {
    chosen.replaceChildren(...linkView(link));
    choices.show(link);
    shown.role = link.role;
  }
  choose(links.find(({ role }) => role === shown.role) ?? links[0]);
  choices.element.hidden = links.length < 2;
  return [...(reachable ? [] : [loopbackWarning("These links work")]), choices.element, chosen];
}

/** @param {RoomState} editor */
export async function openShare({ address, room }) {
  // Others may build here while this device is away.
  updateVisit(address, { untouched: undefined });
  const content = el("div", { class: "share" }, el("p", {}, "Fetching the links…"));
  const hostNote = "The link in your address bar makes its holder a host. Keep that one for yourself.";
  const isHost = room.role === "host";
  openDialog("Share this room", content, isHost && el("p", { class: "note" }, hostNote));
  const [route, shown] = [`/rooms/${address.id}`, {}];

  async function showLinks() {
    const origin = linkOrigin();
    const view = await call("GET", `${route}/share${queryOf({ origin })}`, { key: address.key }).then(
      (sharing) => sharingView(sharing, shown),
      (error) => [el("p", { class: "warning" }, explain(error))],
    );
    if (origin === linkOrigin()) content.replaceChildren(...view);
  }
  const picker = isHost ? await addressPicker(route, address.key, showLinks) : "";
  await showLinks();
  content.after(picker);
}
