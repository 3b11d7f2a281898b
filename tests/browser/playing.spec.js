import { A, B, C, trioWith, xsp } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

const FRAMES = ["step 1", "kspr 0.1", "kdmp 0", "+format 1", "+scene solver euler", "+scene speed 60"];
const running = (person) => eventually(() => person.read(({ room }) => room.status.running));

test("Construct builds while paused, throws while running, and tunes by keys", async ({ server, person }) => {
  const room = await server.room(
    xsp(...FRAMES, "+scene tool construct", "+scene new_radius 20", "+scene new_velocity_kept 0.9"),
  );
  const ada = await person(room.url());
  await expect(ada.button("Build")).toHaveAttribute("aria-pressed", "true");
  for (const place of [A, B, C]) await ada.drag([place]);
  // A click on nothing cancels, as does the same mass. 28 away is within 1.5 radii.
  for (const place of [A, [550, 100], A, A, [A[0], A[1] + 28], B, B, C]) await ada.drag([place]);
  expect(await room.masses()).toHaveLength(3);
  expect(await room.springs()).toMatchObject([
    { a: 1, b: 2, rest_length: expect.closeTo(200, 1) },
    { a: 2, b: 3 },
  ]);

  const keys = async (...names) => {
    for (const name of names) {
      await ada.keyboard.press(name);
      await ada.saved();
    }
    const [springs, masses] = [await room.springs(), await room.masses()];
    return [springs.map((spring) => spring.stiffness), masses.map((mass) => mass.velocity_kept)];
  };
  expect(await keys("k", "d")).toEqual([
    [0.05, 0.05],
    [0.95, 0.95, 0.95],
  ]);
  await ada.drag([[300, 200]]);
  expect(await keys(...Array(5).fill("Shift+K"), ...Array(5).fill("Shift+D"))).toEqual([
    [0.999, 0.05],
    [0.001, 0.001, 0.95],
  ]);

  const board = await ada.colourAt([550, 110]);
  await ada.keyboard.press("s");
  await running(ada).toBe(true);
  expect(await ada.colourAt([550, 110])).not.toBe(board);
  await ada.drag([[550, 100]]);
  await ada.flick(C, [C[0], C[1] + 60]);
  await eventually(async () => (await ada.shown())[2][0]).not.toBeCloseTo(C[0], 0);
  await ada.keyboard.press("b");
  await running(ada).toBe(false);
  expect(await room.masses()).toHaveLength(3);
});

test("a click leaves food, and the forager's controls are at hand", async ({ server, person }) => {
  const head = ["mass 1 100 100 0 0 1 1", "+mass 1 driver forage wander_speed 0 velocity_kept 0.5"];
  const room = await server.room(xsp(...FRAMES, "+scene tool feed", "+scene food_most 0", ...head));
  const ada = await person(room.url());
  const food = async () => (await room.masses()).filter((mass) => mass.food);
  await ada.drag([B]);
  await ada.flip("Food mode");
  await ada.press("Select", "Play");
  await running(ada).toBe(true);
  await ada.drag([C]);
  const [first, second] = await food();
  expect(first).toBeAt(B);
  expect(second).toBeAt(C);
  expect(second.fixed).toBe(true);

  await ada.type("Speed", "3");
  await eventually(food).toEqual([]);
  await eventually(() => room.springs()).toHaveLength(2);
});

test("a pointer kicks what it sweeps over", async ({ server, person }) => {
  const box = "+mass 3 hover_kick 1 hover_vy -10 velocity_kept 0.9 rail vertical shape box radius 15";
  const ada = await person((await server.room(trioWith("+scene speed 60", box))).url());
  await ada.press("Play");
  await running(ada).toBe(true);
  let side = 1;
  // Two places that reach the room within one tick are merged, so it sweeps to and fro until one sweep counts.
  await eventually(async () => {
    side = -side;
    await ada.moveTo([C[0] + 100 * side, C[1]]);
    return (await ada.shown())[2][1];
  }).toBeLessThan(C[1] - 60);
  expect((await ada.shown())[2][0]).toBe(C[0]);
});

test("a finger leads a mass without selecting or panning, and lets go when it lifts", async ({ server, person }) => {
  const room = await server.room(trioWith("+mass 3 driver pointer"));
  const [ada, ben] = [await person(room.url(), { device: PHONE }), await person(room.url(), { name: "Ben" })];
  await ada.button("Play").tap();
  await running(ada).toBe(true);
  const home = await ada.pixel(A);
  await ada.touch("touchStart", await ada.pixel([100, 100]));
  await ada.touch("touchMove", await ada.pixel([500, 300]));
  await eventually(async () => (await ada.shown())[2]).toBeAt([500, 300], 2);
  await eventually(async () => (await ben.other()).cursor).toBeAt([500, 300], 2);
  await ada.touch("touchEnd");
  await eventually(async () => (await ben.other()).cursor).toBeNull();
  expect(await ada.selection()).toEqual([]);
  expect(await ada.pixel(A)).toEqual(home);
});

test("the wave keeps time with the room, and a drag of a dot is one edit", async ({ server, person }) => {
  const room = await server.room(trioWith("+scene wave_speed 0.05", "+spng 1 muscle 0.2 muscle_phase 0.1"));
  const ada = await person(room.url());
  await ada.holdDot(0.5, 0.6);
  await ada.letGo();
  await eventually(() => room.springs()).toMatchObject([
    { muscle: expect.closeTo(0.8, 1), muscle_phase: expect.closeTo(0.6, 1) },
  ]);
  await ada.saved();
  await ada.press("Undo");
  expect(await room.springs()).toMatchObject([{ muscle: 0.2, muscle_phase: 0.1 }]);

  await ada.holdDot(0.3, 0.3);
  await eventually(async () => (await room.springs())[0].muscle).toBeGreaterThan(0.4);
  await ada.keyboard.press("Escape");
  await ada.letGo();
  await eventually(() => room.springs()).toMatchObject([{ muscle: 0.2, muscle_phase: 0.1 }]);

  const curve = ada.page.locator(".wave-chart .curve");
  const atRest = await curve.getAttribute("d");
  await ada.press("Play");
  await eventually(() => ada.read(({ room }) => room.motion.shownTime)).toBeGreaterThan(3);
  await expect(curve).not.toHaveAttribute("d", atRest);
  const [phase, time] = await ada.read(({ scene, room }) => [scene.shownPhase, room.motion.shownTime]);
  expect(phase).toBeCloseTo((0.05 * time) % 1, 1);
});
