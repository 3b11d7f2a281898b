// Turns scenes and lessons from anywhere into those of a draft. The server reads them, and says what they hide.

import { messageOf } from "../common/text.js";
import { request } from "../protocol/http.js";
import { isKeysFile } from "../protocol/keys-format.js";
import { isLessonFile, textOf } from "../protocol/lesson-format.js";
import { checkLesson } from "../protocol/lesson-library.js";
import { newIdempotencyKey as randomId } from "../protocol/writes.js";
import { draftOf } from "./draft.js";
import { placeOf } from "./problems.js";

/** @import { Source } from "../protocol/http.js" */
/** @import { HiddenAnswer, Scene } from "../protocol/types.js" */
/** @import { DraftScene } from "./draft.js" */

/** As much as a server takes, unless it is told otherwise. */
const MOST_BYTES = 64 * 2 ** 20;
const PICTURE_SIDE = 300;

/**
 * @param {Scene} scene
 * @param {HiddenAnswer[]} hidden
 * @returns {Promise<DraftScene>}
 */
async function draftScene(scene, hidden) {
  const [{ pngOf }, { SceneMirror }] = await Promise.all([
    import("../canvas/export-image.js"),
    import("../scene/scene.js"),
  ]);
  const json = JSON.stringify(scene);
  const reader = new FileReader();
  reader.readAsDataURL(await pngOf(SceneMirror.of(scene), PICTURE_SIDE));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return { id: randomId(), json, title: scene.settings.title, hidden, picture: String(reader.result) };
}

/** @param {Source} source */
async function sceneText({ demo, file }) {
  if (!file) return (await request("GET", `/demos/${encodeURIComponent(demo ?? "")}/scene.xsp`)).text();
  if (await isKeysFile(file)) throw new Error("That is a file of keys. Press “Load keys” on the home page.");
  if (await isLessonFile(file)) throw new Error("That is a whole lesson. Open it with “Open a file” in the menu.");
  const { text, isWhole } = await textOf(file, MOST_BYTES).catch(() => {
    throw new Error("The file cannot be read. It may be damaged, or cut short.");
  });
  if (!isWhole) throw new Error("The file is over 64 MB, which is too large for a lesson.");
  if (!text.trim()) throw new Error("The file is empty.");
  return text;
}

/** @param {Source} source */
export async function readScene(source) {
  const file = new Blob([JSON.stringify({ pages: [{ scene: await sceneText(source) }] })]);
  const { lesson, hidden, warnings } = await checkLesson(file).catch((error) => {
    throw new Error(placeOf(messageOf(error)).cause);
  });
  const scene = /** @type {Scene} */ (lesson.pages[0].scene);
  return {
    scene: await draftScene(scene, hidden[0]),
    isEmpty: Object.values(scene).every((part) => !Array.isArray(part) || part.length === 0),
    warnings: warnings.map((warning) => ({ ...warning, message: placeOf(warning.message).cause })),
  };
}

/** @param {Blob} file */
export async function readLesson(file) {
  const { lesson, hidden, warnings } = await checkLesson(file);
  const scenes = [];
  for (const [index, { scene }] of lesson.pages.entries())
    scenes.push(scene && (await draftScene(scene, hidden[index])));
  return { draft: draftOf(lesson, hidden, scenes), scenes: scenes.flatMap((scene) => scene ?? []), warnings };
}
