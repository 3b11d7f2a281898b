// Someone who can only watch a room is one press from a copy of it that is theirs to play with.

import { byId, el, loadStyle } from "../../ui/dom.js";
import { icon } from "../../ui/icons.js";

/** @import { RoomState, Ui } from "../../editor/interfaces.js" */

/** @param {Ui<RoomState>} ui */
export async function offerCopy(ui) {
  const { editor } = ui;
  const { address, room, scene } = editor;
  await loadStyle("copy-offer");
  const link = el(
    "a",
    { class: "text-button copy-offer", href: `/r/${address.id}/play#${address.key}` },
    icon("play"),
    "Play with a copy",
  );
  byId("playback").append(ui.when(() => !editor.may("play") && !room.class && scene.masses.size > 0, link));
}
