// Files in and out of a room.

import { pngOf, svgOf } from "../canvas/pictures.js";
import { downloadScene, messageOf, uploadScene } from "../protocol/http.js";
import { el } from "../ui/dom.js";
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
  if (!result) return;
  editor.tools.use(editor.tools.starting);
  editor.viewpoint.fit();
  editor.say(`Opened ${file.name}.`, { action: { label: "Undo", run: () => editor.run({ type: "undo" }) } });
  reportWarnings(file.name, result.warnings);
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
 * @param {"xsp" | "png" | "svg"} format
 */
export async function download(editor, format) {
  const name = editor.scene.settings.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "scene";
  try {
    const made = format === "xsp" ? downloadScene(editor.address) : { png: pngOf, svg: svgOf }[format](editor.scene);
    // Given a text type, some browsers would add ".txt" to the name.
    const href = URL.createObjectURL(new Blob([await made], { type: "application/octet-stream" }));
    el("a", { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    editor.say(messageOf(error), { alarm: true });
  }
}
