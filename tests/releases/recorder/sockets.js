// Socket sessions that between them use every client message, command and event.

import { build, handle, member, PAIR } from "./edits.js";
import { until } from "./transcript.js";

/** @typedef {import("./transcript.js").Transcript} Transcript */

const NEW_ROOM = { varies: ["id", "url", "host", "edit", "view"] };

/** A ball that falls for a second and sticks to the floor. So a live run of it ends in the same place every time. */
const DROP = {
  settings: { gravity: true, stickiness: 1000 },
  masses: [{ id: 1, x: 100, y: 60, elasticity: 0 }],
};

/** @param {Transcript} transcript */
export async function webSocketSession(transcript) {
  const { id, keys } = await transcript.request("POST", "/rooms", NEW_ROOM);
  const ada = await transcript.connect("ada", id, member("Ada", keys.host));
  let ben = await transcript.connect("ben", id, { ...member("Ben", keys.edit), frames: "json" });
  await ben.command({ type: "undo" }, { refused: "nothing_to_do" });
  const ids = await build(ada, ben);
  await handle(ada, ben, ids);
  const { nail, bob, spring, tip } = ids;

  // A viewer, with no name or token, and what the others show of themselves.
  const view = { x: 321, y: 275, width: 642, height: 550 };
  await ada.send({ type: "presence", cursor: { x: 10, y: 20.5 }, draft: nail, selection: [bob, spring], view });
  const viewer = await transcript.connect(
    "viewer",
    id,
    { key: keys.view, frames: "none" },
    { varies: ["id", "token"] },
  );
  await ada.send({ type: "presence", cursor: null, draft: null, selection: [] });
  await viewer.send({ type: "rename", name: "Cy" });
  await viewer.command({ type: "play" }, { refused: "forbidden" });
  await viewer.send({ type: "ping" });

  // Every quantity. A connection may have 16 probes.
  const of = (id, quantities) => quantities.split(" ").map((quantity) => ({ quantity, id }));
  const probes = [...of(bob, "x y vx vy ax ay fx fy"), ...of(spring, "length force")];
  const energies = of(undefined, "kinetic elastic potential dissipated hands drivers initial");
  await viewer.send({ type: "measure", probes, arrows: [bob, tip], clock: true });
  await ada.send({ type: "measure", probes: energies });
  await ada.command({ type: "step", count: 3 });
  await ada.send({ type: "measure" });
  await ada.send({ type: "measure", probes: [{ quantity: "x" }] });

  // Locks and hidden values.
  await ada.command({ type: "change_masses", ids: [nail], locked: true });
  await ben.command({ type: "move", ids: [nail], dx: 1 }, { refused: "locked" });
  await ada.command({ type: "change_springs", ids: [spring], hide_stiffness: true });
  await ada.command({ type: "change_springs", ids: [spring], stiffness: 37, damping: 2 });
  await ada.command({ type: "change_springs", ids: [spring], hide_stiffness: false });
  await transcript.disconnect(viewer);

  // Undo, alone and against someone else's work.
  await ben.command({ type: "change_masses", ids: [tip], elasticity: 0.1 });
  await ada.command({ type: "change_masses", ids: [tip], elasticity: 0.2 }, { overrules: true });
  await ben.command({ type: "undo" }, { refused: "conflict" });
  await ada.command({ type: "undo" });
  await ada.command({ type: "redo" });

  // Refusals.
  await ben.command({ type: "change_masses", ids: [tip], mass: -1 }, { refused: "bad_value" });
  await ben.command({ type: "delete", ids: [999] }, { refused: "no_such_object" });
  await ben.command({ type: "insert", xsp: "mass 1 oops" }, { refused: "bad_file" });
  await ben.command({ type: "no_such_command" }, { refused: "bad_request" });
  await ben.send({ type: "no_such_message" });
  await transcript.connect("stranger", id, { key: "not-a-key" });
  await transcript.connect("stranger-2", id, { key: keys.edit, protocol: 0 });

  // Coming back with the same token, and sending a command again.
  const addition = { type: "add_mass", x: 50, y: 50 };
  await ben.command(addition);
  ben = await transcript.connect("ben-2", id, { ...member("Ben", keys.edit), frames: "json" });
  await ben.command(addition, { seq: ben.seq });
  await ben.command({ type: "reset" }, { seq: ben.seq, refused: "stale" });

  // Whole scenes.
  await ada.command({ type: "restore_state" });
  await ada.command({ type: "replace", xsp: PAIR });
  await ada.command({ type: "reset" });
  const cy = await transcript.connect("cy", id, { ...member("Cy", keys.edit), frames: "none" });
  await cy.command(addition);
  await ada.command({ type: "revert", member: cy.last("welcome").you.id });
  await transcript.disconnect(cy);
  await ada.command({ type: "replace", xsp: PAIR.replace("3 0.5 50", "1e7 0 50") });
  await ada.command({ type: "change_settings", time_step: 0.1 });
  await ada.command({ type: "step", count: 100 });

  // A live run.
  await ada.command({ type: "replace", xsp: JSON.stringify(DROP) });
  const live = { only: ["ack", "frame"], varies: ["time"] };
  await ada.command({ type: "play" }, live);
  await until(() => ben.last("frame").masses[0].y < 20);
  await transcript.settle(live);
  await ada.command({ type: "pause" }, { only: ["ack", "status"] });
}

