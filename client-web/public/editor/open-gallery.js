// Open from the gallery, in a room: XSpringies' Load and Insert, for the scenes of the server's folder too.

import { sentence } from "../common/words.js";
import { messageOf, request } from "../protocol/http.js";
import { searchPlaces } from "../ui/cards.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle } from "../ui/dom.js";
import { galleryOf } from "../ui/gallery.js";
import { insertFile, openFile } from "./files.js";

/** @param {import("./editor.js").Editor} editor */
export async function openGallery(editor) {
  await loadStyle("cards");
  /** @type {typeof openFile | typeof insertFile} */
  let chosen = openFile;
  const ways = Object.entries({ "Open here": openFile, Insert: insertFile }).map(([label, use]) => {
    return { use, element: button({ onclick: () => choose(use) }, label) };
  });
  /** @param {typeof chosen} way */
  function choose(way) {
    chosen = way;
    for (const { use, element } of ways) element.setAttribute("aria-pressed", String(use === way));
  }

  /** @param {import("../protocol/types.js").Demo} demo */
  async function pick({ name, title, file }) {
    dialog.close();
    try {
      const response = await request("GET", `/demos/${encodeURIComponent(name)}/scene.xsp`);
      await chosen(editor, new File([await response.blob()], file ?? title));
    } catch (error) {
      editor.say(sentence(messageOf(error)), { alarm: true });
    }
  }

  const places = searchPlaces("Search the gallery");
  const segments = el("div", { class: "segments" }, ...ways.map(({ element }) => element));
  const bar = el("div", { class: "searching" }, segments, places.found, places.search);
  const dialog = openDialog("Open from the gallery", bar, places.list);
  dialog.classList.add("wide", "chooser");
  choose(openFile);
  // On a touch screen the keyboard would cover the pictures.
  if (!matchMedia("(pointer: coarse)").matches) places.search.focus();
  galleryOf(places, pick)();
}
