// What the page gains once someone else is in the room: the list of them, their cursors, and a request for a name.

import { ROLE_ACTIVITIES } from "../room/roles.js";
import { button, el } from "../ui/dom.js";
import { askName } from "./ask-name.js";
import { showCursors } from "./cursors.js";
import { avatar } from "./members.js";

/** @import { Canvas, FieldContext, Network, Ui } from "../editor/interfaces.js" */
/** @import { Member } from "../protocol/types.js" */

/** By this long after the welcome, a room has said if it is a class's, where nobody picks their own name. */
const CLASS_NEWS_MS = 500;

/**
 * @param {Canvas} editor
 * @param {Member} member
 */
function row({ viewpoint }, member) {
  const followed = viewpoint.following === member.id;
  const follow = button(
    {
      class: "text-button",
      "data-member": member.id,
      "aria-label": `Follow ${member.name}`,
      "aria-pressed": String(followed),
      onclick: () => viewpoint.follow(followed ? null : member.id),
    },
    followed ? "Following" : "Follow",
  );
  const name = el("span", { class: "name" }, el("bdi", {}, member.name), el("small", {}, ROLE_ACTIVITIES[member.role]));
  return el("li", {}, avatar(member), name, follow);
}

/**
 * @param {Ui<FieldContext & Canvas & Network>} ui
 * @param {HTMLElement} list
 */
export function showCompany(ui, list) {
  const { editor } = ui;
  const { room } = editor;
  showCursors(editor);

  let shown = "";
  ui.watch(() => {
    const state = JSON.stringify([
      editor.viewpoint.following,
      room.others.map(({ id, name, role }) => [id, name, role]),
    ]);
    if (state === shown) return;
    shown = state;
    const focused = list.querySelector(":focus")?.getAttribute("data-member");
    list.replaceChildren(...room.others.map((member) => row(editor, member)));
    for (const follow of list.querySelectorAll("button")) if (follow.dataset.member === focused) follow.focus();
  });

  setTimeout(() => askName(ui), CLASS_NEWS_MS);
}
