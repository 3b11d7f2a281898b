// Prediction of drags and throws. All but the last test run on a virtual clock, against the real server's motion.

import { demo, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";
import { playThrow, recordThrow } from "./support/virtual-throw.js";

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const pathOf = (drawings, id = 1) => drawings.map(({ drawn }) => drawn[id]);
/** How far a mass moves from each drawing to the next. */
const stepsOf = (path, measure = distance) => path.slice(1).map((place, n) => measure(place, path[n]));
const sceneOf = (settings, masses, springs = []) =>
  JSON.stringify({ settings: { gravity: true, gravity_strength: 40, width: 2000, ...settings }, masses, springs });

/** It has no friction, so it keeps its speed of 5 units a tick across the world. */
const BALL = { id: 1, x: 100, y: 10, radius: 10, elasticity: 0.8, friction: 0 };
const ball = (settings, values) => sceneOf({ contacts: "solid", ...settings }, [{ ...BALL, ...values }]);
const FLICK = { ids: [1], velocity: [300, 150] };

/** The furthest that a mass is drawn from the path that the room gave it. */
function furthestOff(drawings, { rows, frameIds }, id = 1) {
  const column = 1 + 2 * frameIds.indexOf(id);
  const truth = rows.map((row) => ({ x: row[column], y: row[column + 1] }));
  const toSegment = (p, a, b) => {
    const along = ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / distance(a, b) ** 2 || 0;
    const share = Math.min(Math.max(along, 0), 1);
    return distance(p, { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) });
  };
  return Math.max(...pathOf(drawings, id).map((p) => Math.min(...stepsOf(truth, (b, a) => toSegment(p, a, b)))));
}

function expectToJoin(drawings) {
  const joined = drawings.findIndex(({ isPredicted }) => !isPredicted);
  expect(joined).toBeGreaterThan(0);
  for (const { drawn, played } of [drawings[joined], drawings.at(-1)]) expect(drawn).toEqual(played);
}

for (const [delay, jitter] of [
  [0, 0],
  [9, 0],
  [9, 3],
  [24, 0],
]) {
  test(`a ball flies on from the hand with ${delay} ticks of delay and ${jitter} of jitter`, async ({ server }) => {
    const recording = await recordThrow(server, ball(), { ...FLICK, delay, ticks: 150 + 9 * delay });
    const drawings = playThrow(recording, { jitter });
    const path = pathOf(drawings);
    const speeds = stepsOf(path, (to, from) => to.x - from.x);
    expect(path[0]).toBeAt([recording.path.at(-1).x, recording.path.at(-1).y]);
    expect(speeds[0]).toBeGreaterThan(4.9);
    expect(Math.min(...speeds)).toBeGreaterThan(2.5);
    expect(Math.max(...speeds)).toBeLessThan(6);
    expect(Math.max(...stepsOf(speeds, (a, b) => Math.abs(a - b)))).toBeLessThan(jitter ? 1.5 : 0.5);
    expect(Math.min(...path.map(({ y }) => y))).toBeGreaterThan(BALL.radius - 0.1);
    expect(furthestOff(drawings, recording)).toBeLessThan(3);
    expectToJoin(drawings);
  });
}

const nail = (id, x, y) => ({ id, x, y, fixed: true });
const hanging = (link, settings) =>
  sceneOf(
    settings,
    [{ id: 1, x: 300, y: 200, radius: 8 }, nail(2, 300, 400)],
    [{ id: 3, a: 2, b: 1, rest_length: 200, ...link }],
  );
const loose = (settings, values) => sceneOf(settings, [{ id: 1, x: 300, y: 300, radius: 8, ...values }]);
const weightless = { gravity: false, width: 600 };

