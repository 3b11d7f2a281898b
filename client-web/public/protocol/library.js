// The routes of the scene library. Reading needs no key.

import { API } from "./api.js";
import { adminHeader, call, hasStatus, queryOf, request } from "./http.js";

/** @import { LibraryScene, LibraryVersion, SavedScene, SceneList } from "./types.js" */

/** @param {string} name */
const pathOf = (name) => `/scenes/${encodeURIComponent(name)}`;

/** @type {(query: { search: string, order: string, after?: string, limit: number }) => Promise<SceneList>} */
export const listScenes = (query) => call("GET", `/scenes${queryOf(query)}`);

/** @type {(name: string) => Promise<LibraryVersion[]>} The newest first. */
export const listVersions = (name) => call("GET", `${pathOf(name)}/versions`);

/**
 * A page never fetches one address twice, and a name that was deleted starts again at version 1. So the ETag is in it.
 * @type {(name: string, shown: { version: number, etag: string }) => string}
 */
export const pictureUrl = (name, { version, etag }) =>
  `${API}${pathOf(name)}/scene.svg${queryOf({ version, _: etag })}`;

/** @type {(scene: LibraryScene) => string} Of the latest version. */
export const thumbnailUrl = ({ name, etag }) => `${API}${pathOf(name)}/thumbnail.svg${queryOf({ _: etag })}`;

/** @type {(scene: LibraryScene) => string} The route of that version as JSON. */
export const jsonPath = ({ name, version }) => `${pathOf(name)}/scene.json${queryOf({ version })}`;

/** @type {(name: string, version?: number) => Promise<File>} The latest, unless a version is given. */
export const fetchFile = async (name, version) =>
  new File([await (await request("GET", pathOf(name) + queryOf({ version }))).blob()], name);

/**
 * Never overwrites a version that the caller has not seen.
 * @param {string} name
 * @param {Blob | undefined} file Without one, this only asks for the answer to the save that `once` was sent with.
 * @param {{ etag?: string, key?: string, admin?: string, once?: string }} proof `etag` is that of the version to follow.
 * Without one, the name must be free.
 * @returns {Promise<SavedScene>}
 */
export function saveScene(name, file, { etag, key, admin, once }) {
  const headers = { [etag ? "If-Match" : "If-None-Match"]: etag ?? "*", ...adminHeader(admin) };
  return call("PUT", pathOf(name), { key, headers, body: file, once });
}

/**
 * Tries a key by a write that cannot succeed. The server checks the key before the condition.
 * @param {string} name
 * @param {string} key
 */
export async function isSceneKey(name, key) {
  const refusal = await saveScene(name, undefined, { key, etag: '"none"' }).catch((error) => error);
  if (!hasStatus(refusal, 401, 412)) throw refusal;
  // A free name fails the condition too.
  return hasStatus(refusal, 412) && (await listVersions(name).then(Boolean, () => false));
}

/** @type {(name: string, etag: string, key: string) => Promise<unknown>} */
export const deleteScene = (name, etag, key) => request("DELETE", pathOf(name), { key, headers: { "If-Match": etag } });