/** @param {Transcript} transcript */
export async function eventStreamSession(transcript) {
  const { id, keys } = await transcript.request("POST", "/rooms", { body: PAIR, ...NEW_ROOM });
  const ada = await transcript.subscribe("ada", id, member("Ada", keys.edit));
  const ben = await transcript.subscribe("ben", id, { ...member("Ben", keys.edit), frames: "json" });
  await ada.command({ type: "add_mass", x: 200, y: 300 });
  await ada.command({ type: "delete", ids: [999] }, { refused: "no_such_object" });
  await ben.command({ type: "grab", ids: [1], x: 100, y: 100 });
  await ben.send([
    { type: "drag", x: 90, y: 120 },
    { type: "command", seq: ++ben.seq, command: { type: "release" } },
  ]);
  await ada.send({ type: "presence", cursor: { x: 1, y: 2 } });
  await ada.send({ type: "measure", probes: [{ quantity: "x", id: 1 }] });
  await ada.send({ type: "rename", name: "Adeline" });
  await ada.command({ type: "step", count: 5 });
  await ada.send([]);
  await transcript.disconnect(ben);
  await transcript.subscribe("stranger", id, { key: "not-a-key" });
  await transcript.request("POST", `/rooms/${id}/messages`, { key: "not-a-secret", body: [], status: 404 });
}

/** @param {Transcript} transcript */
export async function classSession(transcript) {
  const fresh = { varies: ["id", "code", "key", "url", "room"] };
  const { id, code, key } = await transcript.request("POST", "/classes", { body: PAIR, ...fresh });
  const place = await transcript.request("POST", "/classes/join", { body: { code, name: "Ada" }, ...fresh });
  const ada = await transcript.connect("ada", place.room, member("Ada", place.key));
  await transcript.connect("teacher", place.room, { ...member("Teacher", key), frames: "none" });
  await ada.send({ type: "rename", name: "Someone else" });
  const teach = (path, body) => transcript.request("PATCH", `/classes/${id}${path}`, { key, body, anyBody: true });
  await teach("", { rights: "play" });
  await ada.command({ type: "add_mass", x: 1, y: 1 }, { refused: "forbidden" });
  await ada.command({ type: "step" });
  await teach("", { frozen: true });
  await ada.command({ type: "step" }, { refused: "forbidden" });
  await transcript.request("PATCH", `/classes/${id}/pupils/1`, {
    key,
    body: { room: null },
    anyBody: true,
    only: ["error", "left"],
  });
  await transcript.request("GET", `/rooms/${place.room}/place`, { key: place.key, varies: ["room", "url"] });
}
