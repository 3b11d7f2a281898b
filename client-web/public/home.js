// The home page: a new room, from nothing, a file or a demo, and the way back to earlier ones.

import { applyTheme } from "./common/preferences.js";
import { forgetRoom, recentRooms } from "./common/recent.js";
import { tabStore } from "./common/storage.js";
import { createRoom, messageOf } from "./protocol/http.js";
import { STARTER } from "./protocol/xsp.js";
import { openDialog } from "./ui/dialog.js";
import { button, byId, el } from "./ui/dom.js";
import { acceptDrops, chooseFile } from "./ui/file-input.js";
import { showGallery } from "./ui/gallery.js";
import { icon } from "./ui/icons.js";
import { reportRefusal } from "./ui/report.js";

const ROLES = { host: "Host", edit: "Can edit", play: "Can play", view: "Can watch" };

/** @param {{ demo?: string, file?: File }} source */
async function enter(source) {
  const { file } = source;
  // To the server, an empty body asks for an empty room.
  if (file?.size === 0) return reportRefusal(file.name, "The file is empty.");
  if (document.body.classList.contains("busy")) return;
  document.body.classList.add("busy");
  try {
    const { id, keys, warnings } = await createRoom(source.demo ? source : { file: file ?? new Blob([STARTER]) });
    if (file) tabStore.set(`opened.${id}`, { name: file.name, warnings });
    location.assign(`/r/${id}#${keys.host}`);
  } catch (error) {
    document.body.classList.remove("busy");
    if (file) reportRefusal(file.name, messageOf(error));
    else openDialog("No room was made", el("p", {}, messageOf(error)));
  }
}

function showRecent() {
  const rooms = recentRooms().map(({ id, key, role, title, visited }) => {
    const name = title || "Untitled room";
    const when = new Date(visited).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const forget = () => {
      // With no accounts, this may be the only copy of the room's key.
      if (confirm(`Forget “${name}” on this device? You will need its link to open it again.`)) forgetRoom(id);
      showRecent();
    };
    return el(
      "li",
      {},
      el("a", { href: `/r/${id}#${key}` }, el("strong", {}, name), el("span", {}, `${ROLES[role]} · ${when}`)),
      button({ "aria-label": `Forget ${name}`, title: "Forget on this device", onclick: forget }, icon("close")),
    );
  });
  byId("recent").replaceChildren(...rooms);
  byId("recent-section").hidden = rooms.length === 0;
}

applyTheme();
byId("new-room").addEventListener("click", () => enter({}));
byId("open-file").addEventListener("click", () => chooseFile((file) => enter({ file })));
acceptDrops(
  () => "Drop to open it in a new room",
  (file) => enter({ file }),
);
// Also fires when Back brings the page out of the browser's cache, as it was left.
addEventListener("pageshow", () => {
  document.body.classList.remove("busy");
  showRecent();
});
showGallery((demo) => enter({ demo: demo.name }));
