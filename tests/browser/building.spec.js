import { A, B, C, trio, trioWith, xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const isInside = ({ x, y }) => x > 2.999 && x < 639.001 && y > 2.999 && y < 547.001;

test("two clicks make a spring, and a click on nothing or the same mass cancels", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.press("Spring");
  for (const place of [A, [500, 500], B, B, C, A]) await ada.click(place);
  await ada.saved();
  expect(await room.springs()).toMatchObject([
    { a: 1, b: 2 },
    { a: 3, b: 1 },
  ]);
});

test("a chain is clicked out ahead of the server, or drawn in one stroke", async ({ server, network, person }) => {
  const room = await server.room();
  const ada = await person(room.url("edit", network.origin));
  await ada.press("Chain");
  network.stall();
  for (const place of [A, B, C, A, A]) await ada.click(place);
  network.restore();
  await ada.saved();
  expect(await room.springs()).toMatchObject([
    { a: 1, b: 2 },
    { a: 2, b: 3 },
    { a: 3, b: 1 },
  ]);

  await ada.drag([B, [602, 200]]);
  const links = (await room.springs()).slice(3);
  expect(links.map(({ rest_length }) => Math.round(rest_length))).toEqual([40, 40, 40, 40, 40]);
  expect(links[0].a).toBe(2);
  await ada.press("Undo");
  expect(await room.masses()).toHaveLength(3);

  await room.run({ type: "change_settings", width: 100_000 });
  await eventually(() => ada.read(({ camera }) => camera.scale)).toBeLessThan(0.1);
  await ada.drag([
    [30_000, 300],
    [90_000, 300],
  ]);
  await expect(ada.notices).toContainText("at most 500 masses");
  expect(await room.masses()).toHaveLength(503);
});

test("each maker builds its shape inside the walls, as one edit", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url());
  const shapes = {
    Rope: [12, 11, 1],
    Cloth: [66, 115, 4],
    Wheel: [43, 126, 0],
    Jelly: [28, 81, 0],
    Truss: [11, 19, 2],
  };
  for (const [name, counts] of Object.entries(shapes)) {
    await ada.press("Shapes", name);
    await ada.drag([
      [430, 420],
      [670, 300],
    ]);
    const [masses, springs] = [await room.masses(), await room.springs()];
    expect([masses.length, springs.length, masses.filter((mass) => mass.fixed).length], name).toEqual(counts);
    expect(masses.every(isInside), name).toBe(true);
    await ada.press("Undo");
    expect(await room.masses()).toEqual([]);
  }

  await ada.press("Shapes", "Cloth");
  await ada.type("Spacing", "15");
  await ada.drag([
    [20, 530],
    [620, 100],
  ]);
  expect(await room.masses()).toHaveLength(625);
});

test("what a hand places lands on the grid, and inside the walls that are on", async ({ server, person }) => {
  const room = await server.room(xsp("gsnp 25 1", "wall 1 1 0 1", "cmas 100"));
  const ada = await person(room.url());
  await ada.press("Mass");
  for (const place of [
    [208, 292],
    [-20, 100],
    [680, 100],
  ])
    await ada.drag([place]);
  // A mass of 100 has a radius of 11.
  expect(await room.masses()).toMatchObject([
    { x: 200, y: 300 },
    { x: 11, y: 100 },
    { x: 675, y: 100 },
  ]);
  await ada.drag([A, B], "middle");
  expect(await room.masses(), "only the left button places").toHaveLength(3);
  await ada.press("Fit the world", "Select");
  await ada.drag([
    [200, 300],
    [133, -20],
  ]);
  expect((await room.masses())[0]).toBeAt([125, 11]);
});

