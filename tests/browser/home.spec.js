import { smallTargetsOn, violationsOn } from "./support/access.js";
import { trio } from "./support/scenes.js";
import { eventually, expect, LAPTOP, PHONE, test } from "./support/test.js";

const QUESTION = "You have company! What should they call you?";

const cardOf = (page, title) => page.locator(".cards > li", { has: page.getByText(title, { exact: true }) });
const pixelsOf = (card) => card.locator("canvas.drawn").evaluate((canvas) => canvas.toDataURL());
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

/** The runs that a page asks for from now on, by their scenes' names. One that is sent has none. */
function runsOf(page) {
  const runs = [];
  page.on("request", (request) => {
    const { pathname, searchParams } = new URL(request.url());
    if (pathname.endsWith("/run")) runs.push(searchParams.get("demo") ?? searchParams.get("scene"));
  });
  return runs;
}

/** How much of a card's width is red. */
const redShareOf = (card) =>
  card.locator("canvas.drawn").evaluate((canvas) => {
    const { width, height } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
    const columns = new Set();
    for (let at = 0; at < data.length; at += 4) if (data[at] > 2 * data[at + 1] + 50) columns.add((at / 4) % width);
    return columns.size / width;
  });

test("a card is cropped, moves while it is pointed at, and costs one run", async ({ ownServer, person }) => {
  const server = await ownServer.start(["--max-run-work", "5000000"]);
  const save = async (name, scene) => {
    const response = await fetch(`${server.origin}/api/v1/scenes/${encodeURIComponent(name)}`, {
      method: "PUT",
      body: JSON.stringify(scene),
    });
    expect(response.status, await response.text()).toBe(201);
  };
  const masses = [{ id: 1, x: 100, y: 500, radius: 30, colour: "ff0000" }];
  const world = { width: 900, height: 600, gravity: true };
  await save("Ball #1?", { settings: world, masses });
  await save("Dear", { settings: { ...world, time_step: 1e-6, auto_step: false }, masses });
  const rod = { id: 3, a: 1, b: 2, stiffness: 1, damping: 0, rest_length: 50, kind: "rod", release_key: "action" };
  await save("Held", { settings: world, masses: [...masses, { id: 2, x: 100, y: 550, fixed: true }], springs: [rod] });

  const ada = await person();
  const { page } = ada;
  const runs = runsOf(page);
  await page.goto(server.origin);
  await page.getByRole("link", { name: "Library", exact: true }).click();
  const ball = cardOf(page, "Ball #1?");
  expect(await redShareOf(ball), "the ball is a fifteenth of its world").toBeGreaterThan(0.15);
  const still = await pixelsOf(ball);
  expect(runs).toEqual([]);

  await ball.hover();
  await eventually(() => pixelsOf(ball)).not.toBe(still);
  await page.mouse.move(0, 0);
  await eventually(() => pixelsOf(ball)).toBe(still);

  await test.step("what a key would let go falls", async () => {
    const answer = page.waitForResponse(/\/run\?/);
    await cardOf(page, "Held").hover();
    const { columns, rows } = await (await answer).json();
    expect(Math.min(...rows.map((row) => row[columns.indexOf("y:1")]))).toBeLessThan(400);
  });

  await test.step("a run that the server refuses is not asked for again", async () => {
    const refused = page.waitForResponse((response) => response.url().includes("/run?") && !response.ok());
    await cardOf(page, "Dear").hover();
    await refused;
    await page.mouse.move(0, 0);
    await cardOf(page, "Dear").hover();
  });

  await test.step("the keyboard moves it too, unless motion is to be reduced", async () => {
    await ball.getByRole("link").focus();
    await ada.keyboard.press("Shift+Tab");
    await eventually(() => pixelsOf(ball)).not.toBe(still);
    expect(runs).toEqual(["Ball #1?", null, "Dear"]);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await eventually(() => pixelsOf(ball)).toBe(still);
    await page.emulateMedia({ colorScheme: "dark" });
    await eventually(() => pixelsOf(ball)).not.toBe(still);
    await expect(page.locator("canvas.playing")).toHaveCount(0);
  });

  await ball.getByRole("link", { name: "Play Ball #1?" }).click();
  await expect(page).toHaveURL(`${server.origin}/play/Ball%20%231%3F`);
  await expect(page).toHaveTitle(/^Ball #1\?/);
});

test("groups can be reached, and Back keeps the search and the place", async ({ server, person }) => {
  // Nothing needs to move, in a card or in the room.
  const ada = await person(null, { device: { ...LAPTOP, reducedMotion: "reduce" } });
  const { page } = ada;
  await page.goto(server.origin);
  const link = page.getByRole("link", { name: "Classic sketches" });
  await link.click();
  await expect(link).toHaveAttribute("aria-current");
  await expect(page.getByRole("heading", { name: "Classic sketches" })).toBeInViewport();
  const last = cardOf(page, "Worm race");
  await expect(last).toBeHidden();
  await page.getByRole("button", { name: /^Show all.*Classic sketches/ }).click();
  await last.scrollIntoViewIfNeeded();
  const top = await topOf(last);
  await last.getByRole("button").click();
  await ada.entered();

  await test.step("the gallery in a room has the links too, and they leave the key alone", async () => {
    const address = page.url();
    await ada.menu("Open from the gallery…");
    await ada.dialog.getByRole("navigation").getByRole("button", { name: "Creatures" }).click();
    await expect(ada.dialog.getByRole("heading", { name: "Creatures" })).toBeInViewport();
    await expect(ada.dialog.getByRole("navigation")).toBeInViewport();
    expect(page.url()).toBe(address);
  });

  await page.goBack();
  await expect(page.locator("#untouched-section"), "the page has grown above the cards").toBeVisible();
  await expect(last.getByRole("button")).toBeFocused();
  expect(Math.abs((await topOf(last)) - top)).toBeLessThanOrEqual(1);

  await page.locator("#search").fill("cradle");
  await page.getByRole("link", { name: "Play Newton's cradle" }).click();
  await expect(page).toHaveURL(`${server.origin}/play?demo=newtons-cradle`);
  await page.goBack();
  await expect(page.locator("#search")).toHaveValue("cradle");
  await expect(page.locator("#demos strong")).toHaveText(["Newton's cradle"]);

  await page.goto(`${server.origin}/?again`);
  await expect(cardOf(page, "Jelly")).toBeVisible();
  await expect(page.locator("#search")).toHaveValue("");
});

test("a newcomer is asked their name once, when they have company", async ({ server, person }) => {
  const room = await server.room(trio());
  const ada = await person(room.url(), { name: "" });
  const ben = await person(room.url(), { name: "", device: PHONE });
  for (const member of [ada, ben]) await expect(member.field(QUESTION)).toBeVisible();
  expect([...(await violationsOn(ben.page)), ...(await smallTargetsOn(ben.page))]).toEqual([]);

  await test.step("the room goes on behind the question", async () => {
    await ada.keyboard.press("m");
    await ada.click([100, 100]);
    await eventually(() => room.masses()).toHaveLength(4);
  });
  await ada.type(QUESTION, "  Ada ");
  await eventually(() => ben.other()).toMatchObject({ name: "Ada" });
  await ben.press("Skip");
  for (const member of [ada, ben]) await expect(member.field(QUESTION)).toBeHidden();
  expect(await ada.page.evaluate(() => localStorage["springroom.name"])).toBe('"Ada"');

  await ben.page.reload();
  await ben.entered();
  // Whoever came later has been asked by now, so Ben would have been.
  const cy = await person(room.url(), { name: "" });
  await expect(cy.field(QUESTION)).toBeVisible();
  await expect(ben.field(QUESTION)).toBeHidden();
});
