// The data folder's rooms: how they are made, and what is asked of them afterwards.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { build, handle, member, PAIR } from "./edits.js";

/** @typedef {import("./transcript.js").Transcript} Transcript */
/** @typedef {{id: string, keys: {host: string, edit: string, view: string}}} Room */
/** @typedef {Record<string, Room>} Rooms */
/** @typedef {{ids: Awaited<ReturnType<typeof build>>, oldKey?: string}} Workshop */

/** Demos, and the steps to take in each. With the earthworm, they use all twelve parts. */
const DEMOS = {
  walker: 300, // Drag, muscles and the wave.
  "ropes-and-struts": 400, // Links that only pull or push, and rails.
  "verlet-chain": 200, // Sticks.
  "rubber-ball": 400, // Soft walls.
  "upside-down-pendulum": 300, // Sine.
  "lesson-bridge": 50000, // Load, until links break.
};

/** Hop and wander, which only large demos have. */
const PREY = {
  settings: { seed: 7, solver: "euler", time_step: 1, auto_step: false },
  masses: [
    { id: 1, x: 100, y: 100, driver: "hop", patience: 40 },
    { id: 2, x: 300, y: 300, driver: "wander", velocity_kept: 0.9 },
    { id: 3, x: 500, y: 200 },
  ],
  springs: [{ a: 1, b: 3, kind: "seek", one_way: true, stiffness: 0.05 }],
};

/** The first mass follows a cursor, and the second is kicked by one. */
const POINTERS = {
  masses: [
    { id: 1, x: 100, y: 100, driver: "pointer" },
    { id: 2, x: 300, y: 300, hover_kick: true, radius: 20 },
  ],
  springs: [{ a: 1, b: 2, stiffness: 0.01 }],
};

/** A request that is made again after the crash. */
const RETRIED = {
  headers: { "Idempotency-Key": "once", "Springroom-Member": member("Ben", "").token },
  body: [{ type: "add_mass", x: 600, y: 40 }],
};

/**
 * @param {Transcript} api
 * @param {Room} room
 * @param {object[]} body
 */
const command = (api, { id, keys }, ...body) => api.request("POST", `/rooms/${id}/commands`, { key: keys.host, body });

/**
 * @param {Transcript} api
 * @param {Room} room
 * @param {string} route
 * @param {Parameters<Transcript["request"]>[2]} [options]
 */
const get = (api, { id, keys }, route, options) =>
  api.request("GET", `/rooms/${id}${route}`, { key: keys.host, ...options });

/**
 * @param {Transcript} api
 * @param {Room} room
 */
async function joinBoth(api, { id, keys }) {
  const ada = await api.connect("ada", id, { ...member("Ada", keys.host), frames: "none" });
  return [ada, await api.connect("ben", id, { ...member("Ben", keys.edit), frames: "none" })];
}

/** @param {Transcript} api */
export async function stepDemos(api) {
  /** @type {Rooms} */
  const rooms = {};
  for (const [name, count] of Object.entries(DEMOS)) {
    rooms[name] = await api.request("POST", `/rooms?demo=${name}`);
    await command(api, rooms[name], { type: "step", count: count / 2 });
    await command(api, rooms[name], { type: "change_settings", description: "Edited between two runs" });
    await command(api, rooms[name], { type: "step", count: count / 2 });
  }
  assert((await get(api, rooms["lesson-bridge"], "/scene.json")).springs.some(({ broken }) => broken));
  rooms.prey = await api.request("POST", "/rooms", { body: PREY });
  await command(api, rooms.prey, { type: "step", count: 200 });
  rooms.untouched = await api.request("POST", "/rooms", { body: PAIR });
  rooms.blownUp = await api.request("POST", "/rooms", { body: PAIR.replace("3 0.5 50", "1e7 0 50") });
  await command(api, rooms.blownUp, { type: "change_settings", time_step: 0.1 }, { type: "step", count: 100 });
  assert((await get(api, rooms.blownUp, "")).status.blow_up);
  return rooms;
}

/**
 * @param {Transcript} api
 * @param {Rooms} rooms
 * @returns {Promise<Workshop>}
 */
