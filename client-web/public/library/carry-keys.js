// Saving all of this browser's keys to a file, and adding a file's keys to them.

import { deviceStore } from "../common/storage.js";
import { attended, taught } from "../common/stored-classes.js";
import { count, explain } from "../common/text.js";
import { owed } from "../protocol/owed-keys.js";
import { visits } from "../room/recent-rooms.js";
import { ask } from "../ui/ask.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { saveAs } from "../ui/files.js";
import { keyOf, lessonKeyOf, ownLessons, ownScenes } from "./device-storage.js";
import { adoptKey } from "./first-save.js";
import { readKeys, writeKeys } from "./keys-file.js";
import { adoptLessonKey } from "./lesson-keys.js";

/** @import { Keys } from "./keys-file.js" */

/** @returns {Keys} */
function storedKeys() {
  return {
    server: location.origin,
    admin: deviceStore.get("admin", undefined),
    rooms: visits.all(),
    classes: taught.all(),
    places: attended.all(),
    scenes: ownScenes().map((name) => ({ name, key: keyOf(name) })),
    lessons: ownLessons().map((name) => ({ name, key: lessonKeyOf(name) })),
    owed: owed.all(),
  };
}

/**
 * "2 rooms and 1 class", or nothing.
 * @param {Keys} keys
 */
function summaryOf({ rooms, classes, places, scenes, lessons, owed, admin }) {
  const counts = {
    room: new Set(rooms.map(({ id }) => id)).size,
    class: classes.length,
    "pupil's place": places.length,
    "library scene": scenes.length,
    "library lesson": lessons.length,
    "unanswered request": owed.length,
  };
  const parts = Object.entries(counts).flatMap(([noun, number]) => (number > 0 ? count(number, noun) : []));
  return new Intl.ListFormat("en-GB").format(admin ? [...parts, "the server's administration"] : parts);
}

export function saveKeys() {
  const summary = summaryOf(storedKeys());
  if (!summary) return openDialog("No keys yet", el("p", {}, "This browser has no rooms, classes or scenes to save."));
  const day = new Date().toLocaleDateString("sv");
  const run = () => saveAs(`springroom-keys-${day}.json`, writeKeys(storedKeys()));
  const warning = "Whoever has it can do all that you can, so keep it private. Save it again when you have made more.";
  return ask("Save your keys", [`The file will hold your keys to ${summary}.`, warning], {
    label: "Save the file",
    run,
  });
}

/**
 * Adds entries to a list. Of two about the same key, the later one counts.
 * @template {{ visited: number }} T
 * @param {ReturnType<typeof import("../common/key-list.js").keyList<T>>} list
 * @param {T[]} entries
 * @returns {boolean} Whether the browser stored them all.
 */
function merge(list, entries) {
  const isNews = (/** @type {T} */ entry) => entry.visited > (list.find(list.idOf(entry))?.visited ?? -Infinity);
  return entries.every((entry) => !isNews(entry) || list.remember(entry));
}

/** @param {Keys} keys */
async function addKeys(keys) {
  const stored = [
    merge(taught, keys.classes),
    merge(attended, keys.places),
    merge(owed, keys.owed),
    merge(visits, keys.rooms),
    !keys.admin || deviceStore.get("admin", "") !== "" || deviceStore.keep("admin", keys.admin),
  ];
  for (const { name, key } of keys.scenes) stored.push(await adoptKey(name, key));
  for (const { name, key } of keys.lessons) stored.push(await adoptLessonKey(name, key));
  if (stored.includes(false)) throw new Error("This browser's storage is full or switched off. Keep the file.");
}

/** @param {File} file */
export async function loadKeys(file) {
  /** @type {(title: string, error: unknown) => unknown} */
  const report = (title, error) => openDialog(title, el("p", {}, `${file.name}: ${explain(error)}`));
  const keys = await readKeys(file).catch((error) => void report("No keys were loaded", error));
  if (!keys) return;
  if (keys.server !== location.origin) {
    const why = `They were saved at ${keys.server}. Load them only if ${location.origin} is the same server, or has its data.`;
    if (!(await ask("These keys are from another address", [why], { label: "Load them", run: () => true }))) return;
  }
  try {
    await addKeys(keys);
    const summary = `This browser now has the file's keys to ${summaryOf(keys) || "nothing"}, beside those that it had.`;
    openDialog("Keys loaded", el("p", {}, summary));
  } catch (error) {
    report("Not all the keys were loaded", error);
  }
}
