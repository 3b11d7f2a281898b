// Puts the room's page together around an editor.

import { ACTIONS } from "../editor/actions.js";
import { listenToClipboard } from "../editor/clipboard.js";
import { CONSTRUCT_ACTIONS } from "../editor/construct-actions.js";
import { openFile } from "../editor/files.js";
import { startScreen } from "../editor/screen.js";
import { listenToCrosshair } from "../input/crosshair.js";
import { listenToPointers } from "../input/pointer.js";
import { listenToShortcuts } from "../input/shortcuts.js";
import { instrumentsOpener } from "../instruments/opener.js";
import { buildDrawer } from "../panels/drawer.js";
import { buildGadgets } from "../panels/gadgets.js";
import { buildInspector } from "../panels/inspector.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { acceptDrops } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { showNotice } from "../ui/notices.js";
import { buildBanners } from "./banners.js";
import { Controls } from "./controls.js";
import { showCursors } from "./cursors.js";
import { buildDock, TOOL_ACTIONS } from "./dock.js";
import { buildHeader } from "./header.js";
import { membersControl } from "./members.js";
import { buildTransport } from "./transport.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Editor } from "../editor/editor.js" */

/** Pixels between the fitted world and whatever is beside it. */
const GAP = 14;
const HINT = 21;
/** A folded panel is no taller than this, and the world does not make way for it. */
const TALL = 54;
/** The least width that making room for the inspector may leave. */
const LEAST_WORLD = 600;

/** What Space would press, except where that has opened a sheet or is in one. */
const PRESSED = ":is(button, summary, .switch):not([aria-expanded=true]:not(.fold), .popover *, dialog *)";

/** @param {Editor} editor */
export function buildPage(editor) {
  const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
  const controls = new Controls(editor);
  const drawer = buildDrawer(controls);
  const instruments = instrumentsOpener(controls, drawer.close);
  /** @type {Action} */
  const help = {
    label: "Help and shortcuts",
    keys: ["?"],
    harmless: true,
    run: () => editor.load(import("./help.js"), ({ openHelp }) => openHelp(editor, commands)),
  };
  /** @type {Action[]} */
  const commands = [...Object.values(ACTIONS), instruments.action, ...drawer.actions, help];

  editor.notices.on((notice) => showNotice(byId("notices"), notice));
  buildHeader(controls, [instruments.action, ...drawer.actions, help]);
  buildTransport(controls);
  const share = button(
    {
      class: "primary",
      title: "Share",
      onclick: () => editor.load(import("./share.js"), ({ openShare }) => openShare(editor)),
    },
    icon("share"),
    el("span", { class: "wide-only" }, "Share"),
  );
  byId("company").append(membersControl(controls), instruments.opener, drawer.opener, share);
  controls.when(() => !editor.room.class, share);
  buildBanners(controls);
  buildInspector(controls);
  buildGadgets(controls);
  buildDock(controls);
  showCursors(editor);
  const stopWaiting = editor.room.applied.on(({ type }) => {
    if (type !== "class") return;
    stopWaiting();
    editor.load(import("../class/in-room.js"), ({ buildClassParts }) => buildClassParts(controls));
  });
  byId("chrome").hidden = false;

  listenToPointers(canvas, editor);
  listenToCrosshair(canvas, editor, (text) => setText(byId("announcer"), text));
  listenToShortcuts(editor, [...TOOL_ACTIONS, ...Object.values(CONSTRUCT_ACTIONS), ...commands]);
  listenToClipboard(editor);
  const refusal = "Opening a file here takes the right to build.";
  acceptDrops(
    () => (editor.canEdit ? "Drop to open it in this room" : refusal),
    (file) => (editor.canEdit ? openFile(editor, file) : editor.say(refusal)),
  );
  keepKeysOnCanvas(canvas);

  editor.viewpoint.margins = margins;
  const panels = new ResizeObserver(() => editor.viewpoint.refresh());
  for (const id of ["drawer", "instruments", "inspector", "gadgets", "about", "modes", "blow-up"])
    panels.observe(byId(id));
  for (const id of ["banners", "gadgets"]) {
    new ResizeObserver(([{ contentRect }]) => {
      byId("chrome").style.setProperty(`--${id}-height`, `${contentRect.height && contentRect.height + GAP / 2}px`);
      if (!editor.tools.gesture) editor.viewpoint.refresh();
    }).observe(byId(id));
  }
  editor.viewpoint.fit();
  startScreen(canvas, editor);
  canvas.focus();
}

/** The edges of the window that controls cover. */
function margins() {
  const [stage, drawer, inspector, gadgets, ...strips] = [
    "stage",
    byId("drawer").hidden ? "instruments" : "drawer",
    "inspector",
    "gadgets",
    "about",
    "modes",
  ].map((id) => byId(id).getBoundingClientRect());
  const beside = drawer.width > 0 && drawer.left > innerWidth / 4;
  // On a phone an open panel is a sheet across the bottom.
  const sheets = [drawer, inspector].filter(({ width, height }) => width === stage.width && height > stage.height / 4);
  const guidance = strips.reduce((sum, { height }) => sum + (height && height + GAP / 2), HINT);
  const banners = Math.max(stage.top, byId("banners").getBoundingClientRect().bottom);
  // With the instruments open on a phone, the description is at the top too.
  const above = [gadgets, strips[0]].filter(({ width, top }) => width > 0.8 * stage.width && top < banners + HINT);
  // The other banners come and go in mid-drag, but this one must not cover the culprit that it names.
  const top = Math.max(stage.top, byId("blow-up").getBoundingClientRect().bottom);
  const ceiling = Math.max(top, ...above.filter(({ height }) => height > TALL).map(({ bottom }) => bottom));
  const floor = Math.min(stage.bottom - guidance, ...sheets.map((sheet) => sheet.top));
  const right = beside ? innerWidth - drawer.left : 0;
  // Its place is kept even while it is away, or the world would jump at every selection.
  const side = stage.left + Number.parseFloat(getComputedStyle(byId("side")).getPropertyValue("--side"));
  const left = innerWidth - right - side > LEAST_WORLD ? side : 0;
  return { left: left + GAP, right: right + GAP, top: ceiling + GAP / 2, bottom: innerHeight - floor + GAP };
}

/**
 * A button that was clicked would keep the focus, and then Space would press it again rather than play.
 * @param {HTMLCanvasElement} canvas
 */
function keepKeysOnCanvas(canvas) {
  byId("chrome").addEventListener("click", (event) => {
    const focused = document.activeElement;
    const byKeyboard = event.detail === 0;
    if (focused === document.body || (!byKeyboard && focused?.matches(PRESSED))) {
      canvas.focus();
    }
  });
}
