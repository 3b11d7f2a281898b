// Puts the room's page together around an editor.

import { ACTIONS, TOOL_ACTIONS, withFiles } from "../editor/actions.js";
import { listenToClipboard } from "../editor/clipboard.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { startRenderer } from "../editor/renderer.js";
import { listenToCrosshair } from "../input/crosshair.js";
import { listenToPointers } from "../input/pointer.js";
import { keepKeysOnCanvas, listenToShortcuts } from "../input/shortcuts.js";
import { instrumentsButton } from "../instruments/open-button.js";
import { buildDrawer } from "../panels/drawer.js";
import { buildInspector } from "../panels/inspector.js";
import { buildSidePanels } from "../panels/scene-panels.js";
import { isEdit } from "../scene/scene.js";
import { isSolid, needsSolid } from "../scene/solids.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { acceptDrops } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { showNotice } from "../ui/notices.js";
import { buildBanners } from "./banners.js";
import { Controls } from "./controls.js";
import { buildHeader } from "./header.js";
import { buildHints } from "./hints.js";
import { fitWorldBetweenPanels } from "./margins.js";
import { membersControl } from "./members.js";
import { buildPlayback } from "./playback.js";
import { buildToolbar } from "./toolbar.js";
import { surviveUpgrades } from "./upgrade.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Editor } from "../editor/editor.js" */

/** @param {Editor} editor */
export function buildPage(editor) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
  const ui = new Controls(editor);
  const drawer = buildDrawer(ui);
  const instruments = instrumentsButton(ui, drawer.close);
  /** @type {Action} */
  const help = {
    label: "Help and shortcuts",
    keys: ["?"],
    needs: "view",
    run: () => editor.load(import("./help.js"), ({ openHelp }) => openHelp(ui, commands)),
  };
  /** @type {Action[]} */
  const commands = [...Object.values(ACTIONS), instruments.action, ...drawer.actions, help];

  editor.notices.on((notice) => showNotice(byId("notices"), notice));
  buildHeader(ui, [instruments.action, ...drawer.actions, help]);
  buildPlayback(ui);
  const share = button(
    {
      class: "primary",
      title: "Share",
      onclick: () => editor.load(import("./share.js"), ({ openShare }) => openShare(editor)),
    },
    icon("share"),
    el("span", { class: "wide-only" }, "Share"),
  );
  const clip = ui.button(ACTIONS.clip);
  clip.classList.add("optional");
  byId("room-actions").append(membersControl(ui), instruments.openButton, drawer.openButton, clip, share);
  ui.when(() => !editor.room.class, share);
  buildBanners(ui);
  buildInspector(ui, drawer);
  buildSidePanels(ui);
  buildToolbar(ui);
  buildHints(ui);
  ui.late(
    () => editor.room.class,
    () => import("../class/in-room.js"),
    ({ buildClassParts }) => buildClassParts(ui),
  );
  ui.late(
    () => editor.scene.isForPlayers || editor.scene.settings.overlays,
    () => import("./play/play.js"),
    ({ buildPlay }) => buildPlay(ui, drawer.close),
  );
  ui.late(
    () => editor.room.class && editor.room.lesson,
    () => import("../lesson/lesson.js"),
    ({ buildLesson }) => buildLesson(ui),
  );
  ui.late(
    () => !editor.may("play") && !editor.room.class,
    () => import("./copy/offer.js"),
    ({ offerCopy }) => offerCopy(ui),
  );
  let builtForSolid = false;
  editor.room.applied.on((event) => {
    if (isSolid(editor.scene.settings) || !isEdit(event) || event.by !== editor.room.myId) return;
    builtForSolid ||= event.changes.some(needsSolid);
  });
  ui.late(
    () => builtForSolid,
    () => import("./solid-offer.js"),
    ({ offerSolid }) => offerSolid(ui),
  );
  byId("chrome").hidden = false;

  listenToPointers(canvas, editor);
  listenToCrosshair(canvas, editor, (text) => setText(byId("announcer"), text));
  listenToShortcuts(ui, [...TOOL_ACTIONS, ...Object.values(CONSTRUCT_ACTIONS), ...commands]);
  listenToClipboard(editor);
  const refusal = "Opening a file here takes the right to build.";
  acceptDrops(
    () => (editor.canEdit ? "Drop to open it in this room" : refusal),
    (file) => (editor.canEdit ? withFiles(editor, ({ openFile }) => openFile(editor, file)) : editor.notify(refusal)),
  );
  keepKeysOnCanvas(canvas);

  fitWorldBetweenPanels(ui);
  editor.viewpoint.fit();
  startRenderer(canvas, editor);
  canvas.focus();
  surviveUpgrades(editor);
  return ui;
}
