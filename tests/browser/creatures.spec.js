import { eventually, expect, test } from "./support/test.js";

const middleX = (places) => places.reduce((sum, [x]) => sum + x, 0) / places.length;

test("the manual's first walker, built in an empty room with the editor alone, walks", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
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
  expect(await room.masses()).toMatchObject(Array(3).fill({ wall_grip: 0, velocity_kept: 0.7 }));
  expect(await room.text()).toContain("wave_reverses 1");

  await room.run({ type: "change_settings", speed: 15 });
  await ada.press("Play");
  // Further than its own length, which no stretching or toppling on the spot would give.
  await eventually(async () => middleX(await ada.shown())).toBeGreaterThan(200 + 130);
});

test("a snake built in an empty room with the editor alone follows the pointer", async ({ server, person }) => {
  const ada = await person();
  const room = await ada.newRoom(server);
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
  await ada.type("Stiffness", "5");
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
    // At rest, each of the three links sags by gravity over stiffness.
    await eventually(async () => (await ada.shown())[3]).toBeAt([target[0], target[1] - 3 * (10 / 5)], 2);
  }
});