export async function startWorkshop(api, rooms) {
  // A mass that is added after a crash has a far higher id. This room also ends in a checkpoint.
  await command(api, rooms.walker, { type: "add_mass", x: 20, y: 200 }, { type: "step", count: 20 });

  rooms.workshop = await api.request("POST", "/rooms");
  const { id, keys } = rooms.workshop;
  const [ada, ben] = await joinBoth(api, rooms.workshop);
  const ids = await build(ada, ben);
  await api.request("POST", `/rooms/${id}/versions`, { key: keys.edit, body: { name: "Built" } });
  await handle(ada, ben, ids);
  return { ids };
}

/**
 * @param {Transcript} api
 * @param {Rooms} rooms
 * @param {Workshop} workshop
 */
export async function finishWorkshop(api, rooms, workshop) {
  const { id, keys } = rooms.workshop;
  const { nail, bob, spring, tip } = workshop.ids;
  const post = (route, options) => api.request("POST", `/rooms/${id}${route}`, { key: keys.host, ...options });
  const [ada, ben] = await joinBoth(api, rooms.workshop);

  await ben.command({ type: "step", count: 25 });
  await post("/versions", { body: { name: "Deleted" } });
  await post("/versions", { body: { name: "Swinging" } });
  await api.request("DELETE", `/rooms/${id}/versions/2`, { key: keys.host });
  rooms.fork = await post("/fork?version=3");
  await command(api, rooms.fork, { type: "step", count: 5 }, { type: "move", ids: [nail], dx: 5 });

  for (const whole of [{ type: "reset" }, { type: "replace", xsp: PAIR }, { type: "restore_state" }]) {
    await ada.command(whole);
  }
  await post("/restore?version=3");
  const cy = await api.connect("cy", id, { ...member("Cy", keys.edit), frames: "none" });
  await cy.command({ type: "add_mass", x: 30, y: 30 });
  await ada.command({ type: "revert", member: cy.last("welcome").you.id });

  await post("/commands", { ...RETRIED, key: keys.edit });
  await ben.command({ type: "change_masses", ids: [tip], elasticity: 0.1 });
  await ada.command({ type: "change_masses", ids: [tip], elasticity: 0.2 });
  await ben.command({ type: "undo" }, { refused: "conflict" });
  await ada.command({ type: "change_masses", ids: [nail], locked: true });
  await ada.command({ type: "change_masses", ids: [bob], mass: 2.5, hide_mass: true });
  await ada.command({ type: "change_springs", ids: [spring], stiffness: 37, hide_stiffness: true });
  await ada.command({ type: "change_settings", hide_gravity: true, locked_properties: "fixed rail", budget: 5000 });
  // Both are left with something to redo.
  await ada.command({ type: "change_settings", viscosity: 0.5 });
  await ada.command({ type: "undo" });
  await ben.command({ type: "add_mass", x: 500, y: 90 });
  await ben.command({ type: "move", ids: [tip], dy: 10 });
  for (const type of ["undo", "undo", "redo"]) await ben.command({ type });

  workshop.oldKey = keys.view;
  rooms.workshop.keys = await post("/keys", { body: { roles: ["view"] } });

  // It eats and grows, with no checkpoint, so a load has to replay all of that.
  rooms.earthworm = await api.request("POST", "/rooms?demo=earthworm");
  const { springs } = await get(api, rooms.earthworm, "");
  await command(api, rooms.earthworm, { type: "step", count: 900 });
  await command(api, rooms.earthworm, { type: "add_mass", x: 60, y: 60, food: true });
  assert((await get(api, rooms.earthworm, "")).springs > springs);
}

/**
 * Leaves one room with a mass in someone's hand, and one running.
 * @param {Transcript} api
 * @param {Rooms} rooms
 * @returns {Promise<Room & {end: number}>} the running room, and the last moment that it is known to have stored
 */
