// Open from the library, in a room.

import { insertFile, openFile } from "../editor/files.js";
import { searchPlaces } from "../ui/cards.js";
import { openDialog } from "../ui/dialog.js";
import { el, loadStyle } from "../ui/dom.js";
import { openDetails } from "./details.js";
import { keepBase } from "./remembered.js";
import { shelfOf } from "./shelf.js";

/** @import { Use } from "./details.js" */

/** @param {import("../editor/editor.js").Editor} editor */
export async function openLibrary(editor) {
  await loadStyle("cards");
  /** @type {Use["run"]} */
  const insert = (file) => {
    dialog.close();
    return insertFile(editor, file);
  };
  /** @type {Use["run"]} */
  const open = async (file, { name, etag }) => {
    dialog.close();
    if (await openFile(editor, file)) keepBase({ room: editor.address.id, name, etag });
  };
  const places = searchPlaces("Search the library");
  const reload = shelfOf(places, (scene) =>
    openDetails(scene, reload, { label: "Insert", run: insert }, { label: "Open here", run: open }),
  );
  const dialog = openDialog(
    "Open from the library",
    el("div", { class: "searching" }, places.found, places.search),
    places.list,
  );
  dialog.classList.add("wide", "chooser");
  reload();
}
