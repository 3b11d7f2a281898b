// Banners for lasting states: a lost connection, a blow-up, a slow room, following someone.

import { colourOf } from "../canvas/palette.js";
import { formatNumber } from "../common/numbers.js";
import { count } from "../common/text.js";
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

  const stableStep = () => room.status.blow_up?.stable_step ?? undefined;
  const steady = async () => {
    if (await editor.run({ type: "change_settings", time_step: stableStep(), adaptive: false }))
      editor.run({ type: "play" });
  };
  const showCulprit = () => {
    editor.tools.use("select");
    editor.select([room.status.blow_up?.culprit ?? -1]);
    if (editor.selection.size > 0) viewpoint.fitSelection();
  };
  const mend = ui.when(() => editor.canEdit && stableStep(), button({ onclick: steady }));
  ui.text(mend, () => `Play with step ${formatNumber(stableStep() ?? 0)}`);
  const show = button({ onclick: showCulprit }, "Show me");
  banner(ui, "alarm", () => room.status.blow_up?.message, show, mend).id = "blow-up";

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
