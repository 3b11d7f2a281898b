// The lessons that are being written in this browser. They are in IndexedDB, because a scene can be larger than all of
// `localStorage`, and must never crowd out the keys that are kept there.

import { Signal } from "../common/signal.js";

/** @import { Draft, DraftScene } from "../writer/draft.js" */

/**
 * @typedef {object} StoredDraft
 * @property {string} id
 * @property {number} revision How often it has been stored.
 * @property {number} updated
 * @property {Draft} draft
 * @property {string} [cover] The picture of its first scene.
 * @property {string} [classId] The class whose lesson it began as a copy of.
 * @property {{ name: string, updated: number | null, revision?: number }} [library] The library's lesson that it was
 *   opened from, or saved as, and the draft's revision that was saved.
 */

/** @type {Signal<string>} Another tab has stored or deleted the draft with this id. */
export const changedElsewhere = new Signal();
const tabs = new BroadcastChannel("springroom.drafts");
tabs.onmessage = ({ data }) => changedElsewhere.emit(data);

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("springroom", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("drafts", { keyPath: "id" });
    // Apart from their drafts, so that typing does not write them again. A key is [draft, scene].
    request.result.createObjectStore("scenes");
  };
  const database = await resultOf(request);
  database.onversionchange = () => database.close();
  return database;
}

/**
 * Settles once the transaction has been committed.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(drafts: IDBObjectStore, scenes: IDBObjectStore) => Promise<T>} work It may wait only for those stores.
 */
async function transact(mode, work) {
  const begin = async () => {
    opened ??= open();
    return (await opened).transaction(["drafts", "scenes"], mode);
  };
  // A browser may close the connection, as Safari does to a tab in the background.
  const transaction = await begin().catch(() => {
    opened = undefined;
    return begin();
  });
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = work(transaction.objectStore("drafts"), transaction.objectStore("scenes")).catch((error) => {
    if (!transaction.error) transaction.abort();
    throw error;
  });
  const [result] = await Promise.all([working, committed]);
  return result;
}

/** @param {string} id An array sorts after every string. */
const scenesOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @returns {Promise<StoredDraft[]>} The latest first. */
export async function listDrafts() {
  const all = await transact("readonly", (drafts) => resultOf(drafts.getAll())).catch(() => []);
  return all.sort((a, b) => b.updated - a.updated);
}

/**
 * The draft that goes on from a library's lesson as that is now.
 * @param {StoredDraft[]} drafts
 * @param {{ name: string, updated: number | null }} lesson
 */
export const draftOf = (drafts, { name, updated }) =>
  drafts.find(({ library }) => library?.name === name && library.updated === updated);

/**
 * @param {string} id
 * @param {number} [known] A revision that is not wanted again.
 * @returns {Promise<{ stored: StoredDraft, scenes: DraftScene[] } | undefined>}
 */
export function loadDraft(id, known) {
  return transact("readonly", async (drafts, scenes) => {
    const stored = await resultOf(drafts.get(id));
    if (!stored || stored.revision === known) return undefined;
    return { stored, scenes: await resultOf(scenes.getAll(scenesOf(id))) };
  });
}

/**
 * @param {StoredDraft} stored Its revision is one more than that which it follows.
 * @param {DraftScene[]} used The scenes of its pages. A scene never changes under its id.
 * @returns {Promise<boolean>} False, with nothing stored, if another tab has stored a revision since.
 */
export async function storeDraft(stored, used) {
  const { id } = stored;
  const isStored = await transact("readwrite", async (drafts, scenes) => {
    const before = await resultOf(drafts.get(id));
    if (before && before.revision !== stored.revision - 1) return false;
    const keys = /** @type {string[][]} */ (await resultOf(scenes.getAllKeys(scenesOf(id))));
    for (const key of keys) if (!used.some((scene) => scene.id === key[1])) scenes.delete(key);
    for (const scene of used) if (!keys.some((key) => scene.id === key[1])) scenes.put(scene, [id, scene.id]);
    drafts.put(stored);
    return true;
  });
  if (isStored) tabs.postMessage(id);
  return isStored;
}

/** @param {string} id */
export async function deleteDraft(id) {
  await transact("readwrite", async (drafts, scenes) => {
    drafts.delete(id);
    scenes.delete(scenesOf(id));
  });
  tabs.postMessage(id);
}
