import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { BUNDLE, bundle } from "../bundle/index.js";
import { filesIn } from "../bundle/sources.js";
import { trio } from "./support/scenes.js";
import { expect, test } from "./support/test.js";

/** Each page's address, and something that is there once it can be used. */
const PAGES = {
  home: async (server) => [server.origin, "#demos li"],
  join: async (server) => [`${server.origin}/join`, "#code:focus"],
  class: async (server) => [(await server.class(trio())).url, ".code"],
  write: async (server) => [`${server.origin}/write`, ".page-title"],
  play: async (server) => [`${server.origin}/play?demo=jelly`, "#room-actions .primary"],
  room: async (server) => [(await server.room(trio())).url("host"), "#save-state.saved"],
};

test("the bundle is that of today's sources", async () => {
  const fresh = await bundle();
  const stored = Object.fromEntries(filesIn(BUNDLE).map((path) => [path, readFileSync(join(BUNDLE, path), "utf8")]));
  const outdated = Object.keys({ ...fresh, ...stored }).filter((path) => fresh[path] !== stored[path]);
  expect(outdated, "run `npm run bundle`").toEqual([]);
});

for (const [name, prepare] of Object.entries(PAGES)) {
  test(`the ${name} page's first load is at most 120 KB, each file gzipped`, async ({ server, person }) => {
    const [url, ready] = await prepare(server);
    const { page } = await person();
    const requests = [];
    page.on("request", (request) => request.url().includes("/api/") || requests.push(request));
    await page.goto(url);
    await expect(page.locator(ready).first()).toBeVisible();
    const files = requests.filter((request) => request.url().startsWith("http"));
    const bodies = await Promise.all(files.map(async (request) => (await request.response()).body()));
    const bytes = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
    console.log(`${name}: ${files.length} files, ${bytes} bytes gzipped`);
    const script = files.find((request) => request.url().includes(`/assets/hashed/${name}-`));
    expect((await script.response()).headers()["cache-control"]).toContain("immutable");
    expect(bytes).toBeLessThanOrEqual(120_000);
  });
}

test("a part that fails to load comes when it is next wanted, and the inspector needs no loading", async ({
  server,
  person,
}) => {
  const room = await server.room(trio());
  const ada = await person(room.url());
  await ada.page.route("**/assets/**", (route) => route.abort());
  const refused = ada.page.waitForEvent("requestfailed", (request) => request.url().includes("/company-"));
  await person(room.url(), { name: "Ben" });
  await refused;
  await ada.keyboard.press("Control+a");
  await ada.type("Mass", "7", "Selected masses");
  expect((await room.masses()).map(({ mass }) => mass)).toEqual([7, 7, 7]);
  await ada.press("World");
  await expect(ada.notices).toContainText("Try again");
  await ada.press("Ground");

  await ada.page.unrouteAll();
  await expect(ada.page.locator(".members li")).toContainText("Ben");
  await ada.drag([
    [350, 60],
    [450, 60],
  ]);
  expect((await room.masses()).length).toBeGreaterThan(3);
  await ada.press("World");
  await expect(ada.field("Description")).toBeVisible();
});
