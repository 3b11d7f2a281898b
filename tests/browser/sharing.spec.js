import { once } from "node:events";
import { createServer } from "node:http";
import axe from "axe-core";
import { CONTROLS, lab } from "./support/lab.js";
import { eventually, expect, test } from "./support/test.js";

const ADMIN = "sixteen-or-more-characters";
const WEIGHT = 2;
const BOB = 4;

async function copiesOn(server) {
  const metrics = await (await fetch(`${server.origin}/metrics`)).text();
  return Number(metrics.match(/^springroom_copies (\d+)/m)[1]);
}

/** The editor of the play page in a tab or a frame, once it has its copy. */
async function copyIn(frame) {
  await expect(frame.getByRole("button", { name: "Remix" })).toBeVisible();
  const editor = await frame.evaluateHandle(async () => (await import("/assets/play.js")).editor);
  return {
    editor,
    isRunning: () => editor.evaluate(({ room }) => room.status.running),
    load: () => editor.evaluate(({ scene }, id) => scene.get(id).mass, WEIGHT),
    holding: () => editor.evaluate(({ room }) => [...room.members.values()].map(({ holding }) => holding)),
    async setLoad(grams) {
      await frame.getByRole("textbox", { name: "Load" }).fill(String(grams));
      await frame.getByRole("textbox", { name: "Load" }).press("Enter");
      await eventually(this.load).toBe(grams / 1000);
    },
  };
}

test("a page on another origin embeds a scene, and its two visitors do not disturb each other", async ({
  ownServer,
  person,
}) => {
  const server = await ownServer.start();
  const origin = `http://classroom.test:${server.port}`;
  const room = await server.room(lab(CONTROLS[0]));
  const author = await person(room.url("host", origin));
  await author.press("Share", "Play page");
  await author.dialog.getByRole("button", { name: "Save to the library…" }).click();
  await author.field("Name").fill(`A "lab" & more?`);
  await author.keyboard.press("Enter");
  const snippet = await author.field("HTML to embed").inputValue();
  await author.page.close();

  const gap = '<div style="height: 3000px"></div>';
  const course = `<!doctype html><title>Course</title>${gap}${snippet.replace("lazy", "eager")}${gap}`;
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(course));
  await once(site.listen(0, "127.0.0.1").unref(), "listening");
  async function visit() {
    const { page } = await person(undefined, { name: "" });
    await page.addInitScript(() => {
      for (const name of ["getItem", "setItem"]) Storage.prototype[name] = (key) => top !== self && reportError(key);
    });
    await page.goto(`http://127.0.0.1:${site.address().port}`);
    const element = page.locator("iframe");
    return { page, element, frame: await (await element.elementHandle()).contentFrame() };
  }
  const [ada, ben] = [await visit(), await visit()];
  await ada.element.scrollIntoViewIfNeeded();
  const adas = await copyIn(ada.frame);
  await expect(ben.frame.locator("#entry-title")).toHaveText("Lab");
  expect(await copiesOn(server)).toBe(1);
  await ben.element.scrollIntoViewIfNeeded();
  const bens = await copyIn(ben.frame);
  await eventually(adas.isRunning).toBe(true);

  await adas.setLoad(300);
  await ada.frame.getByRole("button", { name: "Pause" }).click();
  await eventually(adas.isRunning).toBe(false);
  await ada.frame.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  const at = await adas.editor.evaluate(({ camera, scene }, id) => camera.toScreen(scene.get(id)), BOB);
  await ada.frame.locator("canvas").first().hover({ position: at, force: true });
  await ada.page.mouse.down();
  await ada.frame
    .locator("canvas")
    .first()
    .hover({ position: { x: at.x + 30, y: at.y - 30 }, force: true });
  await eventually(adas.holding).toEqual([[BOB]]);
  expect([await bens.isRunning(), await bens.load(), await bens.holding()]).toEqual([true, 0.1, [[]]]);
  await ada.page.mouse.up();
  await ada.frame.getByRole("button", { name: "Restart" }).click();
  await eventually(adas.isRunning).toBe(true);

  // The wheel scrolls the course page. Out of sight, a copy that was played with pauses, and any other goes.
  await ada.frame.locator("canvas").first().hover({ force: true });
  await ada.page.mouse.wheel(0, 2000);
  await ben.page.evaluate(() => scrollTo(0, 0));
  await eventually(adas.isRunning).toBe(false);
  await eventually(() => copiesOn(server)).toBe(1);
  for (const { element } of [ada, ben]) await element.scrollIntoViewIfNeeded();
  await eventually(adas.isRunning).toBe(true);
  await eventually(() => copiesOn(server)).toBe(2);
  await ben.page.close();
  await eventually(() => copiesOn(server)).toBe(1);

  const [tab] = await Promise.all([
    ada.page.waitForEvent("popup"),
    ada.frame.getByRole("button", { name: "Remix" }).click(),
  ]);
  await tab.waitForURL(/\/r\/\w+#\w+/, { waitUntil: "commit" });
  expect((await server.roomAt(tab.url()).masses()).map(({ mass }) => mass)).toEqual([1, 0.3, 1, 0.2]);
  site.closeAllConnections();
  site.close();
});

test("a view link leads to a copy, which outlasts a restart without WebSockets and under --admin-only", async ({
  ownServer,
  person,
}) => {
  const server = await ownServer.start();
  const room = await server.room(lab(CONTROLS[0]));
  const before = await room.text();
  const ada = await person(undefined, { device: { viewport: { width: 360, height: 640 } } });
  await ada.page.addInitScript(() => {
    if (location.pathname.endsWith("/play")) globalThis.WebSocket = undefined;
  });
  await ada.visit(room.url("view"));
  await ada.page.getByRole("link", { name: "Play with a copy" }).click();
  const copy = await copyIn(ada.page);
  await eventually(copy.isRunning).toBe(true);
  await copy.setLoad(250);
  await ada.page.evaluate(axe.source);
  expect((await ada.page.evaluate(() => axe.run())).violations.map(({ id }) => id)).toEqual([]);

  await server.stop();
  await server.start(["--admin-only", "--admin-key", ADMIN]);
  await ada.page.waitForFunction(({ connection, room }) => connection.joins > 1 && room.status.running, copy.editor);
  expect([await copy.load(), await room.text()]).toEqual([0.25, before]);

  // In the smallest frame every button is in sight, and none lies on another.
  await ada.page.setViewportSize({ width: 320, height: 240 });
  for (const name of ["Restart", "Pause", "Controls"]) await ada.button(name).click({ trial: true });
  await ada.button("Remix").click();
  const [download] = await Promise.all([ada.page.waitForEvent("download"), ada.button("Download").click()]);
  expect(download.suggestedFilename()).toBe("Lab.xsp");
});
