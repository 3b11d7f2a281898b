// The routes of the bundled lessons and the library's. Anyone may read an outline, and the rest needs the lesson's key.

import { API } from "./api.js";
import { adminHeader, call, hasStatus, queryOf, request } from "./http.js";

/** @import { CheckedLesson, LessonList, LessonOutline, LessonSummary, SavedLesson } from "./types.js" */

/** The most that the server lists at once. */
const PAGE = 200;

/** @param {string} name */
const pathOf = (name) => `/lessons/${encodeURIComponent(name)}`;

/** @type {(search?: string) => Promise<LessonList>} */
export const listLessons = (search) => call("GET", `/lessons${queryOf({ search, limit: PAGE })}`);

/**
 * @param {string} name
 * @returns {Promise<LessonSummary | undefined>}
 */
export async function findLesson(name) {
  for (let after = /** @type {string | null | undefined} */ (undefined); after !== null; ) {
    /** @type {LessonList} */
    const { lessons, next } = await call(
      "GET",
      `/lessons${queryOf({ search: name.split(" ")[0], after, limit: PAGE })}`,
    );
    const found = lessons.find((lesson) => lesson.name === name);
    if (found) return found;
    after = next;
  }
  return undefined;
}

/** @type {(lesson: LessonSummary) => string} A page never fetches one address twice, so the date is in it. */
export const lessonPictureUrl = ({ name, updated }) =>
  `${API}${pathOf(name)}/thumbnail.svg${queryOf({ _: updated ?? undefined })}`;

/** @type {(name: string) => Promise<LessonOutline>} */
export const fetchOutline = (name) => call("GET", pathOf(name));

/** @type {(name: string, key: string) => Promise<Blob>} */
export const fetchLessonFile = async (name, key) =>
  (await request("GET", `${pathOf(name)}/lesson.json`, { key })).blob();

/**
 * @param {string} name
 * @param {Blob | undefined} file Without one, this only asks for the answer to the save that `once` was sent with.
 * @param {{ key?: string, admin?: string, once?: string }} proof Without a key, the name must be free.
 * @returns {Promise<SavedLesson>}
 */
export function saveLesson(name, file, { key, admin, once }) {
  const headers = key ? undefined : { "If-None-Match": "*", ...adminHeader(admin) };
  return call("PUT", pathOf(name), { key, headers, body: file, once });
}

/**
 * Tries a key by a write that cannot succeed. The server checks the key before it misses the file.
 * @param {string} name
 * @param {string} key
 */
export async function isLessonKey(name, key) {
  const refusal = await saveLesson(name, undefined, { key }).catch((error) => error);
  if (!hasStatus(refusal, 400, 401)) throw refusal;
  // A free name takes any key.
  return hasStatus(refusal, 400) && (await fetchOutline(name).then(Boolean, () => false));
}

/** @type {(name: string, key: string) => Promise<unknown>} */
export const deleteLesson = (name, key) => request("DELETE", pathOf(name), { key });

/** @type {(file: Blob) => Promise<CheckedLesson>} */
export const checkLesson = (file) => call("POST", "/lesson/check", { body: file });
