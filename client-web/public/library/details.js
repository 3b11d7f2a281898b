// One scene of the library: its versions, and what can be done with the one that is chosen.

import { deviceStore } from "../common/storage.js";
import { count, dateOf, explain } from "../common/text.js";
import { deleteScene, fetchFile, listVersions, pictureUrl } from "../protocol/library.js";
import { ask } from "../ui/ask.js";
import { button, copyText, el, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { keepKey, keyOf } from "./device-storage.js";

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
    `${version}: ${dateOf(date)}, ${count(masses, "mass")}, ${count(springs, "spring")}`,
  );
}

/**
 * @param {LibraryScene} scene
 * @param {() => unknown} onDeleted
 * @param {Use[]} uses Enter takes the last.
 */
export function openDetails(scene, onDeleted, ...uses) {
  const { name, title, description } = scene;
  const picture = el("img", { class: "preview", alt: "", src: pictureUrl(name, scene.version) });
  const versions = el("select", {}, optionOf({ ...scene, date: scene.updated }));
  const chosen = () => Number(versions.value);
  const status = el("p", { class: "note", role: "status" });
  /** @param {unknown} error */
  const reportError = (error) => setText(status, explain(error));
  versions.addEventListener("change", () => picture.setAttribute("src", pictureUrl(name, chosen())));
  // Leave out versions newer than the card's, since a later save uses the card's ETag to detect a conflict.
  listVersions(name).then(
    (all) => versions.append(...all.filter(({ version }) => version < scene.version).map(optionOf)),
    reportError,
  );

  const key = keyOf(name) || deviceStore.get("admin", "");
  async function remove() {
    await deleteScene(name, scene.etag, key);
    keepKey(name, null);
    picture.closest("dialog")?.close();
    onDeleted();
  }
  const warning = "It goes from the library with all its versions. Rooms that were opened from it keep their copies.";
  const confirm = () => ask(`Delete “${name}”?`, [warning], { label: "Delete", danger: true, run: remove });
  const copy = () =>
    setText(status, copyText(key) ? "Copied. With this key, another device can save to the scene." : key);
  const download = () => fetchFile(name, chosen()).then((file) => saveFile(name, "xsp", file), reportError);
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
    run: async () => run(await fetchFile(name, chosen()), scene),
  }));
  return ask(name, [picture, about || null, el("label", {}, "Version", versions), extras, status], ...choices);
}
