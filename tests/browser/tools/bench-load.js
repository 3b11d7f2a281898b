// Times the opening of each page over a slow network, from the bundle and from the sources: `npm run bench -- bench-load`.

import { setTimeout as sleep } from "node:timers/promises";
import { Network } from "../support/network.js";
import { asPupil, lessonClass } from "../support/pupils.js";
import { demo } from "../support/scenes.js";
import { expect, test } from "../support/test.js";

const ROUND_TRIP_MS = 100;
const BITS_PER_SECOND = 5e6;
/** Of the bundle. The sources take so long that they are visited once. */
const ROUNDS = 3;
/** A page has all that it needs once it has asked for nothing for this long. */
const IDLE_MS = 400;

const IN_ROOM = "body:has(#entry-screen[hidden])";
const roomOf = (text, shown = "#tools") => ({
  usable: `${IN_ROOM} #save-state.saved`,
  shown,
  path: async (server) => (await server.room(text)).url("host", ""),
});

/** `usable` matches once the page can be used, and `shown` is something that one of its last parts brings. */
const PAGES = {
  "an empty room": roomOf(""),
  "a room with scenery": roomOf(demo("hill-rally"), "#drive"),
  "a room with controls": roomOf(demo("tower-in-tune"), "#scene-controls"),
  "a play page": { usable: `${IN_ROOM} #room-actions .primary`, shown: "#canvas", path: () => "/play?demo=walker" },
  "a pupil's lesson": {
    usable: `${IN_ROOM} #lesson h2:not(:empty)`,
    shown: "#lesson",
    path: async (server, context) => asPupil(context, await lessonClass(server, "lesson-hooke"), "Ada"),
  },
  "the home page": { usable: "#demos li", shown: "#demos canvas.drawn", path: () => "/" },
};

/** Runs in the page. Each time is that of the end of the first frame to be drawn afterwards. */
function keepTimes(usable) {
  const times = {};
  globalThis.times = times;
  const note = (name) => setTimeout(() => Object.assign(times, { [name]: performance.now() }));
  const look = () => (document.querySelector(usable) ? note("usable") : requestAnimationFrame(look));
  requestAnimationFrame(look);
  new PerformanceObserver(() => requestAnimationFrame(() => note("fetched"))).observe({ type: "resource" });
}

/** Opens the page in a new tab, with no connection left over from the last one. */
async function visit(context, network, path, { usable, shown }) {
  network.cut();
  network.restore();
  const [asked, bytes] = [network.requests.length, network.bytes.down];
  const page = await context.newPage();
  await page.addInitScript(keepTimes, usable);
  await page.goto(network.origin + path, { waitUntil: "commit" });
  await page.waitForFunction(() => globalThis.times.usable, null, { polling: 100 });
  for (let count = -1; count < network.requests.length; await sleep(IDLE_MS)) count = network.requests.length;
  await expect(page.locator(shown).first()).toBeVisible();
  const times = await page.evaluate(() => globalThis.times);
  const requests = network.requests.slice(asked);
  const isBundled = await page.evaluate(() => document.querySelector("script").src.includes("/hashed/"));
  await page.close();
  return {
    isBundled,
    "usable, ms": times.usable,
    "complete, ms": Math.max(times.usable, times.fetched),
    requests: requests.length,
    scripts: requests.filter((request) => request.endsWith(".js")).length,
    KB: (network.bytes.down - bytes) / 1000,
  };
}

/** A first visit and a second, on a device that has never been to the server. */
async function twoVisits(browser, server, kind) {
  const network = await new Network().open(server);
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 } });
  const path = await kind.path(server, context);
  Object.assign(network, { delay: ROUND_TRIP_MS / 2, bitsPerSecond: BITS_PER_SECOND });
  const visits = [await visit(context, network, path, kind), await visit(context, network, path, kind)];
  await context.close();
  network.close();
  return visits;
}

/** Of each figure. */
function medians(visits, isBundled) {
  expect(
    visits.map((visit) => visit.isBundled),
    "run `npm run bundle`",
  ).not.toContain(!isBundled);
  const middle = (name) => visits.map((visit) => visit[name]).sort((a, b) => a - b)[visits.length >> 1];
  const names = Object.keys(visits[0]).filter((name) => name !== "isBundled");
  return Object.fromEntries(names.map((name) => [name, Math.round(middle(name))]));
}

for (const [name, kind] of Object.entries(PAGES)) {
  test(`opening ${name}`, async ({ browser, server, unbundled }) => {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) rounds.push(await twoVisits(browser, server, kind));
    const sources = await twoVisits(browser, unbundled, kind);
    const table = {};
    for (const [index, visit] of ["first", "second"].entries()) {
      table[`${visit} visit`] = medians(
        rounds.map((round) => round[index]),
        true,
      );
      table[`${visit} visit, sources`] = medians([sources[index]], false);
    }
    console.log(name);
    console.table(table);
  });
}
