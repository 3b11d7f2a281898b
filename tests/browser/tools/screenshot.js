// Takes the README's picture afresh: `npm run screenshot`.

import { demo } from "../support/scenes.js";
import { fromRoot } from "../support/server.js";
import { eventually, LAPTOP, test } from "../support/test.js";

test("two people in a busy room", async ({ server, person }) => {
  const room = await server.room(demo("suspension-bridge"));
  const host = await person(room.url("host"), { name: "Host", device: { ...LAPTOP, deviceScaleFactor: 1.5 } });
  const guest = await person(room.url(), { name: "Friend" });

  await guest.press("Shapes", "Wheel");
  await guest.drag([
    [450, 440],
    [505, 440],
  ]);
  await guest.press("Shapes", "Cloth");
  await guest.drag([
    [740, 525],
    [870, 420],
  ]);
  await host.press("Shapes", "Jelly");
  await host.drag([
    [40, 525],
    [150, 445],
  ]);
  await guest.click([450, 60]);
  await guest.press("Pull");
  await guest.hold([
    [490, 200],
    [520, 110],
  ]);
  await room.run({ type: "step", count: 130 });
  await eventually(() => host.read(({ room }) => room.status.at_start)).toBe(false);
  await host.moveTo([450, 540]);
  await host.page.locator(".cursor").waitFor();
  await host.page.screenshot({ path: fromRoot("docs/screenshot.png"), animations: "disabled" });
});
