// The home page: a new room, from nothing, a file or a demo, and the way back to earlier ones.

import { applyTheme } from "./common/preferences.js";
import { forgetRoom, recentRooms } from "./common/recent.js";
import { tabStore } from "./common/storage.js";
import { createRoom, listDemos, messageOf, thumbnailUrl } from "./protocol/http.js";
import { XSP_HEADER } from "./protocol/tables.js";
import { openDialog } from "./ui/dialog.js";
import { button, byId, el } from "./ui/dom.js";
import { acceptDrops, chooseFile } from "./ui/file-input.js";
import { icon } from "./ui/icons.js";
import { reportRefusal } from "./ui/report.js";

const ROLES = { host: "Host", edit: "Can edit", view: "Can watch" };

/** XSpringies' own defaults have no gravity and limp springs, in which a first try would seem to do nothing. */
const STARTER = `${XSP_HEADER}\nfrce 0 1 10 0\nkspr 50\nelas 0.6\n`;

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

async function showDemos() {
  try {
    const cards = (await listDemos()).map((demo) => {
      const picture = el("img", { src: thumbnailUrl(demo), alt: "", loading: "lazy" });
      const words = [el("strong", {}, demo.title), el("span", {}, demo.description)];
      return el("li", {}, button({ onclick: () => enter({ demo: demo.name }) }, picture, ...words));
    });
    byId("demos").replaceChildren(...cards);
  } catch (error) {
    byId("demos").replaceChildren(el("li", { class: "warning" }, messageOf(error)));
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
acceptDrops("Drop to open it in a new room", (file) => enter({ file }));
// Also fires when Back brings the page out of the browser's cache, as it was left.
addEventListener("pageshow", () => {
  document.body.classList.remove("busy");
  showRecent();
});
showDemos();
