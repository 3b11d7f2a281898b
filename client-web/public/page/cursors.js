// The others' cursors. They are over the canvas, so moving one does not draw the scene again.

import { colourOf } from "../canvas/palette.js";
import { oncePerPaint } from "../common/once-per-paint.js";
import { preferences, preferencesChanged } from "../common/preferences.js";
import { byId, el, keyedList, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { CursorGlide } from "./cursor-glide.js";
import { smallCursors } from "./small-cursors.js";

/** @import { Canvas, Network, RoomState } from "../editor/interfaces.js" */
/** @import { MemberId, Point } from "../protocol/types.js" */
/** @import { PresentMember } from "../room/room.js" */
/** @typedef {{ id: MemberId, member: PresentMember, glide: CursorGlide }} Cursor */

/** A cursor that has gone stays this long, as a finger has one only while it is down. */
const LINGER_MS = 3000;
/** With more cursors than `most` in view, names would hide the scene. They come back at `again`, so as not to flicker. */
const NAMED = { most: 40, again: 30, inCrowd: 8 };

/** @param {RoomState & Canvas & Network} editor */
export async function showCursors({ room, camera, connection, viewpoint }) {
  await loadStyle("cursors");
  const showSmall = smallCursors(byId("cursors"), camera);
  const showNamed = keyedList(byId("cursors"), (/** @type {Cursor} */ _) => {
    const name = el("bdi");
    const element = el("div", { class: "cursor" }, icon("pointer"), name);
    return {
      element,
      update({ member, glide }) {
        const { x, y } = camera.toScreen(glide.to);
        setText(name, member.name);
        element.classList.toggle("gone", !member.cursor);
        element.style.setProperty("--member", colourOf(member));
        element.style.setProperty("--glide", `${Math.round(glide.duration)}ms`);
        element.style.transform = `translate(${x}px, ${y}px)`;
      },
    };
  });

  /** @type {Map<MemberId, CursorGlide>} */
  const glides = new Map();
  /** @type {Map<MemberId, number>} For each cursor that has gone, the timer that removes it. */
  const lingering = new Map();

  /**
   * @param {MemberId} id
   * @param {Point | null | undefined} cursor
   * @param {number} now
   */
  function remember(id, cursor, now) {
    const glide = glides.get(id);
    if (cursor && id !== room.myId) {
      clearTimeout(lingering.get(id));
      lingering.delete(id);
      if (glide) glide.moveTo(cursor, now, room.members.size > NAMED.most);
      else glides.set(id, new CursorGlide(cursor));
    } else if (glide && !lingering.has(id)) {
      lingering.set(id, setTimeout(forget, LINGER_MS, id));
    }
  }

  /** @param {MemberId} id */
  function forget(id) {
    clearTimeout(lingering.get(id));
    lingering.delete(id);
    glides.delete(id);
    schedule();
  }

  function rememberAll() {
    for (const id of glides.keys()) if (!room.members.has(id)) forget(id);
    for (const { id, cursor } of room.others) remember(id, cursor, performance.now());
  }

  function inView() {
    /** @type {Cursor[]} */
    const cursors = [];
    for (const [id, glide] of preferences.cursors && connection.online ? glides : []) {
      const member = room.members.get(id);
      // A whole class that is shown one room would bury it in cursors.
      if (!member || (member.role === "view" && room.class?.rules.showing)) continue;
      const { x, y } = camera.toScreen(glide.to);
      if (x >= 0 && y >= 0 && x <= camera.width && y <= camera.height) cursors.push({ id, member, glide });
    }
    return cursors;
  }

  /**
   * Those who keep their names in a crowd: whoever is followed, then hosts, then those who hold a mass.
   * @param {Cursor[]} cursors
   */
  function standOut(cursors) {
    const notable = new Set([
      ...cursors.filter(({ id }) => id === viewpoint.following),
      ...cursors.filter(({ member }) => member.role === "host"),
      ...cursors.filter(({ member }) => member.holding.length > 0),
    ]);
    return [...notable].slice(0, NAMED.inCrowd);
  }

  let isCrowded = false;
  function update() {
    const cursors = inView();
    isCrowded = cursors.length > (isCrowded ? NAMED.again : NAMED.most);
    const named = isCrowded ? standOut(cursors) : cursors;
    showNamed(named);
    if (showSmall(isCrowded ? cursors.filter((cursor) => !named.includes(cursor)) : [])) schedule();
  }

  const schedule = oncePerPaint(update);
  room.applied.on((event) => {
    if (event.type === "presence") {
      const now = performance.now();
      for (const { member, cursor } of event.members) if (cursor !== undefined) remember(member, cursor, now);
    } else if (event.type === "left") forget(event.member);
    else if (event.type === "welcome" || event.type === "snapshot") rememberAll();
  });
  for (const signal of [room.applied, camera.moved, connection.changed, preferencesChanged]) signal.on(schedule);
  rememberAll();
  schedule();
}
