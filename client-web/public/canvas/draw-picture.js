// The world and what is in it, with none of the editor's marks, as it is exported and as the history shows it.

import "./draw-bodies.js";
import "./large/draw.js";
import "./scenery.js";
import { inOrder } from "../scene/scene.js";
import { drawNames, placeNames } from "./draw-names.js";
import { drawNote, layOutNote } from "./draw-notes.js";
import { drawRace } from "./draw-race.js";
import { drawObjects, drawWorld, sizesFor } from "./draw-scene.js";

/**
 * @param {import("./pen.js").Pen} pen
 * @param {import("./lettering.js").Lettering} write
 * @param {import("../scene/scene.js").SceneMirror} scene
 * @param {import("./palette.js").Palette} palette
 * @param {import("./draw-names.js").Labels} [before] What it returned for the frame before. Names keep their sides.
 */
export function drawPicture(pen, write, scene, palette, before) {
  const { scale } = pen.camera;
  pen.leastRadius = sizesFor(scene, scale).radius;
  drawWorld(pen, scene, palette);
  for (const note of inOrder(scene.objects.note.values()))
    drawNote(pen, write, note, layOutNote(note, scene.settings, scale), palette);
  drawObjects(pen, scene, palette, "picture");
  const labels = placeNames(pen, scene, before, true);
  drawNames(pen, write, scene, palette, labels);
  drawRace(pen, write, scene, palette);
  return labels;
}
