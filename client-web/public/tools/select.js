// XSpringies' Edit mode: idle, then boxing, carrying or reshaping.

import { boxAround } from "../scene/geometry.js";
import { idsWithin, massAt, objectAt } from "../scene/picking.js";
import { carrying } from "./carrying.js";
import { handleAt, reshaping } from "./handles.js";
import { panning } from "./pan.js";
import { isFed, isSteered, playing } from "./playing.js";

/** @import { Editor } from "../editor/editor.js" */
/** @import { Gesture, Pointer, Tool } from "./table.js" */

/**
 * @param {Editor} editor
 * @returns {Tool}
 */
export function selectTool(editor) {
  /** @param {Pointer} pointer */
  const pick = (pointer) =>
    objectAt(editor.scene, pointer, pointer.reach, editor.selection, editor.room.status.running);

  return {
    allButtons: true,
    hint() {
      if (editor.tools.adding) return "Tap objects to add or remove them, or drag a box.";
      if (!editor.may("play")) return "You are watching. Select something to see its values.";
      if (!editor.canEdit) return "Drag a mass and press Play. Building is turned off.";
      if (isSteered(editor)) return "Move a pointer or a finger about. Pause to edit.";
      if (isFed(editor)) return "Tap an empty spot to leave food, or drag a mass.";
      if (editor.room.status.running) return "Drag a mass to move it, or flick it to throw it.";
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
        const bodies = editor.selectedMasses.length > 0 ? editor.selectedMasses : editor.involvedMasses;
        const lead = editor.canEdit && massAt(bodies, press, Infinity);
        return lead ? carrying(editor, press, lead) : panning(editor, press);
      }

      const handle = handleAt(editor, press);
      if (handle) return reshaping(editor, press, handle);
      const adds = press.shift || editor.tools.adding;
      const play = playing(editor, press, object, () => boxing(editor, press, adds));
      if (play) return play;
      if (!object) return boxing(editor, press, adds);
      if (adds) return adding(editor, press, object.id);

      const alone = () => editor.select([object.id]);
      if (!editor.selection.has(object.id)) alone();
      // To move a whole spring is to build.
      if (!("from" in object ? editor.canEdit : editor.hand.mayMove(object))) return { up: alone };
      return carrying(editor, press, "from" in object ? object.from : object, alone);
    },
  };
}

/**
 * @param {Editor} editor
 * @param {Pointer} press
 * @param {boolean} adds
 * @returns {Gesture}
 */
function boxing(editor, press, adds) {
  const before = editor.selection;
  const kept = adds ? before : [];
  editor.select(kept);
  return {
    move(pointer) {
      if (!pointer.dragged) return;
      const box = boxAround([press, pointer]);
      editor.showOverlay({ box });
      editor.select([...kept, ...idsWithin(editor.scene, box)]);
    },
    cancel: () => editor.select(before),
  };
}

/**
 * A click toggles the object, and a drag adds a box, which in a dense scene has nowhere else to start.
 * @param {Editor} editor
 * @param {Pointer} press
 * @param {number} id
 * @returns {Gesture}
 */
function adding(editor, press, id) {
  return { ...boxing(editor, press, true), up: (pointer) => pointer.dragged || editor.toggle(id) };
}
