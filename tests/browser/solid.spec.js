import { readFileSync } from "node:fs";
import { A, B, BOARD, C, trio, xsp } from "./support/scenes.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

const mean = (masses, axis) => masses.reduce((sum, mass) => sum + mass[axis], 0) / masses.length;
const lowest = (masses) => Math.min(...masses.map(({ y }) => y));

/** A triangle of springs on masses 1 to 3, with hinge 7 at C and skin 8. No forces act. */
const triangle = (...more) =>
  trio(
    ...["spng 2 2 3 5 1 223.6", "spng 3 3 1 5 1 223.6", "+format 2", "+scene contacts solid"],
    ...["+hinge 1 a 1 pivot 3 b 2 stiffness 20 rest_angle 53", "+skin 1 masses 1 2 3", "+skin 1 colour ff0000"],
    ...more,
  );
/** On the hinge's arc, and inside the skin. */
const [ARC, INSIDE] = [
  [300, 376],
  [300, 270],
];

/** A skin lets a little of the board through. */
const RED_ON_BOARD = "#fc3133";

/** Makes a shape, and returns a function that reads its masses. */
async function make(ada, room, shape, ...places) {
  const first = (await room.masses()).length;
  await ada.press("Shapes", shape);
  await ada.drag(places);
  const end = (await room.masses()).length;
  return async () => (await room.masses()).slice(first, end);
}

/** Plays, faster than usual, until a simulated time. */
async function playUntil(ada, room, time) {
  await room.run({ type: "change_settings", speed: 15 });
  await ada.press("Play");
  await ada.page.waitForFunction(([{ room }, time]) => room.motion.latest?.time >= time, [ada.editor, time]);
  await ada.press("Pause");
}

test("in a new room, a jelly and a wheel dropped on a truss land on it and bend it", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  const truss = await make(ada, room, "Truss", [70, 200], [570, 200]);
  await playUntil(ada, room, 25);
  const unloaded = lowest(await truss());
  expect(unloaded, "it bears its own weight").toBeGreaterThan(175);

  const jelly = await make(ada, room, "Jelly", [180, 380], [300, 280]);
  const wheel = await make(ada, room, "Wheel", [390, 330], [440, 330]);
  await playUntil(ada, room, 70);
  const loaded = await truss();
  expect(lowest(loaded), "it bends visibly").toBeLessThan(unloaded - 10);
  expect(lowest(loaded), "it holds").toBeGreaterThan(120);
  const deck = loaded.filter((_, index) => index % 2);
  for (const body of [await jelly(), await wheel()]) {
    const under = deck.filter(({ x }) => Math.abs(x - mean(body, "x")) < 60);
    expect(Math.abs(lowest(body) - mean(under, "y")), "it lies on the deck").toBeLessThan(15);
  }
  expect(Math.abs(mean(await jelly(), "vy")), "its bounces have died away").toBeLessThan(1);
});

test("in a new room, a cart built with the tools drives over a drawn hill", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  await ada.press("Ground");
  const hill = [220, 260, 300, 340, 380, 420, 460].map((x) => [
    x,
    80 + 45 * Math.sin((Math.PI * (x - 220)) / 240) ** 2,
  ]);
  await ada.drag([[0, 80], ...hill, [640, 80]]);
  expect((await room.masses()).every(({ fixed }) => fixed)).toBe(true);
  for (const link of await room.springs()) expect(link).toMatchObject({ kind: "rod", solid: 1, style: "ground" });
  await eventually(() => ada.colourAt([325, 90])).toBe("#e3c9a0");
  expect(await ada.colourAt([100, 90])).not.toBe("#e3c9a0");

  const chassis = await make(ada, room, "Box", [50, 180], [160, 150]);
  await make(ada, room, "Motor", [50, 150]);
  await ada.drag([[160, 150]]);
  expect((await room.objects("hinges")).map(({ motor_speed }) => motor_speed < 0)).toEqual([true, true]);

  await ada.press("Play");
  await expect.poll(async () => mean(await chassis(), "x")).toBeGreaterThan(500);
  await ada.press("Pause");
  const [topLeft, , , bottomLeft] = await chassis();
  expect(bottomLeft.y, "it is on its wheels, on top of the ground").toBeGreaterThan(110);
  expect(topLeft.y).toBeGreaterThan(bottomLeft.y);
});

