// The others' cursors. They are elements over the canvas, so moving one draws nothing again.

import { colourOf } from "../canvas/palette.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { preferences, preferencesChanged } from "../common/preferences.js";
import { byId, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Network, RoomState, Viewport } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { PresentMember } from "../room/room.js" */

/** @param {RoomState & Viewport & Network} editor */
export function showCursors({ room, camera, connection }) {
  const show = keyedList(byId("cursors"), (/** @type {PresentMember & Point} */ _) => {
    const name = el("bdi");
    const element = el("div", { class: "cursor" }, icon("pointer"), name);
    return {
      element,
      update(member) {
        setText(name, member.name);
        element.style.setProperty("--member", colourOf(member));
        element.style.transform = `translate(${member.x}px, ${member.y}px)`;
      },
    };
  });

  function update() {
    const members = preferences.cursors && connection.online ? room.others : [];
    const placed = members.flatMap((member) => {
      // A whole class that is shown one room would bury it in cursors.
      if (!member.cursor || (member.role === "view" && room.class?.rules.showing)) return [];
      const { x, y } = camera.toScreen(member.cursor);
      return x < 0 || y < 0 || x > camera.width || y > camera.height ? [] : { ...member, x, y };
    });
    show(placed);
  }

  const schedule = oncePerPaint(update);
  for (const signal of [room.applied, camera.moved, connection.changed, preferencesChanged]) signal.on(schedule);
  schedule();
}
