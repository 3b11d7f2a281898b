// Copy, cut and paste, as `.xsp` text. It goes through clipboard events, which need no secure context.

import { deviceStore } from "../common/storage.js";
import { count } from "../common/text.js";
import { boxAround, middleOf, radiusOf, snap } from "../scene/geometry.js";
import { isPinned, isSpannedBy, referencesOf } from "../scene/kinds.js";
import { withoutLesson } from "../scene/locks.js";
import { inOrder } from "../scene/scene.js";
import { allowedMoves, limitMove } from "../scene/walls.js";
import { skimMasses, skimNotes, worldLines, writeXsp } from "../scene/xsp.js";
import { copyText, isTyping } from "../ui/dom.js";
import { deleteSelection } from "./selection-edits.js";

/** @import { Command } from "../protocol/types.js" */
/** @import { Commands, Network, Notifier, RoomState, Selecting, ToolContext, ToolState } from "./interfaces.js" */

/**
 * The selection as a file. An object brings the masses that it refers to, and selected masses bring the objects that
 * refer only to them. Of the controls and readouts, `writeXsp` keeps those whose objects all come.
 * @param {RoomState & Selecting} editor
 */
function selectionAsText(editor) {
  const { scene, room, selection, involvedMasses } = editor;
  /** @type {typeof withoutLesson} */
  const known = (object) => (editor.may("host") ? object : withoutLesson(object));
  const masses = inOrder(involvedMasses).map((mass) => known(room.stateOf(mass)));
  /** @param {import("../scene/scene.js").SceneObject} object */
  const isTaken = (object) =>
    selection.has(object.id) ||
    (isPinned(object) ? referencesOf(object.objectKind, object).length > 0 : isSpannedBy(object, selection));
  const others = scene.all().filter((object) => object.objectKind !== "mass" && isTaken(object));
  const text = writeXsp(masses, inOrder(others).map(known), scene.settings);
  // A button cannot read the clipboard on plain http, so Paste in the menu reads this instead.
  deviceStore.set("clipboard", text);
  return text;
}

/** @param {RoomState & Notifier & Selecting} editor */
export function copy(editor) {
  copyText(selectionAsText(editor));
  editor.notify(`Copied ${count(editor.selection.size, "object")}.`);
}

/** @param {RoomState & Commands & Selecting} editor */
export function cut(editor) {
  copyText(selectionAsText(editor));
  deleteSelection(editor);
}

/** @param {ToolContext} editor */
export function pasteLastCopy(editor) {
  const text = deviceStore.get("clipboard", "");
  if (text) paste(editor, text, editor.camera);
  else editor.notify("Nothing has been copied in Springroom on this device. Ctrl+V pastes from other programs too.");
}

/**
 * @param {RoomState & Commands & Notifier & Selecting & Network & ToolState} editor
 * @param {string} xsp
 * @param {import("../protocol/types.js").Point} near
 */
async function paste(editor, xsp, near) {
  const { settings } = editor.scene;
  const masses = skimMasses(xsp).map((mass) => ({ ...mass, radius: mass.radius ?? radiusOf(mass) }));
  const discs = masses.length > 0 ? masses : skimNotes(xsp);
  if (discs.length === 0) return editor.notify("The clipboard holds no masses or notes to paste.");
  const middle = middleOf(boxAround(discs));
  // Snapping the move, not the middle, keeps masses on the grid that were on it.
  const move = limitMove(allowedMoves(settings, discs), snap(settings, { x: near.x - middle.x, y: near.y - middle.y }));
  // What names no world, or this one, needs no fitting. A pasted leg then stays on the wave of its body.
  const type = /^frce 0/m.test(xsp) && !xsp.includes(worldLines(settings)) ? "insert_fitted" : "insert";
  /** @type {Command} */
  const command = { type, xsp, at: { x: middle.x + move.x, y: middle.y + move.y } };
  const name = "What was pasted";
  const result = await (editor.connection.fits(command)
    ? editor.run(command)
    : editor.load(import("./files.js"), ({ upload }) => upload(editor, "insert", new File([xsp], name))));
  if (!result) return;
  editor.tools.use("select");
  editor.select(result.ids ?? []);
  if (result.warnings?.length)
    editor.load(import("../ui/file-report.js"), ({ reportWarnings }) => reportWarnings(name, result.warnings));
}

/** @param {ToolContext} editor */
export function listenToClipboard(editor) {
  /** @param {ClipboardEvent} event */
  const isOurs = (event) => !isTyping(event.target) && !document.querySelector("dialog[open]");

  for (const type of /** @type {const} */ (["copy", "cut"])) {
    document.addEventListener(type, (event) => {
      if (!isOurs(event) || editor.selection.size === 0) return;
      event.preventDefault();
      event.clipboardData?.setData("text/plain", selectionAsText(editor));
      if (type === "cut" && editor.canEdit) deleteSelection(editor);
    });
  }
  document.addEventListener("paste", (event) => {
    if (!isOurs(event) || !editor.canEdit) return;
    event.preventDefault();
    paste(editor, event.clipboardData?.getData("text/plain") ?? "", editor.tools.pointer ?? editor.camera);
  });
}
