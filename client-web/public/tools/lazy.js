// A tool whose code is fetched when it is first chosen, to keep the page's first load small.

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Pointer, Tool } from "./registry.js" */

/**
 * A gesture that begins before the code has come is recorded, and played to the tool afterwards.
 * @param {ToolContext} editor
 * @param {() => Promise<(editor: ToolContext) => Tool>} load If it fails, the next press tries again.
 * @param {boolean} [keepsSelection]
 * @returns {Tool}
 */
export function lazyTool(editor, load, keepsSelection) {
  /** @type {Tool | undefined} */
  let tool;
  // So that the inspector shows what the tool will make.
  if (!keepsSelection) editor.select([]);
  const fetchTool = () =>
    editor.load(load(), (make) => {
      tool ??= make(editor);
      editor.refresh();
    });
  fetchTool();
  return {
    hint: () => tool?.hint() ?? "Loading…",
    hover: (pointer) => tool?.hover?.(pointer),
    draft: () => tool?.draft?.(),
    reset: () => tool?.reset?.(),
    down(press) {
      if (tool) return tool.down(press);
      const loaded = fetchTool();
      /** @type {Pointer[]} */
      const moves = [];
      /** @param {Pointer} end */
      const replay = (end) => {
        const gesture = tool?.down(press);
        for (const pointer of moves) gesture?.move?.(pointer);
        gesture?.up?.(end);
        editor.showOverlay({});
      };
      return {
        move: (pointer) => moves.push(pointer),
        up: (end) => editor.edits.track(loaded.then(() => replay(end))),
      };
    },
  };
}