/** Each of the server's laws that the page restates. */
const LAWS = {
  "classic walls": loose({ ...weightless, stickiness: 5 }, { x: 480, elasticity: 0.7, wall_grip: 0.4 }),
  "slanted gravity, viscosity and drag": loose(
    { gravity_strength: 8, gravity_direction: 120, viscosity: 0.5 },
    { velocity_kept: 0.6 },
  ),
  "a speed limit and a rail": loose({ ...weightless, speed_limit: 30 }, { rail: "horizontal" }),
  attraction: loose(
    { ...weightless, attraction: true, attraction_strength: 600, attraction_exponent: 0.5 },
    { x: 400 },
  ),
  centring: loose({ ...weightless, centring: true, centring_strength: 2, centring_damping: 0.5 }),
  "repulsion and soft walls": loose(
    { ...weightless, repulsion: true, repulsion_strength: 900 },
    { x: 470, soft_wall: 20 },
  ),
  friction: ball({}, { friction: 0.5, elasticity: 0.2 }),
  "a spring": hanging({ stiffness: 4, damping: 0.3 }),
  "a rope": hanging({ kind: "rope", stiffness: 30, damping: 1 }),
  "a muscle": hanging({ stiffness: 8, muscle: 1 }, { wave_speed: 0.4, wave_amplitude: 0.3 }),
  "a slope": sceneOf(
    { contacts: "solid" },
    [BALL, nail(2, 180, 0), nail(3, 700, 300)],
    [{ id: 4, a: 2, b: 3, solid: true, friction: 0 }],
  ),
  "another ball": sceneOf({ ...weightless, contacts: "solid", collisions: true }, [
    { ...BALL, y: 100 },
    { ...BALL, id: 2, x: 220, y: 160, mass: 4 },
  ]),
};

test("what is drawn keeps to the room's path under each of its laws", async ({ server }) => {
  for (const [name, scene] of Object.entries(LAWS)) {
    const velocity = name.includes("rail") ? [300, 0] : FLICK.velocity;
    // Only the answer to the grab tells the page how far ahead the room's wave is.
    const hold = name.includes("muscle") ? 24 : 12;
    const recording = await recordThrow(server, scene, { ids: [1], velocity, hold, ticks: 220 });
    const drawings = playThrow(recording);
    expect.soft(furthestOff(drawings, recording), name).toBeLessThan(5);
    expect.soft(distance(drawings[3].drawn[1], drawings[0].drawn[1]), name).toBeGreaterThan(3);
    expectToJoin(drawings);
  }
});

test("a rod keeps its length, whether one end is thrown or both", async ({ server }) => {
  const dumbbell = sceneOf(
    { contacts: "solid" },
    [BALL, { ...BALL, id: 2, x: 20 }],
    [{ id: 3, a: 1, b: 2, kind: "rod", rest_length: 80 }],
  );
  for (const [scene, length, throwing] of [
    [hanging({ kind: "rod" }, { contacts: "solid" }), 200, { ids: [1], velocity: [300, 15], hold: 4 }],
    [dumbbell, 80, FLICK],
    [dumbbell, 80, { ...FLICK, ids: [1, 2] }],
  ]) {
    const drawings = playThrow(await recordThrow(server, scene, throwing));
    const errors = drawings.map(({ drawn }) => Math.abs(distance(drawn[1], drawn[2]) - length));
    expect(Math.max(...errors)).toBeLessThan(2);
    expectToJoin(drawings);
  }
});

test("a walker that is thrown whole leaves the hand at once, and no mass of it jumps", async ({ server }) => {
  const ids = (await (await server.room(demo("walker"))).scene()).masses.map(({ id }) => id);
  const recording = await recordThrow(server, demo("walker"), { ids, velocity: [100, 400] });
  const drawings = playThrow(recording);
  const rise = ids.map((id) => drawings[3].drawn[id].y - drawings[0].drawn[id].y);
  expect(rise.reduce((sum, each) => sum + each) / ids.length).toBeGreaterThan(15);
  for (const id of ids) expect(Math.max(...stepsOf(pathOf(drawings, id)))).toBeLessThan(15);
  expectToJoin(drawings);
});

