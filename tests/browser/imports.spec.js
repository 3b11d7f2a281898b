import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "@playwright/test";

const CLIENT = fileURLToPath(new URL("../../client-web/public", import.meta.url));
/** As in docs/architecture.md. The files that start the pages are in no folder, and come last. */
const ORDER =
  "common protocol scene room prediction ui canvas tools editor input panels instruments drive page history library race class lesson writer script";
const files = readdirSync(CLIENT, { recursive: true }).filter((file) => file.endsWith(".js"));

test("a folder of the client imports only from those before it", () => {
  const folders = ORDER.split(" ");
  const rankOf = (file) => (file.includes(sep) ? folders.indexOf(file.split(sep)[0]) : folders.length);
  // Types, and `import()` of a part that is loaded late, may point either way.
  const imports = files.flatMap((file) =>
    [...readFileSync(join(CLIENT, file), "utf8").matchAll(/^(?:import |export [{*])[^";]*"(.+)";$/gm)].map(
      ([, path]) => [file, join(file, "..", path)],
    ),
  );
  expect(imports.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => rankOf(file) < 0)).toEqual([]);
  expect(imports.filter(([file, imported]) => rankOf(imported) > rankOf(file))).toEqual([]);
});

// If two imports wait for such a module at once, WebKit runs the second before the module has finished. And with even
// one such module, Rolldown gives each late part a file of its own.
test("no module awaits at its top level", () => {
  const awaits = /^(?![\s/]|.*\basync\b).*\bawait\b/m;
  expect("const welcome = await joining;").toMatch(awaits);
  expect(files.filter((file) => awaits.test(readFileSync(join(CLIENT, file), "utf8")))).toEqual([]);
});

// Every other module asks for the interfaces of editor/interfaces.d.ts that it uses, and tsc holds it to those.
test("only the modules that assemble the page name Editor or Controls", () => {
  const naming = files.filter((file) =>
    /(class|import \{) (Editor|Controls)\b/.test(readFileSync(join(CLIENT, file), "utf8")),
  );
  expect(naming.map((file) => file.replaceAll(sep, "/")).sort()).toEqual([
    "editor/actions.js",
    "editor/editor.js",
    "page/controls.js",
    "page/copy/copy-editor.js",
    "page/copy/page.js",
    "page/page.js",
    "panels/scene-panels.js",
    "room.js",
  ]);
});