test("a mass stays inside when it grows against a wall, or is flicked at one in flight", async ({ server, person }) => {
  const room = await server.room(xsp("frce 0 1 10 0", "mass 1 100 3 0 0 1 0", "mass 2 300 540 0 0 1 0"));
  const ada = await person(room.url());
  await ada.click([100, 3]);
  await ada.type("Mass", "100");
  expect((await room.masses())[0]).toBeAt([100, 11]);

  await room.run(
    { type: "change_settings", gravity: false },
    { type: "change_masses", ids: [2], vy: -2 },
    { type: "play" },
  );
  await eventually(async () => (await ada.shown())[1][1]).toBeLessThan(535);
  await ada.flick((await ada.shown())[1], [300, -20]);
  await room.run({ type: "step", count: 20 });
  const { y } = (await room.masses())[1];
  expect(y).toBeGreaterThanOrEqual(3);
  expect(y).toBeLessThan(4);
});

test("neither a mirror nor a shrinking world leaves a mass outside", async ({ server, person }) => {
  const room = await server.room(trioWith("+mass 3 radius 30"));
  await room.run({ type: "move", ids: [1, 2, 3], dx: 0, dy: -190 });
  const ada = await person(room.url());
  await ada.menu("Select all");
  await ada.press("Mirror top to bottom", "World");
  expect((await room.masses())[2]).toBeAt([300, 30]);

  await ada.type("Width", "300");
  expect((await room.masses())[1]).toBeAt([297, 230]);
  await ada.type("Width", "100");
  await expect(ada.notices).toContainText("needs a width of 207");
  expect((await room.masses())[0]).toBeAt([4, 230]);
  await ada.press("Undo", "Undo");
  expect((await room.masses())[1]).toBeAt([400, 230]);
});

test("Connect joins the selected masses that are not joined yet", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.menu("Select all");
  await ada.press("Connect");
  expect((await room.springs()).map(({ a, b }) => [a, b].sort().join("")).sort()).toEqual(["12", "13", "23"]);
  await ada.press("Connect");
  await expect(ada.notices).toContainText("connected already");
});

test("a selection is mirrored, scaled and turned, by buttons and by handles", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.menu("Select all");
  await ada.press("Mirror top to bottom", "Mirror left to right", "Make larger");
  expect((await room.masses())[0]).toBeAt([425, 425]);
  expect(await room.springs()).toMatchObject([{ rest_length: 250 }]);
  await ada.press("Make smaller", "Rotate left");
  expect((await room.masses())[2]).toBeAt([300 + 100 * Math.sin(Math.PI / 12), 300 - 100 * Math.cos(Math.PI / 12)]);
  await ada.press("Undo");

  const pixel = 1 / (await ada.read(({ camera }) => camera.scale));
  await ada.drag([
    [300, 400 + 42 * pixel],
    [100, 300],
  ]);
  expect((await room.masses())[2]).toBeAt([400, 300]);
  const corner = 100 + 18 * pixel;
  await ada.drag([
    [300 + corner, 300 - corner],
    [300 + corner / 2, 300 - corner / 2],
  ]);
  expect((await room.masses())[2]).toBeAt([350, 300]);

  for (let i = 0; i < 8; i++) await ada.press("Make larger");
  await expect(ada.notices).toContainText("would not fit");
  expect((await room.masses()).every(isInside)).toBe(true);
});

test("Duplicate, Delete, Set rest length, Set centre and Fixed do as in XSpringies", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.drag([B, [500, 200]]);
  await ada.press("Set centre");
  await ada.page.getByRole("checkbox", { name: "Fixed" }).click();
  await ada.keyboard.down("Shift");
  await ada.click([300, 200]);
  await ada.keyboard.up("Shift");
  await ada.press("Set rest length", "Duplicate");
  expect(await ada.selection()).toEqual([2, 4]);
  expect(await room.text()).toContain("cent 2\n");
  const rest_length = expect.closeTo(300, 1);
  expect(await room.springs()).toMatchObject([
    { a: 1, b: 2, rest_length },
    { a: 1, b: 4, rest_length },
  ]);

  await ada.drag([
    [500, 200],
    [500, 300],
  ]);
  const masses = await room.masses();
  expect(masses[1]).toBeAt([500, 300]);
  expect(masses[3]).toBeAt([500, 200]);
  expect(masses[3].fixed).toBe(true);
  await ada.press("World", "Use the middle");
  expect(await room.text()).toContain("cent -1\n");
  await ada.click(A);
  await ada.press("Delete");
  expect(await room.springs()).toEqual([]);
});

