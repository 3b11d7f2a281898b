// What buttons and keys do. Toolbars, the menu, the keyboard and the help sheet all read these tables. The Construct
// tool's keys are in construct-actions.js, and each panel makes the action that opens it.

import { perRevision, samplesOf } from "../scene/derived.js";
import { idsOf } from "../scene/scene.js";
import { STARTER } from "../scene/xsp.js";
import { TOOLS } from "../tools/registry.js";
import { transformMasses } from "../tools/transform.js";
import { chooseFile } from "../ui/files.js";
import { copy, cut, pasteLastCopy } from "./clipboard.js";
import { fileOf } from "./file-name.js";
import { deleteSelection, duplicate, reverse, undoOrRedo } from "./selection-edits.js";
import { attachedTo, jointsOf, loopOf } from "./solid-targets.js";

/** @import { Command, Role } from "../protocol/types.js" */
/** @import { Spring } from "../scene/scene.js" */
/** @import { MassTransform } from "../tools/transform.js" */
/** @import { ToolName } from "../tools/registry.js" */
/** @import { IconName } from "../ui/icons.js" */
/** @import { Editor } from "./editor.js" */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {(editor: Editor) => string} [relabel] What its item in the menu says just now.
 * @property {IconName} [icon]
 * @property {string[]} [keys] As `shortcutOf` spells them, or "Space", which is handled apart. The first is shown.
 * @property {boolean} [native] The browser handles its keys.
 * @property {boolean} [repeats] Holding its key does it again.
 * @property {boolean} [eager] Its key works whatever `when` says, which depends on the server and may lag behind quick
 *   key presses.
 * @property {Role} [needs] The least role that may do it, where that is not an editor's.
 * @property {(editor: Editor) => unknown} [offered] Whether this room has it at all.
 * @property {(editor: Editor) => unknown} [when] Whether it applies now.
 * @property {(editor: Editor) => unknown} run
 */

/** @type {(command: Command) => Action["run"]} */
const sends = (command) => (editor) => editor.run(command);
/** @type {(least: number) => (editor: Editor) => boolean} */
const masses = (least) => (editor) => editor.selectedMasses.length >= least;
/** @param {Editor} editor */
const anything = (editor) => editor.selection.size > 0;
const hasDirection = perRevision((scene, /** @type {Spring[]} */ springs) =>
  samplesOf(scene, springs).some(({ parts }) => parts.one_way || parts.kind === "seek"),
);
/** @type {(label: string, icon: IconName, key: string, transform: MassTransform) => Action} */
const transformAction = (label, icon, key, transform) => {
  return { label, icon, keys: [key], when: masses(2), run: (editor) => transformMasses(editor, transform) };
};
/** @type {(label: string, icon: IconName, keys: string[], factor: number) => Action} */
const zooms = (label, icon, keys, factor) => {
  return { label, icon, keys, needs: "view", repeats: true, run: (editor) => editor.camera.zoom(factor) };
};
/** @type {(label: string, command: Command, done: string) => Action} */
const announced = (label, command, done) => ({
  label,
  run: async (editor) => (await editor.run(command)) && editor.notify(done),
});

/** @type {(use: (module: typeof import("./solid-edits.js"), editor: Editor) => unknown) => Action["run"]} */
const solidEdit = (use) => (editor) =>
  editor.edits.track(editor.load(import("./solid-edits.js"), (module) => use(module, editor)));

/** @type {(editor: Editor, use: (module: typeof import("./files.js")) => unknown) => Promise<unknown>} */
export const withFiles = (editor, use) => editor.load(import("./files.js"), use);
/** @type {(use: "openFile" | "insertFile") => Action["run"]} */
const takesFile = (use) => (editor) => chooseFile((file) => withFiles(editor, (files) => files[use](editor, file)));
/** @type {(format: "xsp" | "json" | "png" | "svg") => Action["run"]} */
const downloads = (format) => (editor) => withFiles(editor, ({ download }) => download(editor, format));

/** @type {(kind: "hinge" | "skin") => Action} */
const selectsAttached = (kind) => ({
  label: `Select its ${kind}`,
  needs: "view",
  when: (editor) => editor.scene.objects[kind].size > 0 && attachedTo(editor, kind).length > 0,
  run: (editor) => editor.select(idsOf(attachedTo(editor, kind))),
});

