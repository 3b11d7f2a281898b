// XSpringies' Edit mode: idle, then box-selecting, dragging or transforming.

import { boxAround } from "../scene/geometry.js";
import { nearestMass, objectAt, objectsWithin } from "../scene/picking.js";
import { idsOf, lookUp } from "../scene/scene.js";
import { structureOf } from "../scene/structure.js";
import { dragGesture } from "./drag-gesture.js";
import { handleAt, transformGesture } from "./handles.js";
import { isFed, isSteered, livePressGesture } from "./live-press.js";
import { panGesture } from "./pan.js";

/** @import { RoomState, Selecting, ToolContext, ToolState } from "../editor/interfaces.js" */
/** @import { Gesture, Pointer, Tool } from "./registry.js" */

/**
 * @param {ToolContext} editor
 * @returns {Tool}
 */
export function selectTool(editor) {
  /** @param {Pointer} pointer */
  const pick = (pointer) =>
    objectAt(editor.scene, pointer, pointer.reach, editor.selection, editor.room.status.running) ??
    (editor.canEdit ? editor.notes?.at(pointer) : undefined);

  return {
    allButtons: true,
    hint() {
      if (editor.tools.adding) return "Tap objects to add or remove them, or drag a box.";
      if (!editor.may("play")) return "You are watching. Select something to see its values.";
      if (!editor.canEdit) return "Drag a mass and press Play. Building is turned off.";
      if (isSteered(editor)) return "Move a pointer or a finger about. Pause to edit.";
      if (isFed(editor)) return "Tap an empty spot to leave food, or drag a mass.";
      if (editor.room.status.running) return "Drag a mass to move it, or flick it to throw it.";
      if (editor.selection.size === 1 && editor.selected.note[0]) return "Drag the note, or tap it to change its text.";
      if (editor.selection.size > 0) return "Drag the selection to move it.";
      if (editor.room.status.at_start && editor.scene.settings.description) return "Press Play to set it going.";
      return "Pick an object, or drag a box around several.";
    },

    hover: (pointer) => editor.showOverlay({ hover: pick(pointer)?.id }),

    down(press) {
      const object = pick(press);
      if (press.button !== "left") {
        if (object && editor.selection.size === 0 && editor.canEdit) editor.select([object.id]);
        // These buttons take the selection from anywhere. With none, they pan as in other editors.
        const masses = editor.selectedMasses.length > 0 ? editor.selectedMasses : editor.involvedMasses;
        const lead = editor.canEdit && nearestMass(masses, press, Infinity);
        return lead ? dragGesture(editor, press, lead) : panGesture(editor, press);
      }

      const handle = handleAt(editor, press);
      if (handle) return transformGesture(editor, press, handle);
      const adds = press.shift || editor.tools.adding;
      const play = livePressGesture(editor, press, object, () => boxSelectGesture(editor, press, adds));
      if (play) return play;
      if (!object) return boxSelectGesture(editor, press, adds);
      if (adds) return toggleGesture(editor, press, object.id);

      const alone = () => editor.select([object.id]);
      const wasAlone = editor.selection.size === 1 && editor.selection.has(object.id);
      if (!editor.selection.has(object.id)) alone();
      const withNotes = editor.notes?.drag(press, object, wasAlone);
      if (withNotes) return withNotes;
      // Moving anything but a mass needs the edit role.
      if (!(object.objectKind === "mass" ? editor.held.mayMove(object) : editor.canEdit)) return { up: alone };
      const masses = editor.scene.massesOf(object);
      // Dragging a ring alone would tear it from its bracing, so a drag inside a skin takes the whole structure.
      if (object.objectKind === "skin" && !editor.selection.has(masses[0].id))
        editor.select([
          object.id,
          ...idsOf(structureOf(editor.scene, masses).filter((mass) => !mass.fixed || masses.includes(mass))),
        ]);
      return dragGesture(editor, press, masses[0], alone);
    },
  };
}

/**
 * @param {RoomState & Selecting & ToolState} editor
 * @param {Pointer} press
 * @param {boolean} adds
 * @returns {Gesture}
 */
function boxSelectGesture(editor, press, adds) {
  const { scene, selection: before } = editor;
  const earlier = () => scene.remaining(before.objects);
  if (!adds) editor.select([]);
  return {
    move(pointer) {
      if (!pointer.dragged) return;
      const box = boxAround([press, pointer]);
      editor.showOverlay({ box });
      const inside = objectsWithin(scene, box).concat(lookUp(scene.objects.note, editor.notes?.within(box) ?? []));
      editor.selectObjects(adds ? earlier().concat(inside.filter(({ id }) => !before.has(id))) : inside);
    },
    cancel: () => editor.selectObjects(earlier()),
  };
}

/**
 * A click toggles the object, and a drag adds a box, which in a dense scene has nowhere else to start.
 * @param {RoomState & Selecting & ToolState} editor
 * @param {Pointer} press
 * @param {number} id
 * @returns {Gesture}
 */
function toggleGesture(editor, press, id) {
  return { ...boxSelectGesture(editor, press, true), up: (pointer) => pointer.dragged || editor.toggle(id) };
}
