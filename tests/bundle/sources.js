// The client's sources, and the digest by which the server tells whether a bundle was made from them.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";

export const SOURCES = fileURLToPath(new URL("../../client-web/public", import.meta.url));

export const readSource = (path) => readFileSync(join(SOURCES, path), "utf8");

/** The files under a folder, sorted, by paths with forward slashes. */
export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .map((path) => path.replaceAll(sep, "/"))
    .sort();

/** The twin of `sources_digest` in `client-web/src/lib.rs`. */
export function sourcesDigest() {
  const digest = createHash("sha256");
  for (const path of filesIn(SOURCES).filter((path) => /\.(css|html|js|svg)$/.test(path)))
    digest.update(path).update(createHash("sha256").update(readSource(path)).digest());
  return digest.digest("hex");
}
