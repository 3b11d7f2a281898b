// The switch that turns a scene into a lab-sized one in real time.

import { demo, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const SWITCH = "Real units (m, kg, s)";

test("a new room with units has the Earth's gravity, springs that show it, and shapes that stand", async ({
  server,
  person,
}) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  await ada.press("World");
  await ada.flip(SWITCH);
  await expect(ada.field("Strength", "Gravity")).toHaveValue("9.81");
  await expect(ada.field("Width")).toHaveValue("6.42");
  await expect(ada.button("Earth")).toHaveAttribute("aria-pressed", "true");
  await ada.press("Moon");
  expect(await room.settings()).toMatchObject({ scale: 100, speed: 1, gravity_strength: 162, auto_step: true });
  await ada.press("Earth", "Close the panel", "Shapes", "Jelly");
  await ada.click([400, 100]);
  await ada.saved();
  const heightOf = (masses) => Math.max(...masses.map(({ y }) => y)) - Math.min(...masses.map(({ y }) => y));
  const drawn = heightOf(await room.masses());

  await room.run(
    { type: "add_mass", x: 100, y: 500, fixed: true, ref: "nail" },
    { type: "add_mass", x: 100, y: 400, ref: "bob" },
    { type: "add_spring", a: "nail", b: "bob" },
  );
  const drops = [];
  for (let tenths = 0; tenths < 12; tenths++) {
    await room.run({ type: "step", count: 1 });
    await room.run({ type: "step", count: Math.round(0.1 / (await room.settings()).time_step) });
    drops.push(400 - (await room.masses()).at(-1).y);
  }
  expect(Math.max(...drops), "it falls some tens of centimetres").toBeGreaterThan(30);
  expect(Math.max(...drops)).toBeLessThan(100);
  expect(drops.at(-2), "and is back in about a second").toBeLessThan(15);
  expect(heightOf((await room.masses()).slice(0, -2))).toBeGreaterThan(0.8 * drawn);
});

test("gallery scenes take the same course with units, and one undo takes those away", async ({ server, person }) => {
  const room = await server.room();
  const ada = await person(room.url("host"));
  await ada.press("World");
  const run = async () => {
    await room.run({ type: "step", count: 100 });
    return room.masses();
  };
  // Undo leaves the solver's first guesses alone.
  const stored = async () => (await room.text()).replace(/^\+warm .*\n/gm, "");
  const scenes = { "hill-cart": true, walker: false, resonance: false, orbits: false, "breaking-bridge": true };
  for (const [name, isShort] of Object.entries(scenes)) {
    await room.run({ type: "replace", xsp: demo(name) }, { type: "step" });
    const old = await room.settings();
    await room.run({ type: "back_to_start" });
    const start = await room.masses();
    const expected = await run();
    const ran = await stored();
    await eventually(() => ada.read(({ room }) => room.status.at_start)).toBe(false);

    await ada.flip(SWITCH);
    const { scale, speed, gravity_strength, wave_speed, auto_step } = await room.settings();
    expect(auto_step, `${name} keeps its automatic step if that is short enough`).toBe(isShort);
    expect([name, speed, gravity_strength / scale]).toEqual([name, 1, expect.closeTo(9.81, 9)]);
    await ada.page.locator("#undo-bar").getByRole("button", { name: "Undo" }).click();
    await ada.saved();
    expect(await stored()).toBe(ran);
    await ada.press("Redo");

    const second = wave_speed / old.wave_speed;
    await room.run({ type: "change_settings", time_step: old.time_step / second });
    const masses = await run();
    const farthest = (others) => Math.max(...masses.map(({ x, y }, n) => Math.hypot(x - others[n].x, y - others[n].y)));
    expect(farthest(expected), name).toBeLessThan(farthest(start) / 100);
  }
});

test("units carry controls along, keep a hidden gravity hidden, and wait for a host", async ({ server, person }) => {
  const room = await server.room(trio("frce 0 1 10 0"));
  await room.run(
    { type: "add_control", springs: [4], property: "stiffness", min: 1, max: 10, step: 1 },
    { type: "add_control", masses: [1], property: "vx", style: "choice", options: "Slow=10;Fast=50" },
    { type: "change_settings", hide_gravity: true },
  );
  const ben = await person(room.url(), { name: "Ben" });
  await ben.press("World");
  await expect(ben.page.getByRole("checkbox", { name: SWITCH })).toBeDisabled();
  await ben.visit(room.url("host"));
  await ben.press("World");
  await ben.flip(SWITCH);
  // A second is three of the old units of time, as it was on the screen.
  expect(await room.settings()).toMatchObject({ gravity_strength: 90, speed: 1 });
  expect(await room.springs()).toMatchObject([{ stiffness: 45, damping: 3 }]);
  expect(await room.objects("controls")).toMatchObject([
    { min: 9, max: 90, step: 9 },
    { options: "Slow=0.3;Fast=1.5" },
  ]);
  await ben.flip(SWITCH);
  expect(await room.settings()).toMatchObject({ scale: null, gravity_strength: 90, speed: 1 });
  expect((await room.objects("controls"))[1].options).toBe("Slow=30;Fast=150");
});
