// The others' cursors. They are elements over the canvas, so moving one draws nothing again.

import { colourOf } from "../canvas/palette.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { preferences, preferencesChanged } from "../common/preferences.js";
import { byId, el, keyedList, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Network, RoomState, Viewport } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { PresentMember } from "../room/room.js" */

/** A cursor that has gone stays this long, as a finger has one only while it is down. */
const LINGER_MS = 3000;

/** @param {RoomState & Viewport & Network} editor */
export async function showCursors({ room, camera, connection }) {
  await loadStyle("cursors");
  const show = keyedList(byId("cursors"), (/** @type {PresentMember & Point & { gone: boolean }} */ _) => {
    const name = el("bdi");
    const element = el("div", { class: "cursor" }, icon("pointer"), name);
    return {
      element,
      update(member) {
        setText(name, member.name);
        element.classList.toggle("gone", member.gone);
        element.style.setProperty("--member", colourOf(member));
        element.style.transform = `translate(${member.x}px, ${member.y}px)`;
      },
    };
  });

  /** @type {Map<string, { at: Point, timer?: number }>} Each member's last cursor, with a timer once it has gone. */
  const last = new Map();
  function remember() {
    for (const { id, cursor } of room.others) {
      const known = last.get(id);
      if (cursor) {
        clearTimeout(known?.timer);
        last.set(id, { at: cursor });
      } else if (known) {
        known.timer ??= setTimeout(() => last.delete(id) && schedule(), LINGER_MS);
      }
    }
    for (const id of last.keys()) if (!room.members.has(id)) last.delete(id);
  }

  function update() {
    const members = preferences.cursors && connection.online ? room.others : [];
    const placed = members.flatMap((member) => {
      const at = last.get(member.id)?.at;
      // A whole class that is shown one room would bury it in cursors.
      if (!at || (member.role === "view" && room.class?.rules.showing)) return [];
      const { x, y } = camera.toScreen(at);
      return x < 0 || y < 0 || x > camera.width || y > camera.height ? [] : { ...member, x, y, gone: !member.cursor };
    });
    show(placed);
  }

  const schedule = oncePerPaint(update);
  room.applied.on(remember);
  for (const signal of [room.applied, camera.moved, connection.changed, preferencesChanged]) signal.on(schedule);
  remember();
  schedule();
}
