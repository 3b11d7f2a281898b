// Puts the play page together: the scene, its own controls and a few buttons, with none of the editor's panels.

import { ACTIONS } from "../../editor/actions.js";
import { startRenderer } from "../../editor/renderer.js";
import { listenToCrosshair } from "../../input/crosshair.js";
import { listenToPointers } from "../../input/pointer.js";
import { keepKeysOnCanvas, listenToShortcuts } from "../../input/shortcuts.js";
import { instrumentsButton } from "../../instruments/open-button.js";
import { buildSidePanels } from "../../panels/scene-panels.js";
import { byId, setText } from "../../ui/dom.js";
import { showNotice } from "../../ui/notices.js";
import { reloadAfterUpgrade } from "../../ui/upgrade.js";
import { Controls } from "../controls.js";
import { marginsClearOf } from "../docking.js";
import { buildCopyBars } from "./bars.js";
import { leaveScrollingToPage } from "./frame-scrolling.js";
import { keepGoing } from "./keep-going.js";
import { IS_FRAMED } from "./original.js";

/** @import { Action } from "../../editor/actions.js" */
/** @import { CopyEditor } from "./copy-editor.js" */

/** What may lie over the stage. */
const DOCKED = "#instruments, #about, #side-panels > *, .docked";
const KEYS_HELP = "Arrow keys move a crosshair, and holding Enter drags. Space plays or pauses, and comma restarts.";

/**
 * @param {CopyEditor} editor
 * @param {import("./original.js").Original} original
 * @param {import("./sight.js").Sight} sight
 */
export function buildCopyPage(editor, original, sight) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
  const ui = new Controls(editor);
  const { scene, viewpoint } = editor;
  const { controlValues, restart } = keepGoing(editor, sight);
  /** @type {Action} */
  const restarting = { label: "Restart", icon: "rotateLeft", keys: [","], needs: "play", run: restart };
  const instruments = instrumentsButton(ui, () => {});

  editor.notices.on((notice) => showNotice(byId("notices"), notice));
  setText(byId("canvas-help"), KEYS_HELP);
  canvas.dataset.tool = "select";
  buildCopyBars(ui, original, { restarting, measure: instruments.openButton, controlValues });
  buildSidePanels(ui);
  ui.late(
    () => scene.isForPlayers || scene.settings.overlays,
    () => import("../play/play.js"),
    ({ buildPlayParts }) => buildPlayParts(ui),
  );
  ui.late(
    () => editor.room.status.blow_up,
    () => import("../blow-up.js"),
    ({ showBlowUp }) => showBlowUp(ui),
  );
  byId("chrome").hidden = false;

  listenToPointers(canvas, editor);
  listenToCrosshair(canvas, editor, (text) => setText(byId("announcer"), text));
  const { play, step, zoomIn, zoomOut, fit } = ACTIONS;
  listenToShortcuts(ui, [play, step, restarting, zoomIn, zoomOut, fit, instruments.action]);
  keepKeysOnCanvas(canvas);
  if (IS_FRAMED) leaveScrollingToPage(editor);

  viewpoint.margins = () => marginsClearOf(byId("stage"), document.querySelectorAll(DOCKED), scene.settings);
  // The world must not move under a drag.
  const panels = new ResizeObserver(() => editor.tools.gesture || viewpoint.refresh());
  for (const id of ["stage", "instruments", "side-panels", "about"]) panels.observe(byId(id));
  viewpoint.fit();
  startRenderer(canvas, editor);
  reloadAfterUpgrade({ isBusy: () => editor.tools.gesture || controlValues().length || !byId("instruments").hidden });
  // In a frame, taking the focus would scroll the page around it.
  if (!IS_FRAMED) canvas.focus();
}
