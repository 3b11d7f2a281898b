import { eventually, expect, test } from "./support/test.js";

const middleX = (places) => places.reduce((sum, [x]) => sum + x, 0) / places.length;
const height = (places) => Math.max(...places.map(([, y]) => y));

test("the gallery's walker walks in a new room, trains there, and can be pasted back home", async ({
  server,
  person,
}) => {
  const ada = await person();
  const room = await ada.newRoom(server);
  await ada.menu("Open from the gallery…");
  await ada.press("Insert");
  await ada.page.getByRole("dialog").getByText("Walker", { exact: true }).click();
  await eventually(() => ada.selection()).toHaveLength(27);
  const start = await ada.shown();

  await room.run({ type: "change_settings", speed: 40 }, { type: "play" });
  await eventually(async () => middleX(await ada.shown())).toBeGreaterThan(middleX(start) + 150);
  await room.run({ type: "pause" });
  expect(height(await ada.shown())).toBeGreaterThan(0.7 * height(start));
  // With its muscles in step it only bobs, so that training soon finds something better.
  const muscles = (await ada.selection()).slice(-8);
  await room.run({ type: "back_to_start" }, { type: "change_springs", ids: muscles, muscle_phase: 0 });
  const fitted = await room.springs();

  const panel = ada.page.getByRole("region", { name: "Training" });
  await ada.press("Train it");
  await expect(panel).toContainText(/Trial \d+ of 1,000/);
  const gain = async () => {
    const headers = { Authorization: `Bearer ${room.keys.host}` };
    const response = await fetch(`${server.origin}/api/v1/rooms/${room.id}/training`, { headers });
    const { best, first } = await response.json();
    return best - first;
  };
  // Training gives way to everything else on the machine.
  await expect.poll(gain, { intervals: [100] }).toBeGreaterThan(10);
  await ada.press("Stop");
  await expect(panel).toContainText("It has the best gait");
  expect(await room.springs()).not.toEqual(fitted);
  await ada.keyboard.press("Control+z");
  await eventually(() => room.springs()).toEqual(fitted);

  await ada.menu("Select all");
  await ada.menu("Copy");
  const home = await server.room("frce 0 1 0.3 0\n");
  await ada.visit(home.url());
  await ada.menu("Paste");
  await eventually(() => home.springs()).toHaveLength(fitted.length);
  const muscle = (await home.springs()).at(-1);
  expect(Number(muscle.stiffness)).toBeCloseTo(0.2, 9);
  expect(Number(muscle.own_speed)).toBeCloseTo(0.01, 9);
});