/** @satisfies {Record<string, Action>} */
export const ACTIONS = {
  play: {
    label: "Play or pause",
    keys: ["Space"],
    needs: "play",
    run: (editor) => editor.run({ type: editor.room.status.running ? "pause" : "play" }),
  },
  step: { label: "Single step", icon: "step", keys: ["."], needs: "play", repeats: true, run: sends({ type: "step" }) },
  backToStart: {
    label: "Back to start",
    icon: "start",
    keys: [","],
    needs: "play",
    eager: true,
    when: ({ room }) => !room.status.at_start || room.status.running,
    run: sends({ type: "back_to_start" }),
  },
  setStart: {
    ...announced("Make this the start", { type: "set_start" }, "Back to start now returns here."),
    when: ({ room }) => !room.status.at_start,
  },
  setUpRace: {
    ...announced("Set up a race", { type: "set_course" }, "Drag the flags to place the start and the finish."),
    offered: ({ scene }) => !scene.objects.course.size,
  },
  saveState: announced("Save state", { type: "save_state" }, "State saved. Restore it from the menu at any time."),
  restoreState: {
    label: "Restore state",
    when: ({ room }) => room.status.has_saved_state,
    run: sends({ type: "restore_state" }),
  },
  reset: announced(
    "Reset to an empty room",
    { type: "replace", xsp: STARTER },
    "The room is empty. Undo brings everything back.",
  ),

  undo: {
    label: "Undo",
    icon: "undo",
    keys: ["Ctrl+Z"],
    eager: true,
    repeats: true,
    when: (editor) => editor.room.undoable.undo || editor.connection.mayStep("undo"),
    run: (editor) => undoOrRedo(editor, "undo"),
  },
  redo: {
    label: "Redo",
    icon: "redo",
    keys: ["Ctrl+Shift+Z", "Ctrl+Y"],
    eager: true,
    repeats: true,
    when: (editor) => editor.room.undoable.redo || editor.connection.mayStep("redo"),
    run: (editor) => undoOrRedo(editor, "redo"),
  },

  selectAll: {
    label: "Select all",
    keys: ["Ctrl+A"],
    needs: "view",
    run(editor) {
      editor.tools.use("select");
      editor.selectObjects(editor.scene.all());
    },
  },
  copy: { label: "Copy", keys: ["Ctrl+C"], native: true, needs: "view", when: anything, run: copy },
  cut: { label: "Cut", keys: ["Ctrl+X"], native: true, when: anything, run: cut },
  paste: { label: "Paste", keys: ["Ctrl+V"], native: true, run: pasteLastCopy },
  duplicate: { label: "Duplicate", icon: "duplicate", keys: ["Ctrl+D"], when: anything, run: duplicate },
  delete: {
    label: "Delete",
    icon: "bin",
    keys: ["Delete", "Backspace"],
    when: anything,
    run: deleteSelection,
  },
  connect: {
    label: "Connect",
    keys: ["J"],
    when: masses(2),
    run: (editor) => editor.edits.track(editor.load(import("./connect.js"), ({ connect }) => connect(editor))),
  },
  fill: {
    label: "Fill",
    keys: ["U"],
    when: (editor) => [loopOf(editor)].some((loop) => loop && !loop.skin),
    run: solidEdit(({ fill }, editor) => fill(editor, false)),
  },
  inflate: {
    label: "Blow up",
    keys: ["Shift+U"],
    when: (editor) => [loopOf(editor)].some((loop) => loop && !loop.skin?.pressure),
    run: solidEdit(({ fill }, editor) => fill(editor, true)),
  },
  addHinge: {
    label: "Add hinge",
    keys: ["Shift+J"],
    when: (editor) => jointsOf(editor).length > 0,
    run: solidEdit(({ addHinges }, editor) => addHinges(editor)),
  },
  selectHinge: selectsAttached("hinge"),
  selectSkin: selectsAttached("skin"),
  reverseMotor: {
    label: "Reverse motor",
    when: ({ selected }) => selected.hinge.some(({ motor_speed }) => motor_speed),
    run: (editor) =>
      editor.runAll(
        editor.selected.hinge.flatMap(({ id, motor_speed }) =>
          motor_speed ? { type: "change_hinges", ids: [id], motor_speed: -motor_speed } : [],
        ),
      ),
  },
  relax: {
    label: "Rest as it is",
    when: ({ selected }) => selected.hinge.length + selected.skin.length > 0,
    run: (editor) =>
      editor.run({ type: "set_rest_length", ids: idsOf([...editor.selected.hinge, ...editor.selected.skin]) }),
  },
  fix: {
    label: "Fix or free",
    keys: ["F"],
    when: masses(1),
    run(editor) {
      const fixed = editor.selectedMasses.some((mass) => !mass.fixed);
      editor.run({ type: "change_masses", ids: idsOf(editor.selectedMasses), fixed });
    },
  },
  stop: {
    label: "Stop moving",
    keys: ["X"],
    when: masses(1),
    run: (editor) => editor.run({ type: "change_masses", ids: idsOf(editor.selectedMasses), vx: 0, vy: 0 }),
  },
  setRestLength: {
    label: "Set rest length",
    keys: ["E"],
    when: (editor) => editor.selectedSprings.length > 0,
    run: (editor) => editor.run({ type: "set_rest_length", ids: idsOf(editor.selectedSprings) }),
  },
  reverse: {
    label: "Reverse direction",
    when: (editor) => hasDirection(editor.scene, editor.selectedSprings),
    run: reverse,
  },
  setCentre: {
    label: "Set centre",
    keys: ["O"],
    when: (editor) => editor.selectedMasses.length <= 1,
    run: (editor) => editor.run({ type: "change_settings", centre: editor.selectedMasses[0]?.id ?? null }),
  },
  rotateLeft: transformAction("Rotate left", "rotateLeft", "R", { rotate: 15 }),
  rotateRight: transformAction("Rotate right", "rotateRight", "Shift+R", { rotate: -15 }),
  mirrorAcross: transformAction("Mirror left to right", "mirrorAcross", "Shift+H", { mirror: "horizontal" }),
  mirrorDown: transformAction("Mirror top to bottom", "mirrorDown", "Shift+V", { mirror: "vertical" }),
  shrink: transformAction("Make smaller", "shrink", "<", { scale: 0.8 }),
  grow: transformAction("Make larger", "grow", ">", { scale: 1.25 }),

  zoomIn: zooms("Zoom in", "plus", ["+", "="], 1.25),
  zoomOut: zooms("Zoom out", "minus", ["-"], 0.8),
  fit: { label: "Fit the world", icon: "fit", keys: ["0"], needs: "view", run: (editor) => editor.viewpoint.fit() },
  fitSelection: {
    label: "Zoom to the selection",
    keys: ["Z"],
    needs: "view",
    when: anything,
    run: (editor) => editor.viewpoint.fitSelection(),
  },
  follow: {
    label: "Follow the selection",
    keys: ["Shift+Z"],
    needs: "view",
    when: anything,
    run: (editor) => editor.load(import("./follow.js"), ({ followSelection }) => followSelection(editor)),
  },

  open: { label: "Open a file…", keys: ["Ctrl+O"], run: takesFile("openFile") },
  insert: { label: "Insert a file…", run: takesFile("insertFile") },
  download: {
    label: "Download as .xsp",
    relabel: (editor) => `Download as .xsp${fileOf(editor)?.gzipped ? ".gz" : ""}`,
    keys: ["Ctrl+S"],
    needs: "view",
    run: downloads("xsp"),
  },
  exportJson: { label: "Download as JSON", needs: "view", run: downloads("json") },
  exportPng: { label: "Export as PNG", needs: "view", run: downloads("png") },
  exportSvg: { label: "Export as SVG", needs: "view", run: downloads("svg") },
  clip: {
    label: "Make a clip",
    icon: "clip",
    keys: ["Q"],
    needs: "view",
    run: (editor) => editor.load(import("../history/clip.js"), ({ openClip }) => void openClip(editor)),
  },

  openGallery: {
    label: "Open from the gallery…",
    offered: ({ room }) => !room.isPupil,
    run: (editor) => editor.load(import("./open-gallery.js"), ({ openGallery }) => openGallery(editor)),
  },
  openLibrary: {
    label: "Open from the library…",
    run: (editor) => editor.load(import("../library/open.js"), ({ openLibrary }) => openLibrary(editor)),
  },
  saveLibrary: {
    label: "Save to the library…",
    needs: "view",
    run: (editor) => editor.load(import("../library/save.js"), ({ saveToLibrary }) => saveToLibrary(editor)),
  },
  history: {
    label: "History and versions",
    icon: "history",
    keys: ["Y"],
    needs: "view",
    run: (editor) => editor.load(import("../history/dialog.js"), ({ openHistory }) => openHistory(editor)),
  },
  startClass: {
    label: "Start a class from this scene",
    needs: "view",
    offered: ({ room }) => !room.isPupil,
    run: (editor) => editor.load(import("../class/start.js"), ({ startFromRoom }) => startFromRoom(editor)),
  },
  manage: {
    label: "Keys and deletion…",
    needs: "host",
    offered: ({ room }) => !room.class,
    run: (editor) => editor.load(import("../page/manage-room.js"), ({ openManagement }) => openManagement(editor)),
  },
};

/** @type {(Action & { name: ToolName })[]} */
export const TOOL_ACTIONS = /** @type {ToolName[]} */ (Object.keys(TOOLS)).map((name) => {
  const { label, icon, key, needs } = TOOLS[name];
  return { name, label, icon, needs, keys: [key], run: (editor) => editor.tools.use(name) };
});
