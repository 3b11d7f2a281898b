import { test as base, expect as baseExpect } from "@playwright/test";
import { Network } from "./network.js";
import { Person } from "./person.js";
import { Server } from "./server.js";

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, deviceScaleFactor: 2 };

const sharedServer = (options) => [
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async ({}, use) => {
    const server = await new Server().start([], options);
    await use(server);
    await server.remove();
  },
  { scope: "worker" },
];

export const test = base.extend({
  server: sharedServer({ isBundled: true }),

  /** For a test that patches one of the page's modules, or reads its state. */
  unbundled: sharedServer({ isBundled: false }),

  /** A server that the test starts, and may stop. */
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async ownServer({}, use) {
    const server = new Server();
    await use(server);
    await server.remove();
  },

  async network({ server }, use) {
    const network = await new Network().open(server);
    await use(network);
    network.close();
  },

  /**
   * Opens a page on a device of its own, in the room at `url` if one is given. The test fails if any page throws,
   * breaks its content security policy or asks another host for anything.
   */
  async person({ browser }, use) {
    const contexts = [];
    const faults = [];
    await use(async (url, { name = "Ada", device = LAPTOP, beside } = {}) => {
      const context = beside?.page.context() ?? (await browser.newContext(device));
      contexts.push(context);
      const page = await context.newPage();
      page.on("pageerror", (error) => faults.push(error.stack));
      page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
      page.on("request", (request) => {
        const { protocol, hostname } = new URL(request.url());
        if (protocol.startsWith("http") && !["127.0.0.1", "classroom.test"].includes(hostname))
          faults.push(request.url());
      });
      if (name) {
        await page.addInitScript((json) => {
          if (location.protocol === "http:") localStorage["springroom.name"] ??= json;
        }, JSON.stringify(name));
      }
      const person = new Person(page, await context.newCDPSession(page));
      if (url) await person.visit(url);
      return person;
    });
    for (const context of contexts) await context.close();
    expect(faults).toEqual([]);
  },
});

export const expect = baseExpect.extend({
  /** A place, as `[x, y]` or a mass, is within a little of `[x, y]`. */
  toBeAt(received, [x, y], within = 0.1) {
    const [atX, atY] = Array.isArray(received) ? received : [received?.x, received?.y];
    const pass = Math.hypot(atX - x, atY - y) <= within;
    return { pass, message: () => `${atX}, ${atY} is ${pass ? "" : "not "}within ${within} of ${x}, ${y}` };
  },
});

/** Asks again every few milliseconds until the expectation holds. */
export const eventually = (read) => expect.poll(read, { intervals: [20, 50] });
