// The others' cursors. They are elements over the canvas, so moving one draws nothing again.

import { colourOf } from "../canvas/palette.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { preferences, preferencesChanged } from "../common/preferences.js";
import { byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @param {import("../editor/editor.js").Editor} editor */
export function showCursors({ room, camera, connection }) {
  const layer = byId("cursors");
  /** @type {Map<string, HTMLElement>} */
  const cursors = new Map();

  function update() {
    const members = preferences.cursors && connection.online ? room.others : [];
    const gone = new Set(cursors.keys());
    for (const member of members) {
      // A whole class that is shown one room would bury it in cursors.
      if (!member.cursor || (member.role === "view" && room.class?.rules.showing)) continue;
      const { x, y } = camera.toScreen(member.cursor);
      if (x < 0 || y < 0 || x > camera.width || y > camera.height) continue;
      gone.delete(member.id);
      const cursor =
        cursors.get(member.id) ?? layer.appendChild(el("div", { class: "cursor" }, icon("pointer"), el("bdi")));
      cursors.set(member.id, cursor);
      setText(cursor.children[1], member.name);
      cursor.style.setProperty("--member", colourOf(member));
      cursor.style.transform = `translate(${x}px, ${y}px)`;
    }
    for (const id of gone) {
      cursors.get(id)?.remove();
      cursors.delete(id);
    }
  }

  const schedule = oncePerPaint(update);
  for (const signal of [room.applied, camera.moved, connection.changed, preferencesChanged]) signal.on(schedule);
}
