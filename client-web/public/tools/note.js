// Puts a note where the pointer is let go, and opens it for typing.

import { clamp } from "../common/numbers.js";
import { snap } from "../scene/geometry.js";
import { loadStyle } from "../ui/dom.js";
import { notesOf } from "./note-layer.js";

/**
 * @param {import("../editor/interfaces.js").ToolContext} editor
 * @returns {import("./registry.js").Tool}
 */
export function noteTool(editor) {
  const styled = loadStyle("authoring");
  return {
    hint: () => "Tap where the note should go.",
    down: () => ({
      async up(pointer) {
        const { settings } = editor.scene;
        const { x, y } = snap(settings, { x: Math.round(pointer.x), y: Math.round(pointer.y) });
        const notes = notesOf(editor);
        const there = notes.at(pointer);
        editor.tools.use("select");
        await styled;
        if (there) notes.edit(there);
        else notes.add({ x: clamp(x, 0, settings.width), y: clamp(y, 0, settings.height) });
      },
    }),
  };
}
