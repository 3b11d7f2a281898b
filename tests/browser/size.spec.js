import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { fromRoot } from "./support/server.js";
import { expect, test } from "./support/test.js";

test("the whole client is at most 120 KB, each file gzipped", () => {
  const folder = fromRoot("client-web/public");
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const files = paths.filter((path) => statSync(path).isFile());
  expect(files).toContain(join(folder, "room.js"));
  const bytes = files.reduce((sum, path) => sum + gzipSync(readFileSync(path)).length, 0);
  console.log(`${files.length} files, ${bytes} bytes gzipped`);
  expect(bytes).toBeLessThanOrEqual(120_000);
});