test("Back to start keeps edits; Step, Save state, Restore state and Reset", async ({ server, person }) => {
  const room = await server.room(trio("frce 0 1 10 0", "step 0.1"));
  const ada = await person(room.url());
  await ada.press("Single step");
  expect((await room.masses())[2].y).toBeCloseTo(399.95, 9);
  await ada.press("Play", "Nail");
  await eventually(async () => (await ada.shown())[2][1]).toBeLessThan(380);
  await ada.drag([[550, 500]]);
  await ada.press("Back to start");
  await eventually(async () => (await ada.shown()).slice(0, 3)).toEqual([A, B, C]);
  expect(await room.masses()).toHaveLength(4);

  const design = await room.text();
  await ada.menu("Save state");
  for (let round = 0; round < 2; round++) {
    await ada.menu("Reset to an empty room");
    expect(await ada.shown()).toEqual([]);
    expect(await room.text()).toContain("kspr 600\n");
    expect(await room.settings()).toMatchObject({ contacts: "solid", collisions: true });
    await ada.menu("Restore state");
    expect(await room.text()).toBe(design);
  }
});

test("the wheel pans and zooms about the pointer, and a far mass can be found", async ({ server, person }) => {
  const ada = await person((await server.room(trio("mass 4 5e6 -7e6 0 0 1 1", "spng 2 3 4 1 1 10"))).url());
  const home = await ada.pixel(C);
  await ada.moveTo(C);
  await ada.page.mouse.wheel(30, 50);
  await eventually(() => ada.pixel(C)).toBeAt([home.x - 30, home.y - 50]);
  await ada.moveTo(C);
  const gap = async () => (await ada.pixel(B)).x - (await ada.pixel(A)).x;
  const before = await gap();
  await ada.keyboard.down("Control");
  await ada.page.mouse.wheel(0, -100);
  await ada.keyboard.up("Control");
  await eventually(gap).toBeGreaterThan(before * 1.1);
  expect(await ada.pixel(C)).toBeAt([home.x - 30, home.y - 50], 0.5);

  await ada.press("Fit the world");
  await ada.keyboard.down("Space");
  await ada.hold([C]);
  await ada.page.mouse.move(home.x + 40, home.y);
  await ada.letGo();
  await ada.keyboard.up("Space");
  await ada.saved();
  expect(await ada.pixel(C)).toBeAt([home.x + 40, home.y]);
  await expect(ada.button("Play")).toBeVisible();

  await ada.menu("Table of objects");
  await ada.page.getByRole("checkbox", { name: "Select mass 4" }).click();
  await ada.keyboard.press("z");
  expect(await ada.colourAt([5e6, -7e6])).toBe("#5746e3");
});

test("a blow-up names its culprit and offers a step that runs", async ({ server, person }) => {
  const room = await server.room(trio("step 0.1", "spng 2 2 3 90000 0 200"));
  const ada = await person(room.url());
  const header = await ada.page.locator("#header").boundingBox();
  await ada.press("Play");
  const alert = await ada.page.getByRole("alert").boundingBox();
  await eventually(async () => (await ada.pixel([0, 550])).y).toBeGreaterThan(alert.y + alert.height);
  await ada.press("Show me");
  expect(await ada.page.locator("#header").boundingBox(), "a long message moves nothing aside").toEqual(header);
  expect(await ada.selection()).toEqual([5]);
  await ada.page.getByRole("button", { name: /Play with step/ }).click();
  await expect(ada.button("Pause")).toBeVisible();
  await expect(ada.page.getByRole("alert")).toHaveCount(0);
  expect(await ada.read(({ scene }) => scene.settings.time_step)).toBeLessThan(0.01);
});

test("a room that cannot keep up says so", async ({ server, person }) => {
  const ada = await person((await server.room(trio("step 0.000000001", "frce 0 1 10 0"))).url());
  await ada.press("Play");
  await expect(ada.banners).toContainText("% of its speed");
  await ada.press("Pause");
  await expect(ada.banners).not.toContainText("% of its speed");
});
