import { readFile } from "node:fs/promises";
import { violationsOn } from "./support/access.js";
import { trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

test("a watcher makes a clip of the last seconds in one press, and then of a span of the history", async ({
  server,
  person,
}) => {
  const room = await server.room(trio("frce 0 1 10 0"));
  await room.run({ type: "play" });
  const ada = await person(room.url("view"));
  await eventually(async () => (await room.masses())[2].y).toBeLessThan(370);
  await room.run({ type: "pause" });
  const dialog = ada.page.getByRole("dialog", { name: "Clip" });
  const shownWidth = () => dialog.getByRole("img").evaluate((image) => image.naturalWidth);
  const nextQuery = async (press) => {
    const [request] = await Promise.all([ada.page.waitForRequest(/clip\.gif/), ada.button(press).click()]);
    return Object.fromEntries(new URL(request.url()).searchParams);
  };

  // An answer that is cut off must not pass for a clip.
  const cutOff = 'data: {"type":"queued","to":400000}\n\ndata: {"type":"progress","percent":40}\n\n';
  await ada.page.route(/clip\.gif/, (route) => route.fulfill({ body: cutOff }), { times: 1 });
  await ada.button("Make a clip").click();
  await expect(dialog.getByRole("status")).toContainText("The connection was lost");
  expect((await nextQuery("Try again")).to).toBe("400000");
  await eventually(shownWidth).toBe(640);
  expect(await violationsOn(ada.page)).toEqual([]);
  const [file] = await Promise.all([ada.page.waitForEvent("download"), ada.button("Download GIF").click()]);
  expect(file.suggestedFilename()).toBe("clip.gif");
  expect((await readFile(await file.path())).subarray(0, 6).toString()).toBe("GIF89a");
  await ada.keyboard.press("Escape");

  await ada.keyboard.press("y");
  await ada.button("Clip…").click();
  const slider = ada.page.getByRole("slider", { name: "Moment" });
  await slider.press("End");
  for (let step = 0; step < 3; step++) await slider.press("ArrowLeft");
  const { from, to } = await nextQuery("Make a clip of 0.3 s");
  expect(to - from).toBe(300_000);
  await eventually(shownWidth).toBe(640);
});
