// The parts of the page for a scene that has controls, readouts or chosen instruments. They are fetched only then.

import { overlaysOf } from "../../instruments/overlays.js";
import { byId, loadStyle, setText } from "../../ui/dom.js";
import { marginsClearOf } from "../docking.js";
import { layout } from "../margins.js";
import { buildControlsPanel } from "./controls-panel.js";
import { buildInstrumentBar } from "./instrument-bar.js";
import { buildPreview } from "./preview.js";

/** @import { InstrumentContext, Network, ToolState, Ui } from "../../editor/interfaces.js" */

/** What may lie over the stage while someone plays. Nothing comes with a selection, so no space need be kept. */
const DOCKED = "#instruments, #banners, #about, #zoom, #side-panels > *, .docked";
const KEYS_HELP = "Arrow keys move a crosshair, and Enter clicks. Question mark lists every shortcut.";

/**
 * @param {Ui<InstrumentContext & Network & ToolState>} ui
 * @param {() => void} closeDrawer
 */
export async function buildPlay(ui, closeDrawer) {
  const { editor } = ui;
  await Promise.all(["scene-controls", "playing"].map(loadStyle));

  layout.margins = () =>
    editor.isPlaying && marginsClearOf(byId("stage"), document.querySelectorAll(DOCKED), editor.scene.settings);
  const editorsHelp = byId("canvas-help").textContent ?? "";
  let wasPlaying = false;
  ui.watch(() => {
    const { isPlaying } = editor;
    if (isPlaying === wasPlaying) return;
    wasPlaying = isPlaying;
    document.body.classList.toggle("playing", isPlaying);
    setText(byId("canvas-help"), isPlaying ? KEYS_HELP : editorsHelp);
    if (isPlaying) {
      closeDrawer();
      editor.tools.use("select");
      editor.select([]);
    }
    requestAnimationFrame(() => editor.viewpoint.refresh());
  });

  await buildPlayParts(ui, buildPreview(ui));
}

/**
 * The controls, the readouts and the instruments, which a visitor's play page has too.
 * @param {Ui<InstrumentContext & Network & ToolState>} ui
 * @param {HTMLElement | ""} previewButton
 */
export async function buildPlayParts(ui, previewButton = "") {
  buildControlsPanel(ui, previewButton);
  // A ruler that starts on is laid in what the panels leave in sight.
  ui.editor.viewpoint.refresh();
  buildInstrumentBar(ui, await overlaysOf(ui));
  ui.editor.refresh();
}