test("a motor joins a link, lifts its chassis off the floor, and is one edit", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  const box = await make(ada, room, "Box", [20, 50], [140, 5]);
  const before = await room.text();
  const wheel = await make(ada, room, "Motor", [80, 8]);
  expect(lowest(await wheel())).toBeGreaterThanOrEqual(5);
  expect(lowest(await box())).toBeGreaterThan(40);
  expect((await room.springs()).slice(-2)).toMatchObject([
    { kind: "rod", b: 3 },
    { kind: "rod", b: 4 },
  ]);
  await ada.press("Undo");
  expect(await room.text()).toBe(before);

  await ada.drag([[400, 400]]);
  await expect(ada.notices).toContainText("nailed in place");
});

test("a motor on a chassis that has fallen goes back to the start with it", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  const box = await make(ada, room, "Box", [200, 200], [320, 150]);
  await playUntil(ada, room, 8);
  const [, , , corner] = await box();
  await make(ada, room, "Motor", [corner.x, corner.y]);
  const built = await room.masses();
  await ada.press("Single step", "Back to start");
  const back = await room.masses();
  const rise = back[0].y - built[0].y;
  expect(rise).toBeGreaterThan(50);
  const gaps = (masses) => masses.flatMap((a) => masses.map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
  const before = gaps(built);
  expect(Math.max(...gaps(back).map((gap, index) => Math.abs(gap - before[index])))).toBeLessThan(0.5);
});

test("a shape placed in the earth comes out whole, and ground is offered no muscle", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  await ada.press("Ground");
  await ada.drag([
    [0, 200],
    [640, 200],
  ]);
  for (const y of [190, 130, 90]) {
    const balloon = await make(ada, room, "Balloon", [300, y], [345, y]);
    expect(lowest(await balloon())).toBeGreaterThan(200);
    await ada.press("Undo");
  }
  await ada.drag([[100, 200]]);
  expect(await ada.selection()).toHaveLength(1);
  await expect(ada.button("Make a muscle")).toBeHidden();
});

test("a hinge spring's arc and a track's corners show only while paused", async ({ server, person }) => {
  const nails = [100, 200, 300].map((x, i) => `mass ${i + 4} ${x} 80 0 0 -1 1`);
  const track = ["spng 4 4 5 1 0 100", "spng 5 5 6 1 0 100", "+spng 4 solid 1", "+spng 5 solid 1"];
  const room = await server.room(triangle(...nails, ...track));
  const ada = await person(room.url());
  await room.run({ type: "change_hinges", ids: [(await room.objects("hinges"))[0].id], stiffness: 0 });
  expect(await ada.colourAt(ARC)).toBe("#0c8599");
  const corner = await ada.colourAt([200, 80]);
  await ada.press("Play");
  await eventually(() => ada.colourAt(ARC)).toBe(RED_ON_BOARD);
  expect(await ada.colourAt([200, 80])).not.toBe(corner);
  for (const y of [83, 84, 85, 86]) expect(await ada.colourAt([200, y])).toBe(await ada.colourAt([150, y]));
});

test("a loop that is closed is filled, or blown up, by one press", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  await ada.press("Chain", "Rods");
  for (const place of [A, B, C]) await ada.drag([place]);
  await expect(ada.button("Fill")).toBeHidden();
  await ada.drag([A]);
  await ada.press("Fill");
  await expect(ada.button("Select"), "the chain is finished").toHaveAttribute("aria-pressed", "true");
  expect(await room.springs()).toMatchObject(Array(3).fill({ kind: "rod", solid: 1 }));
  expect(await room.objects("skins")).toMatchObject([{ pressure: 0, rest_area: expect.closeTo(20_000, -2) }]);

  await ada.press("Chain", "Springs");
  await ada.drag([
    [450, 60],
    [610, 60],
    [610, 180],
    [450, 180],
    [450, 65],
  ]);
  await ada.press("Blow up");
  await playUntil(ada, room, 20);
  const ring = (await room.masses()).slice(3);
  expect((await room.objects("skins"))[1].masses).toHaveLength(ring.length);
  expect(
    Math.max(...ring.map(({ y }) => y)) - lowest(ring),
    "it stands, where a bare loop would fall flat",
  ).toBeGreaterThan(120);
});

