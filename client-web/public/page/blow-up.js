// The banner that explains a blow-up, and offers to show its culprit and to mend it.

import { formatNumber } from "../common/numbers.js";
import { button } from "../ui/dom.js";
import { banner } from "../ui/notices.js";

/** @import { Canvas, Commands, RoomState, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<RoomState & Commands & Selecting & Canvas & ToolState>} ui */
export function showBlowUp(ui) {
  const { editor } = ui;
  const { room, viewpoint } = editor;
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
}