export async function leaveRunning(api, rooms) {
  rooms.held = await api.request("POST", "/rooms", { body: PAIR });
  const [holder] = await joinBoth(api, rooms.held);
  await holder.command({ type: "grab", ids: [1], x: 100, y: 100 });
  await holder.send({ type: "drag", x: 80, y: 140 });
  await holder.command({ type: "step", count: 3 });

  const room = await api.request("POST", "/rooms", { body: POINTERS });
  const [ada, ben] = await joinBoth(api, room);
  await ada.command({ type: "play" });
  for (const at of [150, 300, 450]) await ada.send({ type: "presence", cursor: { x: at, y: at } });
  await ben.command({ type: "grab", ids: [2], x: 300, y: 300 });
  await ben.send({ type: "drag", x: 250, y: 330 });
  await ben.command({ type: "throw", vx: 20, vy: 5 });
  await ben.command({ type: "change_settings", gravity: true });
  // Motion is stored once a second.
  await sleep(1500);
  return { ...room, end: (await get(api, room, "/history")).end };
}

/**
 * Reads a paused room: its details, its scene, and its past at every edit and version.
 * @param {Transcript} api
 * @param {Room} room
 */
export async function readRoom(api, room) {
  await get(api, room, "");
  await get(api, room, "/scene.json");
  await readPast(api, room);
}

/**
 * @param {Transcript} api
 * @param {Room} room
 * @param {number} [last] the last moment to read, if not the timeline's end
 */
async function readPast(api, room, last) {
  // Loading a room adds to its journal, which moves the end.
  const { start, end, edits, versions } = await get(api, room, "/history", { varies: ["end"] });
  const thirds = [0, 1, 2, 3].map((third) => start + Math.floor((((last ?? end) - start) * third) / 3));
  const moments = new Set([...thirds, ...edits.slice(-1).map(({ before }) => before), ...edits.map(({ at }) => at)]);
  for (const at of moments) await get(api, room, `/scene.json?at=${at}`);
  for (const { number } of versions) await get(api, room, `/scene.json?version=${number}`);
}

/**
 * @param {Transcript} api
 * @param {Rooms} rooms
 * @param {Room & {end: number}} running
 */
export async function read(api, rooms, running) {
  for (const room of Object.values(rooms)) await readRoom(api, room);
  await get(api, rooms.earthworm, "/scene.xsp");

  assert((await get(api, running, "", { varies: ["time", "pace"] })).status.running);
  await readPast(api, running, running.end);
  await command(api, running, { type: "pause" });
}

/**
 * Goes on working in the rooms. Nothing here makes a new object, since no release promises which id it gets.
 * @param {Transcript} api
 * @param {Rooms} rooms
 * @param {Workshop} workshop
 */
export async function useAgain(api, rooms, { ids, oldKey }) {
  // These depend on state that a scene does not show: where the run started, and the random numbers to come.
  for (const room of [rooms.prey, rooms.walker, rooms["lesson-bridge"]]) {
    for (const next of [{ type: "step", count: 10 }, { type: "back_to_start" }]) {
      await command(api, room, next);
      await get(api, room, "/scene.json");
    }
  }

  const room = rooms.workshop;
  await get(api, room, "", { key: oldKey, status: 401 });
  await get(api, room, "", { key: room.keys.view });
  await get(api, room, "/scene.json", { key: room.keys.edit });
  await get(api, room, "/scene.xsp", { key: room.keys.edit, status: 403 });
  await api.request("POST", `/rooms/${room.id}/commands`, { ...RETRIED, key: room.keys.edit });

  const [ada, ben] = await joinBoth(api, room);
  await ben.command({ type: "redo" }, { seq: ben.seq });
  await ben.command({ type: "move", ids: [ids.nail], dx: 1 }, { refused: "locked" });
  await ada.command({ type: "redo" });
  await ben.command({ type: "redo" });
  await get(api, room, "/scene.json");
  // Undo all that is left. An undo may be refused for the other's later work, and that answer is kept too.
  while (ada.last("undoable").undo || ben.last("undoable").undo) {
    for (const client of [ada, ben].filter((client) => client.last("undoable").undo)) {
      await client.send({ type: "command", seq: ++client.seq, command: { type: "undo" } });
    }
  }
  await get(api, room, "/scene.json");
  await api.disconnect(ada);
  await api.disconnect(ben);
}