test("hinges and skins are selected, edited, copied and undone, and others see it", async ({ server, person }) => {
  const room = await server.room(triangle());
  const [ada, ben] = [await person(room.url()), await person(room.url(), { name: "Ben" })];
  expect([await ben.colourAt(INSIDE), await ben.colourAt(ARC)]).toEqual([RED_ON_BOARD, "#0c8599"]);
  await ada.drag([ARC]);
  await eventually(async () => (await ben.other()).selection).toEqual([7]);
  await ada.type("Motor speed", "30");
  await ada.press("Reverse motor");
  expect(await room.objects("hinges")).toMatchObject([{ motor_speed: -30 }]);
  await eventually(() => ben.read(({ scene }) => scene.get(7).motor_speed)).toBe(-30);
  await ada.drag([INSIDE]);
  expect(await ada.selection()).toEqual([8]);
  await ada.type("Pressure", "5");
  await ada.press("Delete");
  // What is left is the fill that any triangle has.
  await eventually(() => ben.colourAt(INSIDE)).toBe("#f69abc");
  await ada.press("Undo");
  expect(await room.objects("skins")).toMatchObject([{ pressure: 5, colour: "ff0000" }]);
  expect((await ada.download("Export as SVG")).bytes.toString()).toContain('fill="#ff0000"');

  for (const item of ["Select all", "Copy", "Paste"]) await ada.menu(item);
  const [, hinge] = await room.objects("hinges");
  const [, skin] = await room.objects("skins");
  expect(skin).toMatchObject({ pressure: 5, colour: "ff0000", masses: [hinge.a, hinge.b, hinge.pivot] });
  expect(hinge).toMatchObject({ stiffness: 20, motor_speed: -30 });
  expect(hinge.a).toBeGreaterThan(8);
  await ada.press("Undo");

  await room.run({ type: "change_springs", ids: [4], broken: true });
  await eventually(() => ben.colourAt(INSIDE)).toBe(BOARD);
});

test("hinges and skins are made by keyboard, and picked and dragged by touch", async ({ server, person }) => {
  const room = await server.room(triangle());
  await room.run({ type: "delete", ids: [7, 8] });
  const ada = await person(room.url());
  for (const key of ["Control+a", "u", "Control+a", "Shift+J"]) {
    await ada.keyboard.press(key);
    await ada.saved();
  }
  const angles = (await room.objects("hinges")).map(({ rest_angle }) => Math.round(rest_angle));
  expect(angles.sort()).toEqual([53, 63, 63]);
  const [skin] = await room.objects("skins");

  const ben = await person(room.url(), { name: "Ben", device: PHONE });
  await ben.swipe(INSIDE);
  expect(await ben.selection()).toEqual([skin.id]);
  await ben.swipe(INSIDE, [320, 290], [350, 320]);
  expect((await room.masses())[2]).toBeAt([350, 450], 2);
  await ben.swipe([50, 500]);
  await ben.swipe([350, 426]);
  await expect(ben.page.locator("#inspector h2")).toContainText(/1.hinge/);
});

test("only a host changes a locked hinge or skin", async ({ server, person }) => {
  const room = await server.room(triangle());
  const [host, pupil] = [await person(room.url("host")), await person(room.url(), { name: "Ben" })];
  for (const [place, name] of [
    [ARC, "Stiffness"],
    [INSIDE, "Pressure"],
  ]) {
    await pupil.drag([place]);
    await expect(pupil.field(name)).toBeEditable();
    await host.drag([place]);
    await host.expand("Lock and hide");
    await host.flip("Locked");
    await expect(pupil.field(name)).not.toBeEditable();
    await pupil.press("Delete");
    await expect(pupil.notices).toContainText(/locked/i);
  }
  for (const item of ["Select all", "Copy", "Paste"]) await pupil.menu(item);
  for (const list of ["hinges", "skins"])
    expect(await room.objects(list)).toMatchObject([{ locked: true }, { locked: false }]);
});

