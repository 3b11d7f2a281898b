// The lesson editor starts here: /write for a new lesson, or with ?draft=ID, ?lesson=NAME or ?class=ID.

import { applyTheme } from "./common/preferences.js";
import { tabStore } from "./common/storage.js";
import { explain } from "./common/text.js";
import { byId, setText } from "./ui/dom.js";
import { reportWarnings } from "./ui/file-report.js";
import { showNotice } from "./ui/notices.js";
import { reloadAfterUpgrade } from "./ui/upgrade.js";
import { Autosave } from "./writer/autosave.js";
import { buildHeader } from "./writer/header.js";
import { openFrom } from "./writer/opening.js";
import { ScratchRooms } from "./writer/scratch-rooms.js";
import { classOf, teach } from "./writer/using.js";
import { buildView } from "./writer/view.js";
import { working } from "./writer/working.js";
import { Writer } from "./writer/writer.js";

/** @import { Session } from "./writer/using.js" */

const query = new URLSearchParams(location.search);

/** @param {unknown} error */
function showEntryError(error) {
  setText(byId("entry-title"), "The lesson could not be opened");
  setText(byId("entry-advice"), explain(error));
  byId("entry-home").hidden = false;
}

/** @param {Session} session Once its draft is stored, a reload comes back to that, at the same page. */
function keepAddress({ writer, autosave }) {
  const update = () => {
    const search = `?draft=${autosave.id}${writer.page ? `&page=${writer.numberOf(writer.page)}` : ""}`;
    if (autosave.revision > 0 && location.search !== search) history.replaceState(null, "", search);
  };
  for (const signal of [writer.rebuilt, autosave.changed]) signal.on(update);
  update();
}

/** @param {Session} session */
function showNotices({ writer }) {
  const notices = byId("notices");
  writer.notices.on((notice) => showNotice(notices, notice));
  // After another change, a notice's Undo would undo that one.
  writer.edited.on(() => {
    for (const action of notices.querySelectorAll("button")) action.parentElement?.remove();
  });
}

/** @param {import("./writer/opening.js").Opened} opened */
function start({ draft, scenes, stored }) {
  const writer = new Writer(draft, scenes, Number(query.get("page")) - 1);
  const autosave = new Autosave(writer, stored);
  const rooms = new ScratchRooms(writer, autosave);
  const session = { writer, autosave, rooms };
  byId("writer").hidden = false;
  byId("entry-screen").hidden = true;
  showNotices(session);
  buildHeader(session);
  buildView(session);
  keepAddress(session);
  reportWarnings("The file", tabStore.get(`opened.${autosave.id}`, []));
  tabStore.set(`opened.${autosave.id}`, null);
  if (query.has("class") && classOf(session)) {
    writer.notices.emit({
      text: "This is a copy. To correct the class's own lesson, use “Update the class” in the menu.",
    });
  }

  addEventListener("beforeunload", (event) => autosave.isSaved || event.preventDefault());
  // The teacher may be back from a room or from another tab, by a link or out of the browser's cache.
  const catchUp = () => document.hidden || autosave.catchUp().then(() => rooms.collect());
  for (const type of ["pageshow", "focus", "visibilitychange"]) addEventListener(type, catchUp);
  if (query.has("start")) working(writer, () => teach(session));
  else rooms.collect();
}

applyTheme();
reloadAfterUpgrade();
openFrom(query).then(start, showEntryError);
