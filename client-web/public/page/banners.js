// Banners for lasting states: a lost connection, a blow-up, a slow room, following someone.

import { colourOf } from "../canvas/palette.js";
import { count } from "../common/text.js";
import { OVERTAKEN } from "../room/outbox.js";
import { button, byId } from "../ui/dom.js";
import { banner } from "../ui/notices.js";

/** @import { Canvas, Commands, Network, RoomState, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

/** A pace just under 1 is only the scheduler's noise. */
const SLOW = 0.97;

/** @param {Ui<RoomState & Commands & Selecting & Canvas & Network & ToolState>} ui */
export function buildBanners(ui) {
  const { editor } = ui;
  const { room, connection, viewpoint } = editor;

  const offline = () => {
    const waiting = editor.unsaved > 0 ? ` ${count(editor.unsaved, "edit")} not saved yet: keep this page open.` : "";
    return !connection.online && `Connection lost. Reconnecting…${waiting}`;
  };
  banner(ui, "alarm", offline, button({ onclick: () => connection.open() }, "Try now"));
  const { edits } = editor;
  const apply = button({ onclick: () => edits.decide(true) }, "Apply it anyway");
  ui.when(() => editor.canEdit, apply);
  const discard = button({ onclick: () => edits.decide(false) }, "Discard it");
  banner(ui, "alarm", () => edits.heldBack.length > 0 && OVERTAKEN.message, apply, discard);

  ui.late(
    () => room.status.blow_up,
    () => import("./blow-up.js"),
    ({ showBlowUp }) => showBlowUp(ui),
  );

  const slow = () => {
    const { running, pace } = room.status;
    return (
      running &&
      pace < SLOW &&
      `This room is heavy, and is running at ${Math.max(Math.round(pace * 100), 1)}% of its speed.`
    );
  };
  banner(ui, "quiet", slow);

  const following = () => viewpoint.following && `Following ${room.nameOf(viewpoint.following)}`;
  banner(ui, "quiet", following, button({ onclick: () => viewpoint.follow(null) }, "Stop following"));

  const border = byId("border");
  ui.watch(() => {
    const leader = room.members.get(viewpoint.following ?? "");
    border.style.borderColor = connection.online ? (leader ? colourOf(leader) : "") : "var(--alarm)";
  });
}
