// Bundles the client into client-web/bundle/. The result is committed, so that building needs no Node.

import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { chunksOf, wholeScript, withImports } from "./scripts.js";
import { filesIn, readSource, SOURCES, sourcesDigest } from "./sources.js";
import { minifiedStyle } from "./styles.js";

export const BUNDLE = fileURLToPath(new URL("../../client-web/bundle", import.meta.url));

const STYLESHEET = /<link rel="stylesheet" href="\/assets\/styles\/([\w-]+)\.css">/g;
const STYLESHEETS = new RegExp(`${STYLESHEET.source}(\\s*${STYLESHEET.source})*`);
const PAGE_SCRIPT = /<script type="module" src="\/assets\/([\w-]+\.js)"><\/script>/;

/** Adds a file under a name that has its hash, and returns its address. */
function addHashed(files, path, text) {
  const { name, ext } = parse(path);
  const hashed = `hashed/${name}-${createHash("sha256").update(text).digest("base64url").slice(0, 8)}${ext}`;
  files[hashed] = text;
  return `/assets/${hashed}`;
}

/** Adds a page that names only hashed files, and those files. */
async function addPage(files, path, html) {
  const styles = [...html.matchAll(STYLESHEET)].map(([, name]) => name);
  const style = addHashed(files, `${parse(path).name}.css`, styles.map(minifiedStyle).join(""));
  files[path] = html.replace(STYLESHEETS, `<link rel="stylesheet" href="${style}">`);

  const [tag, script] = html.match(PAGE_SCRIPT) ?? [];
  if (!script) return;
  const chunks = await chunksOf(script, styles);
  for (const [file, { code }] of Object.entries(chunks)) files[file] = code;
  const [entry, ...imports] = withImports(Object.keys(chunks)[0], chunks);
  const preloads = imports.map((file) => `<link rel="modulepreload" href="/assets/${file}">`);
  files[path] = files[path].replace(tag, `${preloads.join("")}<script type="module" src="/assets/${entry}"></script>`);
  // The browser's console and the tests reach the running page by its script's plain name.
  files[script] = `export*from"./${entry}";`;
}

/** The text of each of the bundle's files, by its path. The server looks here before it looks in the sources. */
export async function bundle() {
  // Other sites import this one by its name, and may stay open across an upgrade, so it has no late parts.
  const files = { "sources.sha256": sourcesDigest(), "springroom.js": await wholeScript("springroom.js") };
  const connect = addHashed(files, "connect.js", await wholeScript("connect.js", "iife"));
  const replacements = {
    "/assets/icon.svg": `data:image/svg+xml,${encodeURIComponent(readSource("icon.svg").trim())}`,
    // A module would wait its turn behind the compiling of the page's own.
    'type="module" async src="/assets/connect.js"': `src="${connect}"`,
  };
  const pages = filesIn(SOURCES)
    .filter((path) => path.endsWith(".html"))
    .map((path) => [path, readSource(path)]);
  pages.push(["play.html", readSource("room.html").replace("/assets/room.js", "/assets/play.js")]);
  for (const [path, html] of pages.filter(([, html]) => html.match(STYLESHEET))) {
    await addPage(files, path, html);
    for (const [from, to] of Object.entries(replacements)) files[path] = files[path].replaceAll(from, to);
  }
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
