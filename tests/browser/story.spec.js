import { demo, demoPath } from "./support/scenes.js";
import { readScene } from "./support/server.js";
import { eventually, expect, test } from "./support/test.js";

test("two people build and run one bridge, and it outlives the server", async ({ ownServer, person }) => {
  const server = await ownServer.start();
  const bridge = readScene(demo("suspension-bridge"));
  const count = bridge.masses.length;

  const ada = await person();
  await ada.page.goto(server.origin);
  await ada.drop(demoPath("suspension-bridge"));
  await ada.entered();
  const room = server.roomAt(ada.page.url());
  await ada.press("Play", "Share");
  const link = await ada.field("Link").inputValue();
  expect(link).not.toContain(room.keys.host);
  await ada.press("Close");
  const ben = await person(link, { name: "Ben" });

  // The lowest mass of the deck falls and comes back up on both screens.
  const heights = bridge.masses.map(({ x, y, fixed }) => (fixed ? Infinity : y + Math.abs(x - 450)));
  const deck = heights.indexOf(Math.min(...heights));
  for (const watcher of [ada, ben]) {
    const ways = new Set();
    let last = (await watcher.shown())[deck][1];
    await eventually(async () => {
      const height = (await watcher.shown())[deck][1];
      if (Math.abs(height - last) < 0.5) return ways.size;
      ways.add(Math.sign(height - last));
      last = height;
      return ways.size;
    }).toBe(2);
  }

  await ben.press("Pause");
  const still = (await room.masses()).map(({ x, y }) => [x, y]);
  for (const watcher of [ada, ben]) await eventually(() => watcher.shown()).toEqual(still);

  for (const [builder, watcher, x, first] of [
    [ada, ben, 330, count],
    [ben, ada, 500, count + 2],
  ]) {
    await builder.press("Mass");
    await builder.click([x, 500]);
    await builder.click([x + 70, 500]);
    await builder.press("Spring");
    await builder.drag([
      [x, 500],
      [x + 70, 500],
    ]);
    await builder.press("Select");
    await builder.hold([
      [x, 500],
      [x, 440],
    ]);
    // Before it is let go.
    await eventually(async () => (await watcher.shown())[first]).toBeAt([x, 440]);
    expect(await watcher.colourAt([x, 440])).not.toBe(await watcher.colourAt([x + 20, 440]));
    await builder.letGo();
    await builder.saved();
  }

  const { name, bytes } = await ben.download("Download as .xsp");
  const result = readScene(bytes.toString());
  expect(name).toBe("Suspension-bridge.xsp");
  expect(result.masses).toHaveLength(count + 4);
  expect(result.masses[count]).toBeAt([330, 440]);
  expect(result.springs.slice(bridge.springs.length)).toMatchObject([
    { a: count + 1, b: count + 2 },
    { a: count + 3, b: count + 4 },
  ]);

  await server.stop();
  await expect(ada.banners).toContainText("Connection lost");
  await server.start();
  for (const member of [ada, ben]) await expect(member.saveState).toHaveText("Saved");
  expect(await room.text()).toBe(bytes.toString());
  await ada.press("Mass");
  await ada.click([450, 520]);
  await eventually(() => ben.shown()).toHaveLength(count + 5);
});
