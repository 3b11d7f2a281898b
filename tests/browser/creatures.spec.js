import { xsp } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const middleX = (places) => places.reduce((sum, [x]) => sum + x, 0) / places.length;

const ROOMS = {
  async "an empty classic room"(server, person) {
    const room = await server.room(xsp("frce 0 1 10 0", "kspr 50", "elas 0.6", "+format 1", "+scene wave_speed 0.2"));
    return { ada: await person(room.url()), room, grip: { wall_grip: 0 }, mass: 1 };
  },
  async "a new room"(server, person) {
    const ada = await person();
    return { ada, room: await ada.newRoom(server), grip: { friction: 1 }, mass: 3 };
  },
};

for (const [where, enter] of Object.entries(ROOMS)) {
  test(`the manual's first walker, built in ${where} with the editor alone, walks`, async ({ server, person }) => {
    const { ada, room, grip } = await enter(server, person);
    const [left, right, top] = [
      [140, 10],
      [260, 10],
      [200, 90],
    ];
    await ada.press("Chain");
    for (const place of [left, right, top, left, left]) await ada.drag([place]);

    await ada.press("Select");
    await ada.drag([[230, 50]]);
    await ada.press("Make a muscle");
    await expect(ada.page.getByRole("region", { name: "Wave" })).toContainText("needs a second muscle");
    await ada.drag([[170, 50]]);
    await ada.press("Make a muscle", "Help it walk");
    await expect(ada.button("Help it walk")).toBeHidden();
    const [base, ...legs] = await room.springs();
    expect(base.muscle).toBeUndefined();
    expect(legs).toMatchObject([{ muscle: 0.5 }, { muscle: 0.5, muscle_phase: 0.25 }]);
    expect(await room.masses()).toMatchObject(Array(3).fill({ ...grip, velocity_kept: 0.7 }));
    expect(await room.text()).toContain("wave_reverses 1");

    await room.run({ type: "change_settings", speed: 15 });
    await ada.press("Play");
    // Further than its own length, which no stretching or toppling on the spot would give.
    await eventually(async () => middleX(await ada.shown())).toBeGreaterThan(200 + 130);
  });

  test(`a snake built in ${where} with the editor alone follows the pointer`, async ({ server, person }) => {
    const { ada, room, mass } = await enter(server, person);
    const places = [
      [100, 400],
      [160, 400],
      [220, 400],
      [280, 400],
    ];
    await ada.press("Chain");
    for (const place of [...places, places[3]]) await ada.drag([place]);
    await ada.menu("Select all");
    await ada.flip("One-way");
    await ada.type("Rest length", "0");
    await ada.type("Stiffness", String(5 * mass));
    await ada.type("Damping", String(mass));
    await ada.expand("Motion");
    await ada.type("Velocity kept", "0.02");
    await ada.keyboard.press("Escape");
    await ada.keyboard.press("Escape");
    await ada.drag([places[0]]);
    await ada.expand("Driver and food");
    await ada.pick("Driver", "Follows a pointer");
    expect(await room.springs()).toMatchObject([1, 2, 3].map((a) => ({ a, b: a + 1, one_way: 1, rest_length: 0 })));

    await ada.press("Play");
    for (const target of [
      [500, 200],
      [250, 300],
    ]) {
      await ada.moveTo(target, 5);
      await eventually(async () => (await ada.shown())[0]).toBeAt(target, 1);
      // At rest, each of the three links sags by its weight over its stiffness.
      await eventually(async () => (await ada.shown())[3]).toBeAt([target[0], target[1] - 3 * (10 / 5)], 2);
    }
  });
}
