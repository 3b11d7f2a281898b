// The data folder's library: what is saved in it, and what is asked of it afterwards.

import { PAIR } from "./edits.js";

/** @typedef {import("./transcript.js").Transcript} Transcript */

/** @param {string} name */
const route = (name) => `/scenes/${encodeURIComponent(name)}`;

/**
 * @param {Transcript} api
 * @returns {Promise<Record<string, string>>} each scene's key, by its name
 */
export async function save(api) {
  const { key } = await api.request("PUT", route("pair"), { body: PAIR });
  await api.request("PUT", route("pair"), { key, body: PAIR.replace("160", "170.25") });
  await api.request("PUT", `${route("pair")}?demo=ropes-and-struts`, { key });
  const worm = await api.request("PUT", `${route("wörm 2")}?demo=earthworm`);
  const gone = await api.request("PUT", route("gone"), { body: PAIR });
  await api.request("DELETE", route("gone"), { key: gone.key });
  return { pair: key, "wörm 2": worm.key };
}

/**
 * @param {Transcript} api
 * @param {Record<string, string>} keys
 */
export async function read(api, keys) {
  for (const query of ["", "?search=SOIL", "?limit=1"]) await api.request("GET", `/scenes${query}`);
  await api.request("GET", route("gone"), { status: 404 });
  for (const [name, key] of Object.entries(keys)) {
    const versions = await api.request("GET", `${route(name)}/versions`);
    for (const { version } of versions) await api.request("GET", `${route(name)}/scene.json?version=${version}`);
    await api.request("GET", `${route(name)}/thumbnail.svg`, { anyBody: true });
    const body = await api.request("GET", route(name));
    await api.request("PUT", route(name), { key: "not-its-key", body: PAIR, status: 401 });
    // The stored ETag still holds, and saving the same scene makes no version.
    await api.request("PUT", route(name), { key, body, headers: { "If-Match": versions[0].etag } });
  }
}
