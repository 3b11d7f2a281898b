// The room's page starts here: /r/{id}#KEY.

import { applyTheme } from "./common/preferences.js";
import { forgetRoom, recentRooms, rememberRoom } from "./common/recent.js";
import { tabStore } from "./common/storage.js";
import { Editor } from "./editor/editor.js";
import { Connection } from "./room/connection.js";
import { Room } from "./room/room.js";
import { byId, setText } from "./ui/dom.js";
import { buildPage } from "./ui/page.js";
import { reportWarnings } from "./ui/report.js";

/** @import { Event, Warning } from "./protocol/types.js" */

/** @type {Record<string, [string, string] | undefined>} */
const REFUSALS = {
  bad_key: [
    "This link does not open the room",
    "Its key, the part after the #, is missing or wrong. Ask for the whole link again.",
  ],
  not_found: ["There is no such room", "Check the link, or start a new room."],
  bad_protocol: ["This page is out of date", "Reload it to get the server's version."],
};

applyTheme();
const id = location.pathname.split("/")[2];
const address = { id, key: location.hash.slice(1) || (recentRooms().find((room) => room.id === id)?.key ?? "") };
const connection = new Connection(address);

let joined = false;
connection.changed.on(() => {
  const { state, refusal } = connection;
  joined ||= state === "online";
  byId("door").hidden = joined && state !== "refused";
  if (state === "refused" && refusal) {
    const [title, advice] = REFUSALS[refusal.code] ?? ["The room turned this page away", refusal.message];
    if (refusal.code === "not_found") forgetRoom(id);
    byId("chrome").hidden = true;
    showAtDoor(title, advice);
  } else if (state === "offline") {
    showAtDoor(
      "The room cannot be reached",
      refusal?.message ?? "Trying again. Check that you are on the same network as the server.",
    );
  }
});

/**
 * @param {string} title
 * @param {string} advice
 */
function showAtDoor(title, advice) {
  setText(byId("door-title"), title);
  setText(byId("door-advice"), advice);
  byId("door-home").hidden = false;
}

// Another link to the same room differs only after the #, and the browser would not load it afresh.
addEventListener("hashchange", () => location.reload());

/** @type {Extract<Event, { type: "welcome" }>} */
const welcome = await new Promise((resolve) => {
  connection.events.on((event) => event.type === "welcome" && resolve(event));
  connection.open();
});

/** Exported for the browser's console and the tests: `(await import("/assets/room.js")).editor`. */
export const editor = new Editor(address, connection, new Room(connection, welcome));
buildPage(editor);

addEventListener("beforeunload", (event) => editor.unsaved > 0 && event.preventDefault());

/** @type {string | undefined} */
let rememberedTitle;
function remember() {
  const { title } = editor.scene.settings;
  if (title !== rememberedTitle) rememberRoom({ ...address, role: editor.room.role, title, visited: Date.now() });
  rememberedTitle = title;
}
editor.room.applied.on(remember);
remember();

// The home page leaves these behind when it makes a room from a file.
const opened = tabStore.get(`opened.${id}`, { name: "", warnings: /** @type {Warning[]} */ ([]) });
tabStore.set(`opened.${id}`, null);
reportWarnings(opened.name, opened.warnings);
