// A throw over a slow network, on a virtual clock. The motion is the real server's, from a run that is given the hand's
// moves as commands. Its samples reach the page's own `Room` and `Predictor` as frames.

import { Signal } from "../../../client-web/public/common/signal.js";
import { Predictor } from "../../../client-web/public/prediction/predictor.js";
import { Room } from "../../../client-web/public/room/room.js";
import { SceneMirror } from "../../../client-web/public/scene/scene.js";
import { placeInside } from "../../../client-web/public/scene/walls.js";

export const TICK = 1000 / 60;
/** The tick at which the pointer comes down. */
const GRAB = 60;

async function run(server, request) {
  const response = await fetch(`${server.origin}/api/v1/runs`, { method: "POST", body: JSON.stringify(request) });
  const { runs, detail } = await response.json();
  if (!runs || runs[0].error) throw new Error(detail ?? runs[0].error.detail);
  return runs[0];
}

/**
 * Carries masses at a steady velocity, in units a second, and throws them.
 * @param {object} throwing `ids` has the lead mass first, `delay` is in ticks each way, and `hold` is in ticks too.
 */
export async function recordThrow(server, text, { ids, velocity: [vx, vy], hold = 12, delay = 9, ticks = 240 }) {
  const { scene } = await run(server, { scene: text, time: 1e-9, probes: ["kinetic"], return_scene: true });
  const mirror = SceneMirror.of(structuredClone(scene));
  const { speed } = scene.settings;
  const timeOf = (tick) => (tick * speed) / 60;
  const masses = [...mirror.masses.values()];
  const breakable = scene.springs.filter(({ breaks_at }) => breaks_at);
  const probes = [...masses.flatMap(({ id }) => [`x:${id}`, `y:${id}`]), ...breakable.map(({ id }) => `force:${id}`)];
  const sample = (ticks, commands) =>
    run(server, { scene, time: timeOf(ticks + 0.01), every: timeOf(1), probes, commands, return_scene: true });
  const placeIn = (row, id) => ({ x: row[probes.indexOf(`x:${id}`) + 1], y: row[probes.indexOf(`y:${id}`) + 1] });

  // The page shows the scene a delay and three ticks late, and the room hears of the grab a delay later still.
  const { rows: untouched } = await sample(GRAB + delay);
  const [seen, caught] = [GRAB - delay - 3, GRAB + delay].map((tick) => placeIn(untouched[tick], ids[0]));
  const path = Array.from({ length: hold + 1 }, (_, n) => {
    const wanted = { x: seen.x + (vx * n) / 60, y: seen.y + (vy * n) / 60 };
    return placeInside(scene.settings, wanted, mirror.masses.get(ids[0]).radius + 0.1);
  });
  const thrown = { x: vx / speed, y: vy / speed };
  const at = (tick, command) => ({ at: timeOf(GRAB + delay + tick), command });
  // A run has no hands, but a mass that is held behaves as a nail.
  const { rows, scene: after } = await sample(ticks, [
    ...ids.map((id) => at(0, { type: "change_masses", ids: [id], fixed: true, radius: mirror.masses.get(id).radius })),
    ...path.map(({ x, y }, n) => {
      const from = path[n - 1] ?? caught;
      return at(n, { type: "move", ids, dx: x - from.x, dy: y - from.y });
    }),
    at(hold, { type: "change_masses", ids, fixed: false, vx: thrown.x, vy: thrown.y }),
  ]);
  const echo = ids.map((id) => ({ id, ...placeIn(rows[GRAB + delay + hold], id), vx: thrown.x, vy: thrown.y }));
  const breaks = after.springs
    .filter(({ broken }) => broken)
    .map(({ id }) => ({ id, tick: rows.findLastIndex((row) => row[probes.indexOf(`force:${id}`) + 1] !== 0) + 1 }));
  return { scene, ids, path, thrown, echo, breaks, rows, delay, hold, frameIds: masses.map(({ id }) => id) };
}

/**
 * Plays a recording to a page, and gives what is drawn and what the frames have at each tick from the release on.
 * @param {object} options `jitter` is the most ticks by which a message is late. `during` is called before each of
 *   those drawings, and `answers` says whether the room's messages go on coming after the grab's.
 */
export function playThrow(recording, { jitter = 0, role = "edit", during, answers = true } = {}) {
  const { scene, ids, path, thrown, echo, breaks, rows, delay, hold, frameIds } = recording;
  const messages = [];
  const caughtAt = GRAB + delay;
  for (const [tick, [time, ...values]] of rows.entries()) {
    if (!answers && tick > caughtAt) break;
    const send = (message) =>
      messages.push({ due: tick + delay + 0.1 + ((tick * 7) % 11) * (jitter / 10), ...message });
    const springs = breaks.filter((link) => link.tick === tick).map(({ id }) => ({ id, broken: true }));
    if (springs.length > 0) send({ event: { type: "changed", by: null, changes: [{ type: "set_springs", springs }] } });
    const positions = Float64Array.from(values.slice(0, 2 * frameIds.length), (value) => Math.round(16 * value) / 16);
    const frame = { key: tick === 0, clock: Math.floor(tick * TICK), time: Number(time.toFixed(3)), positions };
    if (tick % 2 === 0) send({ frame: { ...frame, ids: frameIds } });
    if (tick === caughtAt) send({ event: { type: "holding", member: "me", ids, tug: false } });
    if (tick !== caughtAt + hold) continue;
    send({ event: { type: "changed", by: "me", changes: [{ type: "set_masses", masses: echo }] } });
    send({ event: { type: "holding", member: "me", ids: [], tug: false } });
  }

  const connection = { frames: new Signal(), events: new Signal(), changed: new Signal(), online: true };
  const you = { id: "me", role };
  const status = { running: true, pace: 1 };
  const room = new Room(connection, { scene: structuredClone(scene), status, you, members: [you], holdings: [] });
  const taken = new Map();
  const predictor = new Predictor(connection, room, () => taken);
  const masses = ids.map((id) => room.scene.masses.get(id));
  const [places, offsets, drawings] = [new Map(), [], []];
  let [now, prediction] = [0, undefined];
  performance.now = () => now;
  try {
    for (let tick = 0; tick < rows.length; tick++) {
      while (messages[0]?.due <= tick) {
        const { due, frame, event } = messages.shift();
        now = Math.max(now, due * TICK);
        if (frame) connection.frames.emit(frame);
        else connection.events.emit(event);
      }
      now = tick * TICK;
      const [pointer, flown] = [path[tick - GRAB], tick - GRAB - hold];
      if (tick === GRAB)
        offsets.push(...masses.map((it) => [it.shownX - masses[0].shownX, it.shownY - masses[0].shownY]));
      if (pointer) offsets.forEach(([x, y], n) => void places.set(masses[n], { x: pointer.x + x, y: pointer.y + y }));
      if (tick === GRAB) prediction = predictor.begin({ lead: masses[0], places }, pointer);
      else if (pointer) prediction?.moveTo(pointer);
      if (flown === 0) prediction?.release(thrown);
      if (flown >= 0) during?.(flown, { room, connection, taken });
      room.show(now);
      const isPredicted = predictor.animate(now);
      if (flown < 0) continue;
      const all = (placeOf) => Object.fromEntries([...room.scene.masses].map(([id, mass]) => [id, placeOf(mass)]));
      const drawn = all(({ shownX, shownY }) => ({ x: shownX, y: shownY }));
      drawings.push({ isPredicted, drawn, played: all((mass) => room.motion.positionOf(mass)) });
    }
  } finally {
    delete performance.now;
  }
  return drawings;
}
