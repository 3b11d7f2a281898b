// XSpringies' gestures, one test for each row of its table.

import { A, B, C, trio, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

/** This mass drifts all the time, which shows that the room runs on. */
const DRIFTER = "mass 9 50 50 0 2 1 1";

test("Edit, left click: selects the nearest object alone, and toggles it with Shift", async ({ server, person }) => {
  const ada = await person((await server.room(trio())).url());
  await ada.click([205, 204]);
  expect(await ada.selection()).toEqual([1]);
  await ada.click([300, 203]);
  expect(await ada.selection()).toEqual([4]);
  await ada.keyboard.down("Shift");
  await ada.click(C);
  expect(await ada.selection()).toEqual([3, 4]);
  await ada.click([300, 200]);
  expect(await ada.selection()).toEqual([3]);
  await ada.click(A);
  await ada.keyboard.up("Shift");
  await ada.click(A);
  expect(await ada.selection()).toEqual([1]);
  await ada.click([550, 500]);
  expect(await ada.selection()).toEqual([]);
});

test("Edit, left drag on nothing: box selection, which Shift adds to", async ({ server, person }) => {
  const ada = await person((await server.room(trio())).url());
  await ada.drag([
    [150, 150],
    [350, 250],
  ]);
  expect(await ada.selection()).toEqual([1]);
  await ada.drag([
    [450, 250],
    [150, 150],
  ]);
  expect(await ada.selection()).toEqual([1, 2, 4]);
  await ada.keyboard.down("Shift");
  await ada.drag([
    [250, 450],
    [350, 350],
  ]);
  expect(await ada.selection()).toEqual([1, 2, 3, 4]);
});

test("Edit, middle drag: moves the selection, held still while the rest runs", async ({ server, person }) => {
  const room = await server.room(trio("frce 0 1 10 0"));
  const ada = await person(room.url());
  await ada.click(C);
  await ada.hold(
    [
      [500, 300],
      [550, 360],
    ],
    "middle",
  );
  await eventually(async () => (await room.masses())[2]).toBeAt([350, 460]);
  await room.run({ type: "play" });
  await eventually(async () => (await room.masses())[0].y).toBeLessThan(150);
  expect((await room.masses())[2]).toBeAt([350, 460]);
  await ada.letGo("middle");
  await eventually(async () => (await room.masses())[2].y).toBeLessThan(440);
});

test("Edit, right drag: throws at the pointer's velocity, and a right click stops it", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.click(C);
  await ada.flick([450, 300], [510, 330], "right");
  // 60 and 30 units in a tenth of a second, at 3 time units a second.
  const thrown = (await room.masses())[2];
  expect(thrown).toBeAt([360, 430]);
  expect([thrown.vx, thrown.vy]).toBeAt([200, 100], 2);

  await ada.drag(
    [
      [450, 300],
      [450, 280],
    ],
    "middle",
  );
  expect((await room.masses())[2]).toMatchObject({ vx: thrown.vx, vy: thrown.vy });
  await ada.drag([[100, 100]], "right");
  expect((await room.masses())[2]).toMatchObject({ vx: 0, vy: 0 });
});

test("Mass, click: places a mass on release, with the panel's values, and selects it", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url());
  await ada.press("Mass");
  await ada.type("Mass", "7.5", "New masses");
  await ada.type("Elasticity", "0.25", "New masses");
  await ada.hold([A, B]);
  await ada.saved();
  expect(await room.masses()).toEqual([]);
  await ada.letGo();
  await ada.saved();
  const masses = await room.masses();
  expect(masses).toMatchObject([{ mass: 7.5, elasticity: 0.25, fixed: false }]);
  expect(masses[0]).toBeAt(B);
  expect(await ada.selection()).toEqual([1]);
});

test("Spring, left drag: joins two masses, and already pulls the first", async ({ server, person }) => {
  const room = await server.room(trio("kspr 12", "kdmp 0.5", "visc 1"));
  const ada = await person(room.url());
  await ada.press("Play", "Spring");
  await ada.hold([C, [100, 400]]);
  await eventually(async () => (await room.masses())[2].x).toBeLessThan(280);
  await ada.moveTo(B, 3);
  await ada.letGo();
  await ada.saved();
  expect((await room.springs())[1]).toMatchObject({ a: 3, b: 2, stiffness: 12, damping: 0.5 });
});

test("Spring, middle drag: tugs a mass by a spring that does not stay", async ({ server, person }) => {
  const room = await server.room(trio("visc 1"));
  const ada = await person(room.url());
  await ada.press("Play", "Spring");
  await ada.hold([C, [500, 400]], "middle");
  await eventually(async () => (await room.masses())[2].x).toBeGreaterThan(400);
  await ada.moveTo(B);
  await ada.letGo("middle");
  await ada.saved();
  expect(await room.springs()).toHaveLength(1);
  expect(await ada.read(({ room }) => room.members.get(room.myId).holding)).toEqual([]);
});

test("Spring, right drag: joins two masses with no pull, at rest at its length", async ({ server, person }) => {
  const room = await server.room(trio(DRIFTER));
  const ada = await person(room.url());
  await ada.press("Play", "Spring");
  await ada.hold([C, [100, 400]], "right");
  const { y } = (await room.masses())[3];
  await eventually(async () => (await room.masses())[3].y).toBeGreaterThan(y + 2);
  expect((await room.masses())[2]).toBeAt(C, 0);
  await ada.moveTo(A, 3);
  await ada.letGo("right");
  await ada.saved();
  expect((await room.springs())[1]).toMatchObject({ a: 3, b: 1, rest_length: expect.closeTo(Math.hypot(100, 200), 6) });
});

test("with one button: a flick throws, Stop moving stops, and the Pull tool tugs", async ({ server, person }) => {
  const room = await server.room(xsp("mass 1 300 400 0 0 1 1", "+format 1", "+scene speed 0.001"));
  const ada = await person(room.url());
  // At this speed the throw is vast, but the flight is as slow as the pointer was.
  await ada.press("Play");
  await ada.flick(C, [306, 400]);
  expect(Math.abs((await room.masses())[0].vx)).toBeCloseTo(60_000, -4);
  await ada.press("Stop moving");
  const [stopped] = await room.masses();
  expect(stopped).toMatchObject({ vx: 0, vy: 0 });

  await room.run({ type: "change_settings", speed: 3 });
  await eventually(async () => (await ada.shown())[0]).toBeAt([stopped.x, stopped.y]);
  await ada.press("Pull");
  await ada.hold([
    [stopped.x, stopped.y],
    [stopped.x, 100],
  ]);
  await eventually(async () => (await room.masses())[0].y).toBeLessThan(300);
});

test("a mass caught in flight goes where the pointer is, however late the screen is", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(xsp("mass 1 100 300 4 0 1 1"));
  const ada = await person(room.url("edit", network.origin));
  await ada.press("Play");
  network.stallAnswers();
  await ada.page.waitForFunction(({ room }) => !room.motion.show(performance.now()), ada.editor);
  const [seen] = await ada.shown();
  await eventually(async () => (await room.masses())[0].x).toBeGreaterThan(seen[0] + 12);
  await ada.hold([seen, [300, 450]]);
  await eventually(async () => (await ada.shown())[0]).toBeAt([300, 450], 1);
  network.restore();
  await eventually(async () => (await room.masses())[0]).toBeAt([300, 450], 1);
});
