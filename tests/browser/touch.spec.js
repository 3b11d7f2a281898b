import { A, B, C, trio } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

test("one finger builds, moves, selects and edits", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url(), { device: PHONE });
  await ada.button("Place a mass").tap();
  await ada.swipe(A);
  await ada.swipe(B);
  await ada.button("Nail").tap();
  await ada.swipe(C);
  await ada.button("Spring").tap();
  await ada.swipe(A, [300, 210], B);
  // A fingertip is not exact.
  await ada.swipe([C[0] + 25, C[1]]);
  await ada.swipe([B[0], B[1] - 25]);
  expect(await room.springs()).toMatchObject([
    { a: 1, b: 2 },
    { a: 3, b: 2 },
  ]);

  await ada.button("Select").tap();
  await ada.swipe(A, [150, 150], [100, 120]);
  expect((await room.masses())[0]).toBeAt([100, 120], 1);
  await ada.swipe([230, 500], [400, 300], [500, 130]);
  await ada.button("2 masses, 1 spring").tap();
  await ada.button("Increase Mass").tap();
  await ada.saved();
  expect(await room.masses()).toMatchObject([{ mass: 1 }, { mass: 2, fixed: false }, { mass: 2, fixed: true }]);
  await ada.button("Delete").tap();
  await ada.saved();
  expect(await room.masses()).toHaveLength(1);
  await ada.button("Undo").tap();
  await eventually(() => room.springs()).toHaveLength(2);
});

test("Select more stands in for Shift", async ({ server, person }) => {
  const ada = await person((await server.room(trio())).url(), { device: PHONE });
  await ada.swipe(C);
  await ada.button("Select more").tap();
  await ada.swipe([120, 120], [200, 220], [280, 280]);
  await ada.swipe(B);
  expect(await ada.selection()).toEqual([1, 2, 3]);
  await ada.swipe(C);
  expect(await ada.selection()).toEqual([1, 2]);
  await ada.button("Select more").tap();
  await ada.swipe(C);
  expect(await ada.selection()).toEqual([3]);
});

test("two fingers pan and pinch, and take back what the first began", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url(), { device: PHONE });
  await ada.button("Mass").tap();
  const [a, b] = [await ada.pixel([200, 300]), await ada.pixel([400, 300])];
  const spread = [
    { x: a.x - (b.x - a.x) / 2, y: a.y + 40 },
    { x: b.x + (b.x - a.x) / 2, y: b.y + 40 },
  ];
  const scale = () => ada.read(({ camera }) => camera.scale);
  const fitted = await scale();
  await ada.touch("touchStart", a);
  await ada.touch("touchStart", a, b);
  await ada.touch("touchMove", ...spread);
  await ada.touch("touchEnd");
  await ada.saved();
  expect((await scale()) / fitted).toBeCloseTo(2, 2);
  expect(await ada.pixel([200, 300])).toBeAt([spread[0].x, spread[0].y], 1);
  expect(await room.masses()).toHaveLength(3);
  await ada.button("Fit the world").tap();
  await eventually(scale).toBe(fitted);

  await ada.menu("History and versions");
  await expect(ada.page.locator(".viewer")).toHaveAttribute("aria-busy", "false");
  // The corner is clear until the world has grown over it.
  const corner = () =>
    ada.page.locator(".viewer canvas").evaluate((canvas) => canvas.getContext("2d").getImageData(1, 1, 1, 1).data[3]);
  await ada.painted();
  expect(await corner()).toBe(0);
  const fingers = (gap) => [195 - gap, 195 + gap].map((x) => ({ x, y: 220 }));
  await ada.touch("touchStart", ...fingers(20));
  await ada.touch("touchMove", ...fingers(80));
  await ada.touch("touchEnd");
  await eventually(corner).toBe(255);
});

test("a touch that the system takes away leaves the mass where it was", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url(), { device: PHONE });
  await ada.touch("touchStart", await ada.pixel(C));
  await ada.touch("touchMove", await ada.pixel([500, 450]));
  await eventually(async () => (await room.masses())[2]).toBeAt([500, 450], 1);
  await ada.touch("touchCancel");
  await eventually(async () => (await room.masses())[2]).toBeAt(C);
  await ada.swipe(C, [300, 350], [300, 300]);
  expect((await room.masses())[2]).toBeAt([300, 300], 1);
});

test("the canvas has a pixel for each of the screen's", async ({ server, person }) => {
  const ada = await person((await server.room(trio())).url(), { device: PHONE });
  expect(await ada.page.locator("canvas").evaluate(({ width, height }) => [width, height])).toEqual([780, 1688]);
  expect(await ada.colourAt(C)).toBe("#232842");
});

test("a finger's cursor stays for a moment after it lifts, though the room no longer has it", async ({
  server,
  person,
}) => {
  const room = await server.room(trio());
  const [ada, ben] = [await person(room.url(), { device: PHONE }), await person(room.url(), { name: "Ben" })];
  await expect(ben.page.locator(".members li")).toHaveCount(1);
  await ada.touch("touchStart", await ada.pixel([500, 450]));
  const cursor = ben.page.locator(".cursor");
  await expect(cursor).toHaveText("Ada");
  const element = await cursor.elementHandle();
  await ada.touch("touchEnd");
  await expect(cursor).toHaveCount(0);
  // It was marked, and so was still there, when the room had let it go.
  expect(await element.getAttribute("class")).toContain("gone");
});
