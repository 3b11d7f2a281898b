// Bundles the client's scripts into client-web/bundle/. The result is committed, so that building needs no Node.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { rolldown } from "rolldown";

const SOURCES = fileURLToPath(new URL("../client-web/public", import.meta.url));
export const BUNDLE = fileURLToPath(new URL("../client-web/bundle", import.meta.url));

/** The files under a folder, sorted, by paths with forward slashes. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .map((path) => path.replaceAll(sep, "/"))
    .sort();

/** The server works out the same, to see whether the bundle is that of its sources. */
function digestOf(paths) {
  const digest = createHash("sha256");
  for (const path of paths) {
    const content = createHash("sha256").update(readFileSync(join(SOURCES, path)));
    digest.update(path).update(content.digest());
  }
  return digest.digest("hex");
}

/**
 * Each page's script keeps its name, and is bundled by itself: sharing chunks between pages splits a first load into
 * dozens of files. What the script imports at once is a chunk apart from it, since a late part that imported the script
 * would wait for its top-level `await`.
 */
async function chunksOf(script) {
  const input = join(SOURCES, script);
  const build = await rolldown({ input, cwd: SOURCES, preserveEntrySignatures: "allow-extension" });
  const imports = { name: `${basename(script, ".js")}-imports`, tags: ["$initial"], test: (id) => id !== input };
  const { output } = await build.generate({
    minify: true,
    chunkFileNames: "hashed/[name]-[hash].js",
    codeSplitting: { groups: [imports] },
  });
  await build.close();
  return output;
}

/** The text of each of the bundle's files, by its path. The server looks here before it looks in the sources. */
export async function bundle() {
  const sources = filesIn(SOURCES).filter((path) => path.endsWith(".js"));
  const files = { "sources.sha256": digestOf(sources) };
  for (const script of sources.filter((path) => !path.includes("/")))
    for (const { fileName, code } of await chunksOf(script)) files[fileName] = code;
  return files;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = await bundle();
  rmSync(BUNDLE, { recursive: true, force: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(BUNDLE, path)), { recursive: true });
    writeFileSync(join(BUNDLE, path), text);
  }
}
