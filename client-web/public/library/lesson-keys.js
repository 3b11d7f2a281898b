// The keys of the library's lessons that this device has, and how it comes by one: from a first save, from asking again
// if that answer was lost, from a file of keys, or by typing.

import { deviceStore } from "../common/storage.js";
import { isLessonKey, saveLesson } from "../protocol/lesson-library.js";
import { writeForKey } from "../protocol/owed-keys.js";
import { textField } from "../ui/ask.js";
import { keepLessonKey, lessonKeyOf } from "./device-storage.js";
import { recoverKeys, showKeyToKeep } from "./first-save.js";

/**
 * @param {string} name
 * @param {Blob} file
 * @param {string} admin
 */
export function saveNewLesson(name, file, admin) {
  return writeForKey({ lesson: name }, async (once) => {
    const saved = await saveLesson(name, file, { admin, once });
    if (saved.key && !keepLessonKey(name, saved.key)) showKeyToKeep("lesson", saved.key);
    return saved;
  });
}

/**
 * A name that is deleted and used again has a new key, so if this device has another, the server says which one works.
 * @param {string} name
 * @param {string} key
 * @returns {Promise<boolean>} False if the browser could not store it.
 */
export async function adoptLessonKey(name, key) {
  const own = lessonKeyOf(name);
  if (own === key || (own && !(await isLessonKey(name, key)))) return true;
  return keepLessonKey(name, key);
}

export const recoverLessonKeys = () =>
  recoverKeys((write) => "lesson" in write && write.lesson, saveLesson, adoptLessonKey);

/**
 * The lesson's own key or the admin's, if this device has one that works.
 * @param {string} name
 */
export async function workingKey(name) {
  for (const key of [lessonKeyOf(name), deviceStore.get("admin", "")]) {
    if (key && (await isLessonKey(name, key))) return key;
  }
  return undefined;
}

/**
 * A field for a lesson's key. `read` gives the key once the server has taken it, and keeps it.
 * @param {string} name
 */
export function lessonKeyField(name) {
  const { input, element } = textField("Its key, if you have it", { type: "password", pattern: "\\s*[!-~]+\\s*" });
  async function read() {
    const key = input.value.trim();
    if (!/^[!-~]+$/.test(key)) throw new Error("Type the lesson's key first.");
    if (!(await isLessonKey(name, key))) throw new Error("That is not this lesson's key.");
    keepLessonKey(name, key);
    return key;
  }
  return { element, read };
}
