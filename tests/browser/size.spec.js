import { gzipSync } from "node:zlib";
import { trio } from "./support/scenes.js";
import { expect, test } from "./support/test.js";

/** Each page's address, and something that is there once it can be used. */
const PAGES = {
  home: async (server) => [server.origin, "#demos li"],
  join: async (server) => [`${server.origin}/join`, "#code:focus"],
  class: async (server) => [(await server.class(trio())).url, ".code"],
  room: async (server) => [(await server.room(trio())).url("host"), "#save-state.saved"],
};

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
    expect(files.map((request) => new URL(request.url()).pathname)).toContain(`/assets/${name}.js`);
    expect(bytes).toBeLessThanOrEqual(120_000);
  });
}
