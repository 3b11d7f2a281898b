// What Back to start returns to, after people have handled a scene that has run.

import { A, B, C, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

test("once a room has run, drags leave the design alone, and Back to start ends them", async ({ server, person }) => {
  const room = await server.room(trio("frce 0 1 10 0", "step 0.1"));
  const design = await room.text();
  const ada = await person(room.url());
  const run = () => room.run({ type: "step", count: 2 });
  const isHolding = () => ada.read(({ held }) => held.inHand.size > 0);
  async function goBack() {
    await room.run({ type: "back_to_start" });
    await eventually(() => ada.shown()).toEqual([A, B, C]);
    expect(await room.text()).toBe(design);
  }

  await test.step("a drag and a nudge while paused", async () => {
    await run();
    await ada.drag([C, [500, 450]]);
    await expect(ada.notices).toContainText("Moved for this run only");
    await ada.keyboard.press("ArrowLeft");
    await ada.saved();
    expect((await room.masses())[2].x).toBeLessThan(499.5);
    await goBack();
  });

  await test.step("a pause during a drag", async () => {
    await ada.hold([C, [500, 450]]);
    await eventually(isHolding).toBe(true);
    await room.run({ type: "play" });
    await eventually(() => ada.read(({ room }) => room.status.at_start)).toBe(false);
    await room.run({ type: "pause" });
    await eventually(() => ada.read(({ room }) => room.status.running)).toBe(false);
    await ada.letGo();
    await ada.saved();
    await goBack();
  });

  for (const tool of ["Select", "Pull"]) {
    await test.step(`Back to start during a drag with ${tool}`, async () => {
      await run();
      await ada.press(tool);
      await ada.hold([C, [500, 450]]);
      await eventually(isHolding).toBe(true);
      await ada.saved();
      await goBack();
      await ada.moveTo([450, 300], 3);
      expect(await ada.read(({ overlay }) => overlay.tug)).toBeUndefined();
      await ada.letGo();
      await ada.saved();
      expect([await ada.shown(), await room.text()]).toEqual([[A, B, C], design]);
    });
  }
});
