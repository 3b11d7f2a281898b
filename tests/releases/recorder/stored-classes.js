// The data folder's classes: how they are taught, and what is asked of them afterwards.

import assert from "node:assert/strict";
import { member } from "./edits.js";
import { readRoom } from "./stored-rooms.js";

/** @typedef {import("./transcript.js").Transcript} Transcript */
/** @typedef {{room: string, key: string, name: string}} Pupil */
/** @typedef {{id: string, code: string, key: string, pupils: Pupil[], removed?: Pupil}} Class */
/** @typedef {{bridges: Class, unnamed: Class, drawn: Class}} Classes */

/** Enough to break the lesson's bridge. */
const LOAD_TEST = { type: "step", count: 50000 };

/**
 * @param {Transcript} api
 * @param {Class} group
 * @returns {(method: string, route: string, options?: Parameters<Transcript["request"]>[2]) => Promise<any>}
 */
const asTeacher = (api, group) => (method, route, options) =>
  api.request(method, `/classes/${group.id}${route}`, { key: group.key, ...options });

/**
 * @param {Transcript} api
 * @param {Pupil} pupil
 * @param {object[]} body
 */
const command = (api, { room, key }, ...body) => api.request("POST", `/rooms/${room}/commands`, { key, body });

/**
 * @param {Transcript} api
 * @param {string} demo
 * @param {object} rules
 * @param {string[]} names
 * @returns {Promise<Class>}
 */
async function start(api, demo, rules, names) {
  const group = { ...(await api.request("POST", `/classes?demo=${demo}`)), pupils: [] };
  await asTeacher(api, group)("PATCH", "", { body: rules });
  for (const name of names) {
    group.pupils.push(await api.request("POST", "/classes/join", { body: { code: group.code, name } }));
  }
  return group;
}

/**
 * @param {Transcript} api
 * @returns {Promise<Classes>}
 */
export async function teach(api) {
  // Two lessons, each with a table of its own. The server measures the second's rows.
  const bridges = await start(api, "lesson-period", {}, ["Ada", "Ben", "Zoë", "Dee"]);
  const [ada, ben] = bridges.pupils;
  let teacher = asTeacher(api, bridges);
  await command(api, ada, { type: "change_masses", ids: [2], mass: 0.3 });
  await teacher("POST", "/table", { key: ada.key, body: { values: [0.3, 0.77] } });
  await teacher("POST", "/table", { key: ben.key, body: { values: [0.1, null] } });
  await teacher("DELETE", "/pupils/4");
  bridges.removed = bridges.pupils.pop();
  await teacher("PUT", "/scene.xsp?demo=lesson-bridge");
  const { springs } = await api.request("GET", `/rooms/${ben.room}/scene.json`, { key: ben.key });
  await command(api, ben, { type: "change_springs", ids: [springs[0].id], rest_length: 299 });
  for (const [index, pupil] of [ada, ben].entries()) {
    await command(api, pupil, LOAD_TEST);
    await teacher("GET", "/table", { until: ({ rows }) => rows.length > index });
  }

  // Pairs who go by numbers, with a stiffness drawn for each room. One pupil's name looks like such a number.
  const unnamed = await start(api, "lesson-period", { group_size: 2 }, ["Ada", "Ada", "Pupil 1"]);
  teacher = asTeacher(api, unnamed);
  await teacher("POST", "/hidden", { body: { type: "draw", index: 0, min: 10, max: 40, each_room: true } });
  await teacher("PUT", "/table", { body: { columns: ["Mass (kg)", "Period (s)", "=Notes"] } });
  await command(api, unnamed.pupils[0], { type: "change_masses", ids: [2], mass: 0.2 }, { type: "step", count: 50 });
  await teacher("POST", "/table", { key: unnamed.pupils[0].key, body: { values: [0.2, 0.63, null] } });
  await teacher("POST", "/table", { key: unnamed.pupils[2].key, body: { values: [0.4, 0.9, -1.5e-7] } });
  await teacher("PATCH", "", { body: { hide_names: true, rights: "play", open: false } });

  // One value that was drawn for the whole class.
  const drawn = await start(api, "lesson-period", {}, ["Cy"]);
  await asTeacher(api, drawn)("POST", "/hidden", { body: { type: "draw", index: 0, min: 10, max: 40 } });
  await asTeacher(api, drawn)("PATCH", "", { body: { frozen: true, showing: drawn.pupils[0].room } });
  return { bridges, unnamed, drawn };
}

/**
 * @param {Transcript} api
 * @param {Classes} classes
 */
export async function addLastRow(api, { bridges }) {
  await asTeacher(api, bridges)("POST", "/table", { body: { values: [19, 412.5] } });
}

/**
 * @param {Transcript} api
 * @param {Classes} classes
 */
export async function read(api, classes) {
  for (const group of Object.values(classes)) {
    const teacher = asTeacher(api, group);
    const { rooms } = await teacher("GET", "", { varies: ["qr"] });
    await teacher("GET", "/rooms", { varies: ["thumbnail"] });
    for (const route of ["/table", "/table.csv", "/table.csv?dialect=semicolon"]) await teacher("GET", route);
    await teacher("GET", "/work.zip", { anyBody: true });
    for (const { id } of rooms) await readRoom(api, { id, keys: { host: group.key } });
    for (const { room, key } of group.pupils) {
      await api.request("GET", `/rooms/${room}/place`, { key });
      await api.request("GET", `/rooms/${room}/scene.json`, { key });
    }
    const [{ room, key, name }] = group.pupils;
    await teacher("GET", "/table", { key });
    await api.request("POST", "/classes/join", { body: { code: group.code, name, key } });
    await api.disconnect(await api.connect("pupil", room, { ...member(name, key), frames: "none" }));
  }
  const { key } = classes.bridges.removed;
  await api.request("GET", `/rooms/${classes.bridges.pupils[0].room}`, { key, status: 401 });
}

/**
 * @param {Transcript} api
 * @param {Classes} classes
 */
export async function useAgain(api, { bridges, unnamed, drawn }) {
  // A bridge is still scored, in the columns that the release stored.
  let teacher = asTeacher(api, bridges);
  const changed = { varies: ["id", "version"] };
  await command(api, bridges.pupils[2], LOAD_TEST);
  await teacher("GET", "/table", { until: ({ rows }) => rows.length === 4, ...changed });
  // The first lesson's table comes back with that lesson.
  await teacher("PUT", "/scene.xsp?demo=lesson-period", { anyBody: true });
  assert.equal((await teacher("GET", "/table", { varies: ["version"] })).rows.length, 2);

  // The names and values that were hidden are still there.
  teacher = asTeacher(api, unnamed);
  await api.request("POST", "/classes/join", { body: { code: unnamed.code, name: "Late" }, status: 403 });
  await teacher("PATCH", "", { body: { hide_names: false }, varies: ["qr", "table_version"] });
  await teacher("GET", "/table.csv");
  await teacher("POST", "/hidden", { body: { type: "reveal" }, anyBody: true });
  for (const { room, key } of unnamed.pupils) await api.request("GET", `/rooms/${room}/scene.json`, { key });

  // A new pupil gets the stored handout, with the value that was drawn.
  const body = { code: drawn.code, name: "Late" };
  const { room } = await api.request("POST", "/classes/join", { body, varies: ["room", "key", "url"] });
  await api.request("GET", `/rooms/${room}/scene.json`, { key: drawn.key });
}
