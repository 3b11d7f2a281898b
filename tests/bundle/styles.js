// Minifies stylesheets, and puts those that are loaded late into the scripts that load them.

import { join } from "node:path";
import { transform } from "lightningcss";
import { readSource, SOURCES } from "./sources.js";

/** The oldest browsers in docs/editor.md. */
const TARGETS = { chrome: 108 << 16, firefox: 121 << 16, safari: (16 << 16) | (4 << 8) };
/** `loadStyle("a")` and `["a", "b"].map(loadStyle)`. Called in any other way, it fetches the source. */
const LOADS = /loadStyle\("[\w-]+"\)|\[[^[\]]*\]\.map\(loadStyle\)/g;
const PREFIX = "\0style:";

/** @param {string} name Of a file in `styles/`. */
export function minifiedStyle(name) {
  const filename = `styles/${name}.css`;
  const code = Buffer.from(readSource(filename));
  return transform({ filename, code, minify: true, targets: TARGETS }).code.toString();
}

/**
 * A part would otherwise ask for its stylesheets only once its script had come, a round trip later.
 * @param {string[]} linked The stylesheets that the page has already.
 */
export const embedStyles = (linked) => ({
  name: "embed-styles",
  transform: {
    filter: { code: "loadStyle" },
    handler(code) {
      const names =
        code
          .match(LOADS)
          ?.join()
          .match(/"[\w-]+"/g) ?? [];
      return code + names.map((name) => `\nimport ${JSON.stringify(PREFIX + JSON.parse(name))};`).join("");
    },
  },
  resolveId: { filter: { id: new RegExp(`^${PREFIX}`) }, handler: (id) => id },
  load: {
    filter: { id: new RegExp(`^${PREFIX}`) },
    handler(id) {
      const name = id.slice(PREFIX.length);
      const text = linked.includes(name) ? "" : minifiedStyle(name);
      return `import { bundledStyles } from ${JSON.stringify(join(SOURCES, "ui/dom.js"))};
        bundledStyles.set(${JSON.stringify(name)}, ${JSON.stringify(text)});`;
    },
  },
});
