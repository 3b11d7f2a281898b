// Lets whoever builds a scene see it as a player would: with a player's page and rights, and no hidden values.

import { isAtLeast } from "../../room/roles.js";
import { button, byId } from "../../ui/dom.js";
import { banner } from "../../ui/notices.js";

/** @import { Action } from "../../editor/actions.js" */
/** @import { RoomState, Ui } from "../../editor/interfaces.js" */

/**
 * @param {Ui<RoomState>} ui
 * @returns {HTMLElement} A button that starts it. The menu gets one too.
 */
export function buildPreview(ui) {
  const { editor } = ui;
  const { room, scene } = editor;
  const isPossible = () => isAtLeast(room.role, "edit") && !room.isPupil && scene.isForPlayers;
  /** @param {boolean} on */
  function preview(on) {
    room.previewing = on;
    editor.refresh();
    byId("canvas").focus();
  }
  ui.watch(() => room.previewing && !isPossible() && preview(false));
  const back = button({ onclick: () => preview(false) }, "Back to building");
  banner(ui, "quiet", () => room.previewing && "This is what a player sees.", back);

  /** @type {Action} */
  const action = { label: "See it as a player", icon: "eye", offered: isPossible, run: () => preview(true) };
  byId("header").querySelector(".menu > :last-child")?.prepend(ui.button(action, "menu"));
  return ui.button(action);
}
