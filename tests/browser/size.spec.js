import { readdirSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { gzipSync } from "node:zlib";
import { fromRoot } from "./support/server.js";
import { expect, test } from "./support/test.js";

test("the whole client as it is served is at most 120 KB, each file gzipped", async ({ server }) => {
  const folder = fromRoot("client-web/public");
  const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  expect(names).toContain("room.js");
  const unserved = [];
  let bytes = 0;
  for (const name of names.map((name) => name.replaceAll(sep, "/"))) {
    const response = await fetch(`${server.origin}/assets/${name}`);
    const body = await response.arrayBuffer();
    if (response.ok) bytes += gzipSync(body).length;
    else unserved.push(name);
  }
  console.log(`${names.length - unserved.length} files, ${bytes} bytes gzipped`);
  expect(unserved).toEqual(["protocol/types.d.ts"]);
  expect(bytes).toBeLessThanOrEqual(120_000);
});
