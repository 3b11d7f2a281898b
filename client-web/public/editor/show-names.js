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
  let wasAtStart = room.status.at_start;
  room.applied.on((event) => {
    // Going back to the start puts the names back too.
    if (isSnapshot(event) || (room.status.at_start && !wasAtStart)) labels = undefined;
    wasAtStart = room.status.at_start;
    if (isEdit(event) || (event.type === "status" && !event.running)) placedAt = 0;
  });
  editor.painters.add((pen, palette, context) => {
    if (!labels || placedAt !== camera.scale)
      labels = placeNames(pen, scene, labels, room.status.running && placedAt === 0);
    placedAt = camera.scale;
    drawNames(pen, canvasLettering(context), scene, palette, labels);
  });
  editor.refresh();
}
