// One scene of the library: its versions, and what can be done with the one that is chosen.

import { deviceStore } from "../common/storage.js";
import { count, dateOf, explain } from "../common/text.js";
import { hasStatus } from "../protocol/http.js";
import { deleteScene, fetchFile, listVersions, pictureUrl } from "../protocol/library.js";
import { ask } from "../ui/ask.js";
import { button, copyText, el, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { forgetKey, keyOf } from "./device-storage.js";

/** @import { LibraryScene, LibraryVersion } from "../protocol/types.js" */

/**
 * @typedef {object} Use
 * @property {string} label
 * @property {(file: File, latest: LibraryScene) => unknown} run
 */

/** @param {LibraryVersion} version */
function optionOf({ version, date, masses, springs }) {
  return el(
    "option",
    { value: version },
    `${version}: ${dateOf(date)}, ${count(masses, "mass")}, ${count(springs, "link")}`,
  );
}

/**
 * @param {LibraryScene} listed As its card has it, which may be out of date.
 * @param {() => unknown} onChanged The list is out of date.
 * @param {Use[]} uses Enter takes the last.
 */
export function openDetails(listed, onChanged, ...uses) {
  let scene = listed;
  /** @type {LibraryVersion[]} */
  let known = [{ ...scene, date: scene.updated }];
  const { name, title, description } = scene;
  const picture = el("img", { class: "preview", alt: "", src: pictureUrl(name, scene) });
  const versions = el("select", {}, ...known.map(optionOf));
  const chosen = () => Number(versions.value);
  const status = el("p", { class: "note", role: "status" });
  /** @param {unknown} error */
  const reportError = (error) => setText(status, explain(error));
  const showChosen = () => picture.setAttribute("src", pictureUrl(name, known[versions.selectedIndex]));
  versions.addEventListener("change", showChosen);
  const caughtUp = listVersions(name).then(
    (all) => {
      known = all;
      scene = { ...scene, ...all[0], updated: all[0].date };
      versions.replaceChildren(...all.map(optionOf));
      showChosen();
      if (scene.etag !== listed.etag) onChanged();
    },
    (error) => {
      if (!hasStatus(error, 404)) return reportError(error);
      setText(status, "This scene has been deleted from the library.");
      onChanged();
    },
  );
  async function fetchChosen() {
    await caughtUp;
    return fetchFile(name, chosen());
  }

  const key = keyOf(name) || deviceStore.get("admin", "");
  async function remove() {
    await deleteScene(name, scene.etag, key).catch((error) => {
      if (hasStatus(error, 401)) throw new Error("This browser's key is not the key of that scene.");
      if (!hasStatus(error, 412)) throw error;
      onChanged();
      throw new Error("A newer version has just been saved, so nothing was deleted. Open the scene again to see it.");
    });
    forgetKey(name);
    picture.closest("dialog")?.close();
    onChanged();
  }
  const warning = "It goes from the library with all its versions. Rooms that were opened from it keep their copies.";
  const confirm = () => ask(`Delete “${name}”?`, [warning], { label: "Delete", danger: true, run: remove });
  const copy = () =>
    setText(status, copyText(key) ? "Copied. With this key, another device can save to the scene." : key);
  const download = () => fetchChosen().then((file) => saveFile(name, "xsp", file), reportError);
  const extras = el(
    "div",
    { class: "searching" },
    button({ class: "text-button", onclick: download }, "Download"),
    keyOf(name) && button({ class: "text-button", onclick: copy }, "Copy its key"),
    key && button({ class: "text-button", onclick: confirm }, "Delete…"),
  );

  const about = [title !== name && title, description].filter(Boolean).join(": ");
  const choices = uses.map(({ label, run }) => ({
    label,
    run: async () => run(await fetchChosen(), scene),
  }));
  return ask(name, [picture, about || null, el("label", {}, "Version", versions), extras, status], ...choices);
}
