// A dialog for picking a scene from the gallery, the library or a file.

import { fetchFile } from "../protocol/library.js";
import { STARTER } from "../scene/xsp.js";
import { attempts } from "../ui/attempt.js";
import { searchElements } from "../ui/cards.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { buildGallery } from "../ui/gallery.js";
import { segments } from "../ui/segmented-control.js";
import { buildSceneList } from "./scene-list.js";

/** @import { Source } from "../protocol/http.js" */

/**
 * @param {string} title
 * @param {string} explanation
 * @param {(source: Source) => Promise<unknown>} use The dialog closes once this gives something, and shows its error.
 */
export async function chooseScene(title, explanation, use) {
  await loadStyle("cards");
  const { problem, attempt } = attempts(() => dialog);

  /** @param {() => Source | Promise<Source>} fetchSource */
  function pick(fetchSource) {
    attempt(async () => {
      const source = await fetchSource();
      // To the server, an empty body asks for an empty scene.
      if (source.file?.size === 0) throw new Error("The file is empty.");
      if (await use(source)) dialog.close();
    });
  }

  /** @param {import("../protocol/types.js").LibraryScene} scene */
  const pickSaved = ({ name }) => pick(async () => ({ file: await fetchFile(name) }));
  const [gallery, library] = [searchElements("Search the gallery"), searchElements("Search the library")];
  const sources = segments(
    [
      [gallery, "Gallery"],
      [library, "Library"],
    ],
    show,
  );
  /** @param {typeof gallery} shown */
  function show(shown) {
    sources.show(shown);
    for (const elements of [gallery, library]) {
      for (const part of Object.values(elements)) part.hidden = elements !== shown;
    }
    if (shown === library && !library.list.firstChild) buildSceneList(library, pickSaved)();
  }
  const bar = el(
    "div",
    { class: "searching" },
    sources.element,
    button({ class: "text-button", onclick: () => chooseFile((file) => pick(() => ({ file }))) }, "A file…"),
    button({ class: "text-button", onclick: () => pick(() => ({ file: new Blob([STARTER]) })) }, "An empty world"),
    ...[gallery, library].flatMap(({ found, search }) => [found, search]),
  );
  const dialog = openDialog(title, el("p", {}, explanation), bar, problem, gallery.list, library.list);
  dialog.classList.add("wide", "chooser");
  show(gallery);
  buildGallery(gallery, (demo) => pick(() => ({ demo: demo.name })), undefined, true)();
}
