// Save to the library, from the lesson editor. A save never replaces a lesson that this draft does not follow, unasked.

import { count, dateOf } from "../common/text.js";
import { lessonKeyField, recoverLessonKeys, saveNewLesson, workingKey } from "../library/lesson-keys.js";
import { findLesson, lessonPictureUrl, saveLesson } from "../protocol/lesson-library.js";
import { MAX_SCENE_NAME_LENGTH } from "../protocol/limits.js";
import { withAdminKey } from "../ui/admin-key.js";
import { ask, textField } from "../ui/ask.js";
import { el } from "../ui/dom.js";
import { checkedFile } from "./using.js";

/** @import { LessonSummary, SavedLesson } from "../protocol/types.js" */
/** @import { StoredDraft } from "../library/drafts.js" */

/** @param {import("./using.js").Session} session */
export async function saveToLibrary(session) {
  const { writer, autosave } = session;
  const file = await checkedFile(session);
  if (!file) return;
  const value = autosave.library?.name ?? writer.draft.title.replace(/[/\\]/g, "-").slice(0, MAX_SCENE_NAME_LENGTH);
  const { input, element } = textField("Name", { value, maxlength: MAX_SCENE_NAME_LENGTH, pattern: ".*[^\\s.].*" });
  const run = async () => {
    const saved = await save(input.value.trim().replace(/\s+/g, " "), file, autosave.library);
    if (!saved) throw new Error("Nothing was saved. Under another name, both lessons are kept.");
    autosave.library = { name: saved.name, updated: saved.updated, revision: autosave.revision + 1 };
    autosave.store();
    writer.notices.emit({ text: `Saved “${saved.name}” to the library.` });
  };
  const terms = [
    "Anyone on this server can read its pages and questions. Its answers, hidden values and guide need its key.",
    "This browser keeps the key, and “Save your keys” on the home page makes a copy.",
  ];
  ask("Save to the library", [...terms, element], { label: "Save", run });
}

/**
 * @param {string} name
 * @param {Blob} file
 * @param {StoredDraft["library"]} base
 * @returns {Promise<SavedLesson | undefined>} Nothing if it was called off.
 */
async function save(name, file, base) {
  await recoverLessonKeys();
  const there = await findLesson(name);
  if (!there) return withAdminKey((admin) => saveNewLesson(name, file, admin));
  if (there.bundled) throw new Error("A lesson that comes with Springroom has that name. Choose another.");
  const key = await workingKey(name);
  if (key && base?.name === name && base.updated === there.updated) return saveLesson(name, file, { key });
  return askToReplace(there, file, key, base?.name === name);
}

/**
 * @param {LessonSummary} there
 * @param {Blob} file
 * @param {string | undefined} key
 * @param {boolean} isStale Whether this draft comes from an earlier state of it.
 */
function askToReplace(there, file, key, isStale) {
  const { name, pages, updated } = there;
  const typed = lessonKeyField(name);
  const run = async () => saveLesson(name, file, { key: key ?? (await typed.read()) });
  const mine = isStale ? "It has been saved since" : "The library has a lesson of that name";
  return ask(
    key ? mine : "That name is someone else's",
    [
      `“${name}” has ${count(pages, "page")}, and was saved on ${dateOf(updated ?? 0)}.`,
      el("img", { class: "preview", alt: "", src: lessonPictureUrl(there) }),
      "The library keeps no earlier version of a lesson that is replaced.",
      !key && typed.element,
    ],
    { label: "Use another name", run: async () => undefined },
    { label: "Replace it", danger: true, run },
  );
}
