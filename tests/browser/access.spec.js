import { smallTargetsOn, violationsOn } from "./support/access.js";
import { demo, trio, trioWith } from "./support/scenes.js";
import { expect, LAPTOP, PHONE, test } from "./support/test.js";

/** Goes through the pages and everything that opens on them, and calls `check` at each. */
async function tour(server, ada, check) {
  await ada.page.goto(server.origin);
  await expect(ada.page.locator("#demos li").first()).toBeVisible();
  await check("the home page");
  await ada.visit((await server.room()).url());
  await check("an empty room");

  await ada.visit((await server.room(trio("frce 0 1 10 0", "step 0.1", "spng 2 2 3 90000 0 200"))).url("host"));
  await ada.press("Play");
  await expect(ada.button("Show me")).toBeVisible();
  await ada.menu("Select all");
  const fold = ada.button("3 masses, 2 springs");
  if ((await fold.getAttribute("aria-expanded")) === "false") await fold.click();
  await check("the inspector and a banner");
  await fold.click();
  await ada.press("Shapes", "Menu");
  await check("the menu and the shapes");
  await ada.keyboard.press("Escape");

  for (const item of ["World settings", "Table of objects", "View settings", "Help and shortcuts"]) {
    await ada.menu(item);
    await check(item);
  }
  await ada.press("Close", "Close the panel", "Who is here: 1");
  await check("the members");
  await ada.press("Speed 3");
  await check("the speeds");
  await ada.press("Share");
  await expect(ada.field("Link")).toBeVisible();
  await check("sharing");

  const parts = ["+mass 1 driver forage radius 9 colour ff0000 hover_kick 1", "+spng 1 muscle 0.5 one_way 1"];
  await ada.visit(
    (await server.room(trioWith("+scene tool construct", '+scene description "Try it."', ...parts))).url(),
  );
  await expect(ada.page.locator(".wave-chart circle")).toBeVisible();
  await check("the wave, foraging, the modes and a description");
  await ada.menu("Select all");
  const parted = ada.button("3 masses, 1 spring");
  if ((await parted.getAttribute("aria-expanded")) === "false") await parted.click();
  for (const summary of await ada.page.locator("#inspector summary:visible").all()) await summary.click();
  await check("every group of parts");

  const pinned = ["+control 1 masses 1", '+control 1 property mass style choice options "Light=1;Heavy=5"'];
  await ada.visit((await server.room(trio("+format 3", '+note 1 text "Hello"', ...pinned))).url("host"));
  await ada.menu("Controls and readouts");
  await ada.page.locator("#drawer .collapse-toggle").click();
  await check("editing a control");

  await ada.visit((await server.room(demo("lesson-damping"))).url());
  await ada.press("Single step");
  await check("the energy accounts");
  await ada.page.getByRole("tab", { name: "Ruler and more" }).click();
  for (const name of ["Ruler", "Stopwatch"]) await ada.flip(name);
  await ada.page.getByRole("tab", { name: "Graph" }).click();
  await ada.press("Cursors");
  await check("the graph, the ruler and the stopwatch");
}

/** The same for a class, and for what opens over a pupil's room. */
async function classTour(server, ada, check) {
  const { code, url } = await server.class(trio());
  await ada.page.goto(`${server.origin}/join`);
  await check("joining");
  await ada.join(`${server.origin}/join#${code}`, "Ada");
  await ada.press("Table");
  await ada.field("x").fill("1");
  await ada.keyboard.press("Enter");
  await expect(ada.button("Remove Ada: 1,")).toBeVisible();
  await check("the class table");
  await ada.press("Close");
  await ada.menu("History and versions");
  await expect(ada.button("Replay")).toBeVisible();
  await check("the history");
  await ada.page.goto(url);
  await expect(ada.page.locator(".pupil")).toBeVisible();
  await check("the dashboard");
}

const checkPhone = (ada) => async (place) => {
  expect.soft(await violationsOn(ada.page), place).toEqual([]);
  expect.soft(await smallTargetsOn(ada.page), place).toEqual([]);
};

test("axe finds nothing serious on a laptop in the light theme", async ({ server, person }) => {
  const ada = await person(null, { device: LAPTOP });
  await tour(server, ada, async (place) => expect.soft(await violationsOn(ada.page), place).toEqual([]));
});

test("axe finds nothing serious on a phone in the dark theme, and targets are 44 px", async ({ server, person }) => {
  const ada = await person(null, { device: { ...PHONE, colorScheme: "dark" } });
  await tour(server, ada, checkPhone(ada));
});

test("the same holds for a class's pages and the history", async ({ server, person }) => {
  const ada = await person(null, { device: PHONE });
  await classTour(server, ada, checkPhone(ada));
});

test("no two controls overlap, and none leaves the window, at any width", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url(), { device: { hasTouch: true } });
  const unseenTools = () => ada.page.locator("#tools").evaluate((bar) => bar.scrollWidth - bar.clientWidth);
  for (const [width, height] of [
    [320, 568],
    [360, 740],
    [390, 844],
    [600, 900],
    [667, 375],
    [760, 1024],
    [844, 390],
    [1000, 700],
    [1100, 700],
  ]) {
    await ada.page.setViewportSize({ width, height });
    const boxes = await ada.page
      .locator("#chrome > .floating:not(#tools) button:visible, #tools")
      .evaluateAll((bars) => bars.map((bar) => ({ id: bar.title || bar.id, ...bar.getBoundingClientRect().toJSON() })));
    expect(boxes.length).toBeGreaterThan(10);
    const faults = boxes.filter(
      (a) =>
        a.left < 0 ||
        a.right > width ||
        a.bottom > height ||
        boxes.some((b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    );
    expect
      .soft(
        faults.map(({ id }) => id),
        `at ${width}`,
      )
      .toEqual([]);
    const tools = boxes.find(({ id }) => id === "tools");
    expect.soft((tools.left + tools.right) / 2, `the tools' middle at ${width}`).toBeCloseTo(width / 2, 0);
    if (width === 360 || width === 390) expect.soft(await unseenTools(), `tools out of sight at ${width}`).toBe(0);
  }

  await room.run({ type: "change_settings", food_mode: true });
  await expect(ada.button("Feed")).toBeVisible();
  for (const width of [360, 390]) {
    await ada.page.setViewportSize({ width, height: 800 });
    expect.soft(await unseenTools(), `tools out of sight beside Feed at ${width}`).toBe(0);
  }
});
