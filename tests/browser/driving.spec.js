import { readFileSync } from "node:fs";
import { fromRoot } from "./support/server.js";
import { eventually, expect, PHONE, test } from "./support/test.js";

/** Two weights that hang at 200. The second is on a winch, with a catch. */
const WEIGHTS = `#1.0 *** XSpringies data file
frce 0 1 10 0
+format 3
+scene speed 10
mass 1 200 400 0 0 -1 0
mass 2 200 200 0 0 1 0
mass 3 440 400 0 0 -1 0
mass 4 440 200 0 0 1 0
spng 1 1 2 200 20 200
spng 2 3 4 200 20 200
+spng 2 pull_key left relax_key right pull 0.5 release_key action
`;

/** The middle of one of the buttons for a machine's keys. */
async function middleOf(person, name) {
  const { x, y, width, height } = await person.button(name).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

test("two people each work a machine, by keys and by touch, and keys never stick", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(WEIGHTS);
  const ada = await person(room.url());
  const ben = await person(room.url("edit", network.origin), { name: "Ben", device: PHONE });
  const heightOf = (index) => eventually(async () => Math.round((await room.masses())[index].y));
  const drivers = () =>
    eventually(() =>
      ada.read(({ room }) => Object.fromEntries(room.taken.map((it) => [room.nameOf(it.member), it.id]))),
    );

  await ada.click([200, 300]);
  await ada.expand("Keys");
  await ada.pick("Pull key", "Up");
  await ada.click([320, 100]);
  await ada.keyboard.down("ArrowUp");
  await heightOf(1).toBe(260);
  await drivers().toEqual({ Ada: 2 });
  expect(await ada.read(({ crosshair }) => crosshair)).toBeNull();
  await ada.page.evaluate(() => dispatchEvent(new Event("blur")));
  await heightOf(1).toBe(200);
  await ada.keyboard.up("ArrowUp");
  await ada.keyboard.press("a");
  expect(await ada.read(({ tools }) => tools.name), "a driver's letters choose no tool").toBe("select");
  for (const taken of [4, 2]) {
    await ada.press("Drive another machine");
    await drivers().toEqual({ Ada: taken });
  }
  await ada.keyboard.down("w");
  await heightOf(1).toBe(260);

  await expect(ben.page.locator(".drive-key:visible")).toHaveCount(3);
  const [left, right, action] = await Promise.all(["Left", "Right", "Action"].map((name) => middleOf(ben, name)));
  await ben.touch("touchStart", left);
  await heightOf(3).toBe(300);
  await drivers().toEqual({ Ada: 2, Ben: 4 });
  await ben.touch("touchMove", right);
  await heightOf(3).toBe(200);
  await ben.touch("touchMove", left);

  network.cut();
  await drivers().toEqual({ Ada: 2 });
  network.restore();
  await drivers().toEqual({ Ada: 2, Ben: 4 });
  await heightOf(3).toBe(300);
  await ben.touch("touchStart", left, action);
  await expect(ben.page.locator(".drive-key.held")).toHaveCount(2);
  await heightOf(3).toBeLessThan(50);
  await ben.touch("touchCancel");
  await expect(ben.page.locator(".drive-key.held")).toHaveCount(0);

  await ada.keyboard.press("Escape");
  await drivers().toEqual({ Ben: 4 });
  await heightOf(1).toBe(200);
  await ada.keyboard.up("w");
  await ada.keyboard.press("Space");
  await expect(ada.button("Play")).toBeVisible();
  await ada.press("Undo");
  expect((await room.springs())[0].pull_key, "the last edit was the binding").toBeUndefined();
  await expect(ada.button("Drive")).toBeHidden();
});

test("on a phone the camera keeps up with a cart, until the world is fitted", async ({ server, person }) => {
  const room = await server.room(readFileSync(fromRoot("demos/scenes/hill-cart.xsp")));
  await room.run({ type: "change_settings", speed: 12 });
  const ada = await person(room.url(), { device: PHONE });
  const view = () => ada.read(({ camera }) => camera.view);
  await ada.button("Drive").waitFor();
  expect((await view()).width).toBeGreaterThan(1260);

  await ada.touch("touchStart", await middleOf(ada, "Right"));
  await eventually(async () => (await room.masses())[0].x).toBeGreaterThan(1000);
  await eventually(async () => (await view()).x).toBeGreaterThan(900);
  expect((await view()).width).toBeLessThan(700);
  await ada.touch("touchEnd");
  await ada.press("Fit the world");
  await expect(ada.button("Follow the machine")).toHaveAttribute("aria-pressed", "false");
  expect((await view()).width).toBeGreaterThan(1260);
});