test("a flight that is cut short glides back to the frames, and one that is undone goes at once", async ({
  server,
}) => {
  const recording = await recordThrow(server, ball(), { ...FLICK, ticks: 300 });
  const at = (when, act) => ({ during: (tick, page) => tick === when && act(page) });
  const tell = (event) => at(30, ({ connection }) => connection.events.emit(event));
  const endings = {
    "a pause": tell({ type: "status", running: false, pace: 1 }),
    "a lost connection": at(30, ({ connection }) => Object.assign(connection, { online: false }).changed.emit()),
    "another hand": at(30, ({ connection, taken }) => {
      taken.set(1, "Ben");
      connection.events.emit({ type: "holding", member: "ben", ids: [1], tug: false });
    }),
  };
  for (const [name, options] of Object.entries(endings)) {
    const drawings = playThrow(recording, options);
    expect(Math.max(...stepsOf(pathOf(drawings))), name).toBeLessThan(10);
    expect(distance(drawings[30].drawn[1], drawings[30].played[1]), name).toBeGreaterThan(50);
    expect(distance(drawings[60].drawn[1], drawings[60].played[1]), name).toBeLessThan(1);
  }
  expectToJoin(playThrow(recording, { answers: false }));

  const undone = { type: "changed", by: "me", changes: [{ type: "set_masses", masses: [{ id: 1, x: 100, y: 10 }] }] };
  expect(playThrow(recording, tell(undone))[30].drawn[1]).toEqual({ x: 100, y: 10 });
});

test("nothing is predicted that depends on a hidden value", async ({ server }) => {
  const isPredicted = async (scene, hide, role) => {
    const recording = await recordThrow(server, scene, { ...FLICK, ticks: 90 });
    hide(recording.scene);
    return playThrow(recording, { role })[0].isPredicted;
  };
  const hideGravity = ({ settings }) => Object.assign(settings, { hide_gravity: true });
  expect(await isPredicted(ball(), hideGravity, "play")).toBe(false);
  expect(await isPredicted(ball(), hideGravity, "host")).toBe(true);
  expect(await isPredicted(hanging(), ({ springs }) => delete springs[0].stiffness)).toBe(false);
  expect(await isPredicted(hanging(), ({ masses }) => delete masses[0].mass)).toBe(false);
  expect(await isPredicted(ball(), ({ masses }) => delete masses[0].mass)).toBe(true);
});

test("a ball leaves the hand before the room answers, and can be caught again, but is not measured", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(xsp("mass 1 200 300 0 0 1 1"));
  const ada = await person(room.url("edit", network.origin));
  await ada.press("Play");
  await ada.page.waitForFunction(({ held }) => held.predictor, ada.editor);
  const clock = await ada.page.evaluateHandle(() => {
    const [request, clock] = [requestAnimationFrame, { now: performance.now() }];
    performance.now = () => clock.now;
    window.requestAnimationFrame = (draw) => request(() => draw(clock.now));
    return clock;
  });
  async function shownAfter(ms) {
    await clock.evaluate((clock, ms) => Object.assign(clock, { now: clock.now + ms }), ms);
    await ada.painted();
    return (await ada.shown())[0];
  }

  network.stallAnswers();
  await ada.startFlick([200, 300], [300, 300]);
  const inFlight = await shownAfter(20);
  expect(inFlight).toBeAt([320, 300], 1);
  expect(await ada.read(({ room, scene }) => room.stateOf(scene.masses.get(1)))).toBeAt([200, 300]);
  await eventually(async () => Math.abs((await room.masses())[0].vx)).toBeCloseTo(1000 / 3, -1);

  await ada.hold([inFlight], "middle");
  expect(await shownAfter(20)).toBeAt(inFlight);
  await eventually(async () => (await room.masses())[0]).toBeAt(inFlight);
  await ada.letGo("middle");
  network.restore();
  await ada.saved();

  // Back to start ends the flight at once. Then a pull begins to act before the room has answered.
  await room.run({ type: "back_to_start" });
  await eventually(() => shownAfter(0)).toBeAt([200, 300]);
  await ada.press("Play", "Pull");
  network.stallAnswers();
  await ada.hold([
    [200, 300],
    [200, 500],
  ]);
  await shownAfter(20);
  expect((await shownAfter(200))[1]).toBeGreaterThan(310);
});
