// A dialog for picking a scene from the gallery, the library, a room or a file.

import { fetchStart } from "../protocol/http.js";
import { fetchFile } from "../protocol/library.js";
import { STARTER } from "../scene/xsp.js";
import { attempts } from "../ui/attempt.js";
import { searchElements } from "../ui/cards.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle } from "../ui/dom.js";
import { chooseFile } from "../ui/files.js";
import { buildGallery } from "../ui/gallery.js";
import { segments } from "../ui/segmented-control.js";
import { buildRoomList, ownRooms } from "./room-list.js";
import { buildSceneList } from "./scene-list.js";

/** @import { Source } from "../protocol/http.js" */

/**
 * A list to choose from. It is built when it is first shown.
 * @typedef {{ label: string, search: string, build: (elements: ReturnType<typeof searchElements>) => unknown }} Shelf
 */

/**
 * @param {string} title
 * @param {string} explanation
 * @param {(source: Source, title: string) => Promise<unknown>} use The dialog closes once this gives something, and
 * shows its error.
 * @param {Shelf[]} others They come first.
 */
export async function chooseScene(title, explanation, use, ...others) {
  await loadStyle("cards");
  const { problem, attempt } = attempts(() => dialog);

  /** @type {(name: string, fetchSource: () => Source | Promise<Source>) => unknown} */
  const pick = (name, fetchSource) =>
    attempt(async () => {
      const source = await fetchSource();
      // To the server, an empty body asks for an empty scene.
      if (source.file?.size === 0) throw new Error("The file is empty.");
      if (await use(source, name)) dialog.close();
    });

  /** @type {Shelf[]} */
  const ofScenes = [
    {
      label: "Gallery",
      search: "Search the gallery",
      build: (elements) => buildGallery(elements, ({ name, title }) => pick(title, () => ({ demo: name })))(),
    },
    {
      label: "Library",
      search: "Search the library",
      build: (elements) =>
        buildSceneList(elements, ({ name }) => pick(name, async () => ({ file: await fetchFile(name) })))(),
    },
    {
      label: "Your rooms",
      search: "Search your rooms",
      build: (elements) =>
        buildRoomList(elements, (room) => pick(room.title, async () => ({ file: await fetchStart(room) }))),
    },
  ];
  const offered = [...others, ...ofScenes.slice(0, ownRooms().length > 0 ? undefined : -1)];
  const shelves = offered.map((shelf) => ({ ...shelf, elements: searchElements(shelf.search), isBuilt: false }));
  const sources = segments(
    shelves.map((shelf) => [shelf, shelf.label]),
    show,
  );
  /** @param {(typeof shelves)[number]} shown */
  function show(shown) {
    sources.show(shown);
    for (const shelf of shelves) for (const part of Object.values(shelf.elements)) part.hidden = shelf !== shown;
    if (!shown.isBuilt) shown.build(shown.elements);
    shown.isBuilt = true;
  }
  const pickEmpty = () => pick("", () => ({ file: new Blob([STARTER]) }));
  const bar = el(
    "div",
    { class: "searching" },
    sources.element,
    button({ class: "text-button", onclick: () => chooseFile((file) => pick(file.name, () => ({ file }))) }, "A file…"),
    button({ class: "text-button empty-world", onclick: pickEmpty }, "An empty world"),
    ...shelves.flatMap(({ elements }) => [elements.found, elements.search]),
  );
  const lists = shelves.map(({ elements }) => elements.list);
  const dialog = openDialog(title, el("p", {}, explanation), bar, problem, ...lists);
  dialog.classList.add("wide", "chooser");
  show(shelves[0]);
  return dialog;
}
