// Splits a page's script into hashed chunks, so that opening the page takes few requests and few round trips.

import { basename, join, posix } from "node:path";
import { rolldown } from "rolldown";
import { SOURCES } from "./sources.js";
import { embedStyles } from "./styles.js";

/**
 * The late parts that a room may need as soon as it opens. Each list is one chunk, with all that only it imports.
 * What several lists import is one more. Any other late part is a chunk of its own.
 */
const GROUPS = {
  looks: [
    "canvas/draw-bodies.js",
    "canvas/draw-marks.js",
    "canvas/lab-kit.js",
    "canvas/scenery.js",
    "editor/show-names.js",
    "page/copy/offer.js",
    "panels/note-fields.js",
  ],
  machines: ["drive/drive.js", "panels/challenge.js", "panels/foraging.js", "panels/wave.js"],
  instruments: ["instruments/panel.js", "page/play/play.js"],
  race: ["race/race.js"],
  lesson: ["class/in-room.js", "lesson/lesson.js"],
  // Small modules that would otherwise make a dialog or the drawer fetch one of the chunks above.
  shared: ["common/round-number.js", "protocol/link-origin.js", "scene/scene-controls.js", "ui/ask.js", "ui/tabs.js"],
};

/** The name of the chunk for each module of `GROUPS`, by its id. */
function groupsOf(graph) {
  const names = new Map();
  for (const [name, parts] of Object.entries(GROUPS)) {
    const ids = new Set(parts.map((part) => join(SOURCES, part)).filter((id) => graph.getModuleInfo(id)));
    for (const id of ids) for (const imported of graph.getModuleInfo(id).importedIds) ids.add(imported);
    for (const id of ids) names.set(id, names.has(id) ? "shared" : name);
  }
  return names;
}

/** A chunk's file, and those that it imports, directly or not. */
export function withImports(file, chunks) {
  const files = new Set([file]);
  for (const each of files) for (const imported of chunks[each].imports) files.add(imported);
  return [...files];
}

/** Goes into each chunk that imports others late. `ui/upgrade.js` listens for the event. */
function importTogether(...chunks) {
  return Promise.all(chunks).then(
    ([first]) => first,
    (error) => {
      dispatchEvent(new Event("importfailed"));
      throw error;
    },
  );
}

/** Has `import()` ask for a chunk and its imports at once. The browser would spend a round trip on each level. */
const fetchImportsTogether = {
  name: "fetch-imports-together",
  renderChunk(code, { fileName, dynamicImports }, _options, { chunks }) {
    if (dynamicImports.length === 0) return null;
    const loaded = withImports(fileName, chunks);
    const together = (call, path) => {
      const file = posix.join(posix.dirname(fileName), path);
      if (!chunks[file]) return call;
      const others = withImports(file, chunks).filter((other) => other !== file && !loaded.includes(other));
      return `importTogether(${[call, ...others.map((other) => `import("./${posix.basename(other)}")`)]})`;
    };
    return `${code.replace(/\bimport\("([^"]+)"\)/g, together)}\n${importTogether}`;
  },
};

/**
 * Each page's script is bundled by itself, since sharing chunks between pages splits a first load into dozens of files.
 * @param {string} script
 * @param {string[]} linkedStyles The names of the stylesheets that the page has from the start.
 * @returns The chunks by their files, the script's own first.
 */
export async function chunksOf(script, linkedStyles) {
  const input = join(SOURCES, script);
  const plugins = [embedStyles(linkedStyles), fetchImportsTogether];
  const build = await rolldown({ input, cwd: SOURCES, preserveEntrySignatures: "allow-extension", plugins });
  const first = { name: `${basename(script, ".js")}-imports`, tags: ["$initial"], test: (id) => id !== input };
  let names;
  const late = {
    debugName: "late",
    name(id, graph) {
      names ??= groupsOf(graph);
      return names.get(id);
    },
    includeDependenciesRecursively: false,
  };
  const { output } = await build.generate({
    minify: true,
    // A module runs when it is first imported, as in the sources, and not when another in its chunk is.
    strictExecutionOrder: true,
    entryFileNames: "hashed/[name]-[hash].js",
    chunkFileNames: "hashed/[name]-[hash].js",
    codeSplitting: { groups: [first, late] },
  });
  await build.close();
  return Object.fromEntries(output.map((chunk) => [chunk.fileName, chunk]));
}

/** A script with all that it may ever import, as one text. */
export async function wholeScript(script, format = "es") {
  const build = await rolldown({ input: join(SOURCES, script), cwd: SOURCES });
  const { output } = await build.generate({ format, minify: true, codeSplitting: false });
  await build.close();
  return output[0].code;
}
