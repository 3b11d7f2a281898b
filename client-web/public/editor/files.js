// Files in and out of a room.

import { pngOf, svgOf } from "../canvas/pictures.js";
import { sentence } from "../common/words.js";
import { downloadScene, messageOf, uploadScene } from "../protocol/http.js";
import { saveFile } from "../ui/file-input.js";
import { reportRefusal, reportWarnings } from "../ui/report.js";

/** @import { Editor } from "./editor.js" */

/**
 * Gives null, and says why, if the file is refused.
 * @param {Editor} editor
 * @param {"replace" | "insert"} how
 * @param {File} file
 */
export async function upload(editor, how, file) {
  editor.uploads++;
  editor.touch();
  try {
    return await uploadScene(editor.address, editor.connection.token, how, file);
  } catch (error) {
    reportRefusal(file.name, messageOf(error));
    return null;
  } finally {
    editor.uploads--;
    editor.touch();
  }
}

/**
 * @param {Editor} editor
 * @param {File} file
 */
export async function openFile(editor, file) {
  const result = await upload(editor, "replace", file);
  if (!result) return false;
  editor.tools.use(editor.tools.starting);
  editor.viewpoint.fit();
  editor.say(`Opened ${file.name}.`, { action: { label: "Undo", run: () => editor.run({ type: "undo" }) } });
  reportWarnings(file.name, result.warnings);
  return true;
}

/**
 * @param {Editor} editor
 * @param {File} file
 */
export async function insertFile(editor, file) {
  const result = await upload(editor, "insert", file);
  if (!result) return;
  reportWarnings(file.name, result.warnings);
  const ids = result.ids ?? [];
  if (editor.selection.size > 0 || ids.length === 0) return;
  // The answer came by HTTP, and may have overtaken the socket's news of the objects.
  const selectOnceHere = () => {
    if (!editor.scene.has(ids[0])) return;
    stop();
    editor.tools.use("select");
    editor.select(ids);
  };
  const stop = editor.room.applied.on(selectOnceHere);
  selectOnceHere();
}

/**
 * @param {Editor} editor
 * @param {"xsp" | "json" | "png" | "svg"} format
 */
export async function download(editor, format) {
  const { address, scene } = editor;
  const isPicture = format === "png" || format === "svg";
  try {
    const file = await (isPicture ? { png: pngOf, svg: svgOf }[format](scene) : downloadScene(address, format));
    saveFile(scene.settings.title, format, file);
  } catch (error) {
    editor.say(sentence(messageOf(error)), { alarm: true });
  }
}
