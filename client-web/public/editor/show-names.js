// Draws the names on the room's canvas, and finds their places again only when those may have changed.

import { drawNames, placeNames } from "../canvas/draw-names.js";
import { canvasLettering } from "../canvas/lettering.js";
import { isEdit, isSnapshot } from "../scene/scene.js";

/** @param {import("./interfaces.js").RoomState & import("./interfaces.js").Canvas} editor */
export function showNames(editor) {
  const { room, scene, camera } = editor;
  /** @type {import("../canvas/draw-names.js").Labels | undefined} */
  let labels;
  /** The zoom that the places were found for, or 0 if they are out of date. */
  let placedAt = 0;
  room.applied.on((event) => {
    if (isEdit(event) || isSnapshot(event) || (event.type === "status" && !event.running)) placedAt = 0;
  });
  editor.painters.add((pen, palette, context) => {
    const { running, at_start } = room.status;
    // At the start the places depend on the scene alone, so everyone sees what its author saw.
    if (!labels || placedAt !== camera.scale)
      labels = placeNames(pen, scene, at_start && !running ? undefined : labels, running && placedAt === 0);
    placedAt = camera.scale;
    drawNames(pen, canvasLettering(context), scene, palette, labels);
  });
  editor.refresh();
}