test("a hinge and a skin can be graphed", async ({ server, person }) => {
  const ada = await person((await server.room(triangle())).url());
  await ada.press("Measure");
  for (const [object, headings, value] of [
    ["Hinge 7", '"Angle","Torque"', 53.13],
    ["Skin 8", '"Area","Pressure"', 20_000],
  ]) {
    await ada.pick("Object to graph", object);
    await ada.press("Single step", "Single step");
    const [download] = await Promise.all([
      ada.page.waitForEvent("download"),
      ada.page.getByRole("button", { name: /CSV/ }).first().click(),
    ]);
    const [first, second] = readFileSync(await download.path(), "utf8").split(/\r?\n/);
    expect(first).toContain(headings);
    expect(Number(second.split(",")[2]) / value).toBeCloseTo(1, 2);
  }
});

test("a classic scene stays classic, until a rod brings the offer to switch", async ({ server, person }) => {
  const room = await server.room(trio());
  const [ada, ben] = [await person(room.url()), await person(room.url(), { name: "Ben" })];
  await make(ada, room, "Jelly", [450, 480], [550, 400]);
  expect(await room.text()).not.toContain("+");
  await ada.press("Undo", "Rod");
  await ada.drag([A, C]);
  await expect(ada.banners).toContainText("friction replaces wall grip");
  await expect(ada.page.locator("#inspector")).toContainText("a rod acts as a stick");
  await ada.press("Switch to solid");
  expect(await room.settings()).toMatchObject({ contacts: "solid", collisions: true });
  expect(await room.springs()).toMatchObject([{ solid: 1 }, { solid: 1, kind: "rod" }]);
  await expect(ada.button("Switch to solid")).toBeHidden();
  await ada.keyboard.press("Control+z");
  await ada.press("Keep classic");
  await expect(ada.button("Switch to solid")).toBeHidden();
  expect(await room.settings()).toMatchObject({ contacts: "classic", collisions: false });
  await expect(ben.button("Switch to solid")).toBeHidden();
});

test("force arrows show the normal force and friction apart", async ({ server, person }) => {
  // Gravity leans by 20°, which friction of 0.5 holds.
  const room = await server.room(xsp("frce 0 1 10 20", "mass 1 300 3 0 0 1 0", "+format 2", "+scene contacts solid"));
  const ada = await person(room.url());
  await ada.press("Measure");
  await ada.page.getByRole("tab", { name: "Ruler and more" }).click();
  await ada.flip("Force arrows");
  await ada.press("Play");
  const pixel = 1 / (await ada.read(({ camera }) => camera.scale));
  await eventually(() => ada.colourAt([300, 3 + 20 * pixel])).toBe("#0a6cd6");
  await eventually(() => ada.colourAt([300 - 12 * pixel, 3])).toBe("#e5600b");
});

test("on a small phone, every tool and shape is within reach", async ({ server, person }) => {
  const ada = await person(undefined, { device: { ...PHONE, viewport: { width: 360, height: 740 } } });
  await ada.newRoom(server);
  const fits = async () => {
    for (const button of await ada.page.locator(":is(#tools, #shapes, #links) button:visible").all())
      await expect(button).toBeInViewport({ ratio: 0.99 });
  };
  for (const name of ["Ground", "Shapes", "Spring", "Rods"]) {
    await ada.press(name);
    await fits();
  }
  await expect(ada.button("Rod")).toHaveAttribute("aria-pressed", "true");
  await ada.menu("Construct tool");
  await expect(ada.button("Construct")).toHaveAttribute("aria-pressed", "true");
  await fits();
});
