// The room's page starts here: /r/{id}#KEY.

import { applyTheme } from "./common/preferences.js";
import { deviceStore, tabStore } from "./common/storage.js";
import { attended, taught, teachersKey } from "./common/stored-classes.js";
import { autoplay, startsAtOnce } from "./editor/autoplay.js";
import { Editor } from "./editor/editor.js";
import { keepFileName } from "./editor/file-name.js";
import { watchEntry } from "./page/entry-screen.js";
import { buildPage } from "./page/page.js";
import { keepRemembering } from "./page/remember-room.js";
import { Connection } from "./room/connection.js";
import { keysTo } from "./room/recent-rooms.js";
import { Room } from "./room/room.js";

/** @import { Event, LibraryScene, Warning } from "./protocol/types.js" */

applyTheme();
const id = location.pathname.split("/")[2];
const known = teachersKey(new URLSearchParams(location.search).get("class")) ?? keysTo(id)[0]?.key;
const address = { id, key: location.hash.slice(1) || (known ?? "") };
const connection = new Connection(address);

const holdEntry = watchEntry(address, connection);

// The room says that it is a class's only after the welcome, but this device knows the keys that it has to classes.
const isInClass = attended.find(address.key) ?? taught.find(address.key);
// The network is idle until the welcome. If this fails, the page asks again when it needs the part.
if (isInClass) import("./class/in-room.js").catch(() => {});

// Another link to the same room differs only after the #, and the browser would not load it afresh.
addEventListener("hashchange", () => location.reload());

/** @type {Editor} Exported for the browser's console and the tests: `(await import("/assets/room.js")).editor`. */
export let editor;

new Promise((resolve) => connection.events.on((event) => event.type === "welcome" && resolve(event))).then(enter);
connection.open();

/** @param {Extract<Event, { type: "welcome" }>} welcome */
function enter(welcome) {
  editor = new Editor(address, connection, new Room(connection, welcome));
  const ui = buildPage(editor);

  // A lesson's layout and a player's come late and move everything, so the page is not shown before them.
  if (isInClass) {
    // News of its lesson comes right behind.
    const classNews = new Promise((resolve) => {
      const stop = editor.room.applied.on(
        ({ type }) => type === "class" && requestAnimationFrame(() => resolve(stop())),
      );
    });
    holdEntry(classNews.then(() => ui.lateParts()));
  } else if (editor.isPlaying) {
    holdEntry(ui.lateParts());
  }

  addEventListener("beforeunload", (event) => editor.unsaved > 0 && event.preventDefault());

  // A room that the lesson editor has opened leads back to it, and is not listed.
  if (deviceStore.get(`scratch.${id}`, false))
    editor.load(import("./writer/in-room.js"), ({ showWayBack }) => showWayBack(editor));
  else keepRemembering(editor);

  // The home page leaves these behind when it makes a room from a file.
  const opened = tabStore.get(`opened.${id}`, {
    name: "",
    origin: /** @type {LibraryScene | null} */ (null),
    warnings: /** @type {Warning[]} */ ([]),
  });
  tabStore.set(`opened.${id}`, null);
  if (opened.warnings.length > 0)
    editor.load(import("./ui/file-report.js"), ({ reportWarnings }) => reportWarnings(opened.name, opened.warnings));
  const { origin } = opened;
  if (origin) editor.load(import("./library/bases.js"), ({ keepBase }) => keepBase(editor, origin));

  // `springroom FILE` names the file in the link. A reload must not give that name to whatever has been opened since.
  const linked = new URLSearchParams(location.search).get("file");
  if (linked) history.replaceState(null, "", location.pathname + location.hash);
  if (opened.name || linked) keepFileName(editor, linked || opened.name);

  // The home page marks a room that it made from the gallery. Such a scene starts by itself.
  if (tabStore.get(`invited.${id}`, false) || startsAtOnce(linked || opened.name, opened.warnings)) {
    tabStore.set(`invited.${id}`, null);
    autoplay(editor);
  }
}
