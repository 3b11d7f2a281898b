// Where the lesson that is being written comes from: a draft, a file, the library or a class.

import { tabStore } from "../common/storage.js";
import { teachersKey } from "../common/stored-classes.js";
import { draftOf, listDrafts, loadDraft, storeDraft } from "../library/drafts.js";
import { workingKey } from "../library/lesson-keys.js";
import { classRoutes, createClass } from "../protocol/classes.js";
import { request } from "../protocol/http.js";
import { fetchLessonFile, findLesson } from "../protocol/lesson-library.js";
import { newIdempotencyKey as randomId } from "../protocol/writes.js";
import { withAdminKey } from "../ui/admin-key.js";
import { newDraft } from "./draft.js";
import { readLesson } from "./scenes.js";

/** @import { StoredDraft } from "../library/drafts.js" */
/** @import { Draft, DraftScene } from "./draft.js" */
/** @typedef {{ draft: Draft, scenes: DraftScene[], stored: Partial<StoredDraft> }} Opened */

/** @param {string} id */
async function fromDraft(id) {
  const found = await loadDraft(id);
  if (!found) throw new Error("This browser has no such draft. A draft stays in the browser that it was written in.");
  return { ...found, draft: found.stored.draft };
}

/** @param {import("../protocol/http.js").Address} address A class's, with its teacher's key. */
async function fromClass({ id, key }) {
  return { ...(await readLesson(await (await request("GET", `/classes/${id}/lesson`, { key })).blob())), stored: {} };
}

/** @param {string} name Only the teacher of a class can read a bundled lesson's answers, so this starts one. */
async function fromBundled(name) {
  const made = await withAdminKey((admin) => createClass({ lesson: name, trial: true }, admin));
  if (!made) throw new Error("On this server, copying a lesson needs the admin key.");
  // If it is not deleted now, the server deletes it later.
  return fromClass(made).finally(() =>
    classRoutes(made)
      .remove()
      .catch(() => {}),
  );
}

/** @param {string} name */
async function fromLibrary(name) {
  const listed = await findLesson(name);
  if (!listed) throw new Error(`The library has no lesson “${name}”. It may have been deleted.`);
  if (listed.bundled) return fromBundled(name);
  const { updated } = listed;
  const begun = draftOf(await listDrafts(), listed);
  if (begun) return fromDraft(begun.id);
  const key = await workingKey(name);
  if (!key)
    throw new Error(`This browser does not have the key of “${name}”. Choose it on the home page to type that.`);
  return { ...(await readLesson(await fetchLessonFile(name, key))), stored: { library: { name, updated } } };
}

/**
 * @param {URLSearchParams} query
 * @returns {Promise<Opened>}
 */
export async function openFrom(query) {
  const [draft, lesson, id] = ["draft", "lesson", "class"].map((name) => query.get(name));
  if (draft) return fromDraft(draft);
  if (lesson) return fromLibrary(lesson);
  if (!id) return { draft: newDraft(), scenes: [], stored: {} };
  const key = teachersKey(id) ?? location.hash.slice(1);
  if (!key) throw new Error("This browser does not have the key of that class. Open the teacher's link here first.");
  return { ...(await fromClass({ id, key })), stored: { classId: id } };
}

/**
 * Makes a draft of a lesson's file, and goes to it.
 * @param {File} file
 * @param {(opened: Opened) => void} [otherwise] Is given the lesson, if the browser cannot store it.
 */
export async function openLessonFile(file, otherwise) {
  const { draft, scenes, warnings } = await readLesson(file);
  const id = randomId();
  try {
    await storeDraft({ id, revision: 1, updated: Date.now(), draft, cover: scenes[0]?.picture }, scenes);
  } catch {
    if (otherwise) return otherwise({ draft, scenes, stored: {} });
    throw new Error("This browser cannot store it as a draft. Press “Write a lesson”, and open it from there.");
  }
  tabStore.set(`opened.${id}`, warnings);
  return location.assign(`/write?draft=${id}`);
}
