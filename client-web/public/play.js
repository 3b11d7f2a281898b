// The play page starts here: /play/NAME, /play?demo=NAME and /r/{id}/play#KEY. It is the room's page with this script.

import { applyTheme } from "./common/preferences.js";
import { CopyEditor } from "./page/copy/copy-editor.js";
import { watchCopyEntry } from "./page/copy/entry.js";
import { originalOf } from "./page/copy/original.js";
import { buildCopyPage } from "./page/copy/page.js";
import { Sight } from "./page/copy/sight.js";
import { Connection } from "./room/connection.js";
import { Room } from "./room/room.js";
import { loadStyle } from "./ui/dom.js";

/** @import { Event } from "./protocol/types.js" */

applyTheme();
document.body.classList.add("playing", "in-copy");
const styled = Promise.all(["scene-controls", "playing", "copy"].map(loadStyle));
const original = originalOf(location);
const connection = new Connection(original.address);
const sight = new Sight();
watchCopyEntry(original, connection);
addEventListener("hashchange", () => location.reload());

// No copy is made for a frame that nobody has scrolled to, or for a tab that was opened in the background.
connection.suspend(true);
const stopWaiting = sight.changed.on(() => connection.suspend(!sight.isSeen));

/** @type {CopyEditor} Exported for the browser's console and the tests. */
export let editor;

styled.then(async () => {
  /** @type {Extract<Event, { type: "welcome" }>} */
  const welcome = await new Promise((resolve) => {
    connection.events.on((event) => event.type === "welcome" && resolve(event));
    sight.watch();
  });
  stopWaiting();
  editor = new CopyEditor(original.address, connection, new Room(connection, welcome));
  buildCopyPage(editor, original, sight);
});
