// The two handles on a selection's box, which turn it and scale it.

import { boxAround, boxAroundMasses, discOf, distance, middleOf, padded } from "../scene/geometry.js";
import { massAt } from "../scene/picking.js";
import { previewTransform, transformMasses } from "./transform.js";

/** @import { RoomState, Selecting, ToolContext, ToolState, Viewport } from "../editor/interfaces.js" */
/** @import { MassTransform } from "./transform.js" */
/** @import { Gesture, Pointer } from "./registry.js" */

const PADDING_PIXELS = 18;
const STALK_PIXELS = 24;
const SNAP_DEGREES = 15;

/**
 * Null when there are none. A running selection would not keep still under them.
 * @param {RoomState & Selecting & Viewport & ToolState} editor
 */
export function handlesOf(editor) {
  const { tools, room, camera } = editor;
  if (tools.name !== "select" || tools.gesture || room.status.running || !editor.canEdit) return null;
  const masses = editor.selectedMasses;
  if (masses.length < 2) return null;
  const box = padded(boxAroundMasses(masses), PADDING_PIXELS / camera.scale);
  const rotate = { x: middleOf(box).x, y: box.top + STALK_PIXELS / camera.scale };
  return { box, rotate, scale: { x: box.right, y: box.bottom } };
}

/**
 * @param {ToolContext} editor
 * @param {Pointer} pointer
 */
export function handleAt(editor, pointer) {
  const handles = handlesOf(editor);
  const name = /** @type {const} */ (["rotate", "scale"]).find(
    (name) => handles && distance(handles[name], pointer) <= pointer.reach,
  );
  // A fingertip reaches both a handle and the mass in the corner beside it, and means the nearer.
  return handles && name && !massAt(editor.scene, pointer, distance(handles[name], pointer)) && name;
}

/**
 * Shown on this screen alone until it is let go, and then sent as one `transform`.
 * @param {ToolContext} editor
 * @param {Pointer} press
 * @param {"rotate" | "scale"} handle
 * @returns {Gesture}
 */
export function transformGesture(editor, press, handle) {
  const masses = editor.selectedMasses;
  const discs = masses.map(discOf);
  const middle = middleOf(boxAround(discs));
  /** @param {Pointer} pointer */
  const angleOf = ({ x, y }) => (Math.atan2(y - middle.y, x - middle.x) * 180) / Math.PI;
  /** @type {import("../editor/held-masses.js").Positions} */
  const places = new Map();
  /** @type {MassTransform | undefined} */
  let shown;
  editor.held.previews.add(places);

  return {
    move(pointer) {
      const degrees = pointer.shift ? SNAP_DEGREES : 1;
      const wanted =
        handle === "rotate"
          ? { rotate: Math.round((angleOf(pointer) - angleOf(press)) / degrees) * degrees }
          : { scale: Math.max(distance(pointer, middle) / distance(press, middle), 0.05) };
      const preview = pointer.dragged && previewTransform(editor, discs, wanted);
      if (!preview) return;
      shown = wanted;
      for (const [index, mass] of masses.entries()) places.set(mass, preview.places[index]);
      editor.redraw.emit();
    },
    async up() {
      if (shown) await transformMasses(editor, shown, masses, discs);
      editor.held.endPreview(places, false);
    },
    cancel: () => editor.held.endPreview(places, false),
  };
}
