// What the page gains once someone else is in the room: the list of them, their cursors, and a request for a name.

import { plain } from "../common/search.js";
import { count } from "../common/text.js";
import { ROLE_ACTIVITIES } from "../room/roles.js";
import { button, el, setText } from "../ui/dom.js";
import { askName } from "./ask-name.js";
import { showCursors } from "./cursors.js";
import { avatar } from "./members.js";

/** @import { Canvas, FieldContext, Network, Ui } from "../editor/interfaces.js" */
/** @import { Member } from "../protocol/types.js" */

/** By this long after the welcome, a room has said if it is a class's, where nobody picks their own name. */
const CLASS_NEWS_MS = 500;
/** With more others than this, the list has a search for the rest. */
const MOST_ROWS = 50;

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

  const label = "Find someone";
  const search = el("input", { type: "text", class: "find-member", placeholder: label, "aria-label": label });
  const rest = el("p", { class: "note" });
  list.before(search);
  list.after(rest);

  let shown = "";
  function update() {
    const { following } = editor.viewpoint;
    const isCrowd = room.members.size > MOST_ROWS + 1;
    // It must not vanish from under someone who is typing.
    search.hidden = !isCrowd && !search.value && document.activeElement !== search;
    const wanted = plain(search.value.trim());
    const found = wanted ? room.others.filter(({ name }) => plain(name).includes(wanted)) : room.others;
    /** @param {Member} member */
    const rank = ({ id, role }) => (id === following ? 0 : role === "host" ? 1 : 2);
    const members = isCrowd ? found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_ROWS) : found;
    const more = found.length - members.length;
    rest.hidden = more === 0 && (found.length > 0 || !wanted);
    setText(rest, more > 0 ? `And ${count(more, "other")}.` : "Nobody here has that name.");

    const state = JSON.stringify([following, members.map(({ id, name, role }) => [id, name, role])]);
    if (state === shown) return;
    shown = state;
    const focused = list.querySelector(":focus")?.getAttribute("data-member");
    list.replaceChildren(...members.map((member) => row(editor, member)));
    for (const follow of list.querySelectorAll("button")) if (follow.dataset.member === focused) follow.focus();
  }
  ui.watch(update);
  search.addEventListener("input", update);

  setTimeout(() => askName(ui), CLASS_NEWS_MS);
}
