// Who is here, what this member is called, and whom they follow.

import { colourOf } from "../canvas/palette.js";
import { deviceStore } from "../common/storage.js";
import { textInput } from "../panels/fields.js";
import { button, el } from "../ui/dom.js";
import { popover } from "../ui/popover.js";

/** @import { Canvas, FieldContext, Network, Ui } from "../editor/interfaces.js" */
/** @import { Member } from "../protocol/types.js" */

const FACES = 4;

/** @param {Member} member */
export function avatar(member) {
  const initials = member.name.split(/\s+/, 2).map(([first = ""]) => first.toUpperCase());
  const element = el("span", { class: "avatar", "aria-hidden": "true" }, initials.join(""));
  element.style.background = colourOf(member);
  return element;
}

/** @param {Ui<FieldContext & Canvas & Network>} ui */
export function membersControl(ui) {
  const { editor } = ui;
  const { room, connection } = editor;
  const myName = () => room.nameOf(room.myId);
  const name = textInput(ui, {
    property: {
      name: "name",
      label: "Your name",
      help: "What the others see beside your cursor.",
      kind: { type: "text", longest: room.limits.name_length },
    },
    local: true,
    values: () => [myName()],
    async write(value) {
      if (!value) return;
      deviceStore.set("name", value);
      connection.send({ type: "rename", name: String(value) });
    },
  });
  const given = el("p");
  ui.text(given, () => `You are here as ${myName()}.`);
  const list = el("ul", { "aria-label": "Others here" });
  const alone = ui.when(
    () => room.members.size < 2 && !room.class,
    el("p", { class: "note" }, "Nobody else is here yet. Share the room to build together."),
  );
  const openButton = button({ class: "avatars", title: "Who is here" });
  const { element } = popover(
    openButton,
    "members",
    ui.when(() => !room.isPupil, el("label", { class: "stacked" }, "Your name", name)),
    ui.when(() => room.isPupil, given),
    list,
    alone,
  );

  let shown = "";
  ui.watch(() => {
    // Oneself first, as a narrow screen has room for one face.
    const me = room.members.get(room.myId);
    const faces = [...(me ? [me] : []), ...room.others].slice(0, FACES);
    const total = String(room.members.size);
    const state = JSON.stringify([total, faces.map(({ id, name }) => [id, name])]);
    if (state === shown) return;
    shown = state;
    openButton.replaceChildren(
      ...faces.map(avatar),
      el("span", { class: "total" }, el("span", { class: "visually-hidden" }, "Who is here: "), total),
    );
  });

  ui.late(
    () => room.members.size > 1,
    () => import("./company.js"),
    ({ showCompany }) => showCompany(ui, list),
  );
  return element;
}
