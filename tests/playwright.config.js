import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

/** An installed Chromium, or nothing to have Playwright use its own. The headless shell opens pages far faster. */
function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  return process.env.CHROMIUM || candidates.find(existsSync);
}

export default defineConfig({
  testDir: "browser",
  workers: 2,
  forbidOnly: true,
  // A heavy room yields the processor to the browsers, so on a busy machine a short race can take most of a minute.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  reporter: "list",
  use: {
    actionTimeout: 60_000,
    launchOptions: {
      executablePath: findChromium(),
      // A name other than localhost makes an insecure context, as a classroom's address is.
      args: ["--host-resolver-rules=MAP classroom.test 127.0.0.1", "--no-proxy-server"],
    },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.js" },
    { name: "bench", testMatch: "tools/bench*.js", timeout: 300_000 },
    { name: "screenshot", testMatch: "tools/screenshot.js" },
  ],
});
