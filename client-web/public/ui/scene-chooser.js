// A dialog for picking a scene from the gallery, the library or a file.

import { sentence } from "../common/words.js";
import { messageOf } from "../protocol/http.js";
import { STARTER } from "../protocol/xsp.js";
import { openDialog } from "./dialog.js";
import { button, el, loadStyle, setText } from "./dom.js";
import { chooseFile } from "./file-input.js";
import { showGallery } from "./gallery.js";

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

  const search = el("input", { type: "search", placeholder: "Search", "aria-label": "Search the scenes" });
  const gallery = { list: el("div"), search, found: el("span", { class: "note", role: "status" }) };
  const bar = el(
    "div",
    { class: "searching" },
    button({ class: "text-button", onclick: () => chooseFile((file) => pick(() => ({ file }))) }, "A file…"),
    button({ class: "text-button", onclick: () => pick(() => ({ file: new Blob([STARTER]) })) }, "An empty world"),
    gallery.found,
    search,
  );
  const dialog = openDialog(title, el("p", {}, explanation), bar, problem, gallery.list);
  dialog.classList.add("wide", "chooser");
  showGallery(gallery, (demo) => pick(() => ({ demo: demo.name })), undefined, true);
}
