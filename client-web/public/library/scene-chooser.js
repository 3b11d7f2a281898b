// A dialog for picking a scene from the gallery, the library or a file.

import { sentence } from "../common/words.js";
import { messageOf } from "../protocol/http.js";
import { fetchFile } from "../protocol/library.js";
import { STARTER } from "../scene/xsp.js";
import { searchPlaces } from "../ui/cards.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle, setText } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { galleryOf } from "../ui/gallery.js";
import { shelfOf } from "./shelf.js";

/** @import { Source } from "../protocol/http.js" */

/**
 * @param {string} title
 * @param {string} explanation
 * @param {(source: Source) => Promise<unknown>} use The dialog closes once this gives something, and shows its error.
 */
export async function chooseScene(title, explanation, use) {
  await loadStyle("cards");
  const problem = el("p", { class: "warning", role: "alert", hidden: true });

  /** @param {() => Source | Promise<Source>} fetchSource */
  async function pick(fetchSource) {
    if (dialog.classList.contains("busy")) return;
    dialog.classList.add("busy");
    try {
      const source = await fetchSource();
      // To the server, an empty body asks for an empty scene.
      if (source.file?.size === 0) throw new Error("The file is empty.");
      if (await use(source)) dialog.close();
    } catch (error) {
      problem.hidden = false;
      setText(problem, sentence(messageOf(error)));
      problem.scrollIntoView({ block: "nearest" });
    }
    dialog.classList.remove("busy");
  }

  /** @param {import("../protocol/types.js").LibraryScene} scene */
  const pickSaved = ({ name, version }) => pick(async () => ({ file: await fetchFile(name, version) }));
  const [gallery, library] = [searchPlaces("Search the gallery"), searchPlaces("Search the library")];
  const sources = Object.entries({ Gallery: gallery, Library: library }).map(([label, places]) => {
    return { places, tab: button({ onclick: () => show(places) }, label) };
  });
  /** @param {typeof gallery} shown */
  function show(shown) {
    for (const { places, tab } of sources) {
      tab.setAttribute("aria-pressed", String(places === shown));
      for (const part of Object.values(places)) part.hidden = places !== shown;
    }
    if (shown === library && !library.list.firstChild) shelfOf(library, pickSaved)();
  }
  const bar = el(
    "div",
    { class: "searching" },
    el("div", { class: "segments" }, ...sources.map(({ tab }) => tab)),
    button({ class: "text-button", onclick: () => chooseFile((file) => pick(() => ({ file }))) }, "A file…"),
    button({ class: "text-button", onclick: () => pick(() => ({ file: new Blob([STARTER]) })) }, "An empty world"),
    ...sources.flatMap(({ places }) => [places.found, places.search]),
  );
  const dialog = openDialog(title, el("p", {}, explanation), bar, problem, gallery.list, library.list);
  dialog.classList.add("wide", "chooser");
  show(gallery);
  galleryOf(gallery, (demo) => pick(() => ({ demo: demo.name })), undefined, true)();
}
