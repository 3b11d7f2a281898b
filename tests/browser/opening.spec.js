// How a page is fetched, counted in requests on the wire. tools/bench-load.js has the times.

import { asPupil, lessonClass } from "./support/pupils.js";
import { demo, trio } from "./support/scenes.js";
import { eventually, expect, test } from "./support/test.js";

const isSocket = (path) => path.includes("/ws?");

/** Holds back the requests that match, until `release` is called. */
async function holdBack(page, pattern) {
  const held = [];
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(pattern, async (route) => {
    held.push(route.request().url().split("/").at(-1).split("-")[0]);
    await released;
    await route.continue();
  });
  return { held, release };
}

test("the socket opens before the script has come, and a scene's late parts are asked for all at once", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(demo("hill-cart"));
  const ada = await person();
  const late = await holdBack(ada.page, /hashed\/(?!room|connect|rolldown)/);
  const script = await holdBack(ada.page, /hashed\/room-imports/);
  await ada.page.goto(room.url("edit", network.origin), { waitUntil: "commit" });
  await eventually(() => network.requests.some(isSocket)).toBe(true);
  script.release();

  const parts = ["looks", "machines", "shared"];
  await eventually(() => late.held.toSorted()).toEqual(parts);
  late.release();
  await expect(ada.page.locator("#drive")).toBeVisible();
  expect(late.held.toSorted()).toEqual(parts);
  expect(network.requests.filter(isSocket)).toHaveLength(1);
});

test("a lesson opens in at most 15 requests, is never seen without its layout, and opens again with no file fetched", async ({
  server,
  network,
  person,
}) => {
  const { page } = await person();
  const path = await asPupil(page.context(), await lessonClass(server, "lesson-hooke"), "Ada");
  await page.addInitScript(() => {
    const look = () => {
      globalThis.flashed ||= Boolean(document.querySelector("body:not(.in-lesson) #entry-screen[hidden]"));
      requestAnimationFrame(look);
    };
    look();
    // Only the layout may take the entry screen down here, however slow the machine is.
    const { setTimeout: later } = globalThis;
    globalThis.setTimeout = (work, ms, ...rest) => later(work, ms === 2000 ? 60_000 : ms, ...rest);
  });
  async function open() {
    network.requests.length = 0;
    await page.goto("about:blank");
    await page.goto(network.origin + path);
    await expect(page.locator("#entry-screen")).toBeHidden();
    await expect(page.locator("#lesson h2").first()).not.toBeEmpty();
    expect(await page.evaluate(() => globalThis.flashed)).toBe(false);
    return network.requests.filter((request) => request.startsWith("/assets/"));
  }
  expect((await open()).filter((file) => !file.includes("/hashed/"))).toEqual([]);
  expect(network.requests.length).toBeLessThanOrEqual(15);
  expect(await open()).toEqual([]);
});

test("after an upgrade, a page that lacks a part reloads with its view and selection, but not while it is in use", async ({
  server,
  network,
  person,
}) => {
  const room = await server.room(trio());
  const ada = await person(room.url("edit", network.origin));
  const { page } = ada;
  let loads = 0;
  page.on("load", () => loads++);
  await page.route(/hashed\/(world-settings|instruments)-/, (route) => route.fulfill({ status: 404 }));
  await page.route(/\/r\/[^/]+$/, async (route) => {
    if (route.request().isNavigationRequest()) return route.continue();
    const response = await route.fetch().catch(() => undefined);
    if (!response) return route.abort();
    await route.fulfill({ body: (await response.text()).replaceAll("/hashed/room-", "/hashed/room-new") });
  });

  // A network's sign-in page is no new version.
  await page.route(/\/r\/[^/]+$/, (route) => route.fulfill({ body: "<h1>Sign in</h1>" }), { times: 1 });
  await Promise.all([page.waitForEvent("requestfinished", (it) => it.url().includes("/r/")), ada.press("World")]);

  await ada.keyboard.press("Control+a");
  await ada.press("Zoom in");
  const state = () => ada.read(({ camera, selection }) => [camera.view, [...selection]]);
  const before = await state();

  // A field fetches its tooltip when it gets the focus.
  await ada.field("Mass", "Selected masses").fill("7");
  await expect(ada.notices).toContainText("only after a reload");
  await ada.keyboard.press("Enter");
  await ada.saved();

  // Only the page has an edit that was held back.
  network.cut();
  await expect(ada.saveState).toHaveText("Offline");
  await ada.button("Delete").click();
  await room.run({ type: "change_masses", ids: [1], elasticity: 0.5 });
  network.restore();
  await page.evaluate(() => dispatchEvent(new Event("online")));
  await expect(ada.banners).toContainText("held back");
  await ada.notices.evaluate((list) => list.replaceChildren());
  await ada.press("World");
  await expect(ada.notices).toContainText("only after a reload");
  await ada.press("Discard it");
  expect(loads).toBe(0);

  await Promise.all([page.waitForEvent("load"), ada.button("World").click()]);
  await ada.entered();
  await expect(ada.notices).toContainText("this page was reloaded");
  expect(await state()).toEqual(before);
  expect((await room.masses()).map(({ mass }) => mass)).toEqual([7, 7, 7]);
});
