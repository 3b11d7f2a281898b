// What a room's page keeps when an upgrade of the server makes it reload. Edits and undo are the server's to keep.

import { byId } from "../ui/dom.js";
import { reloadAfterUpgrade } from "../ui/upgrade.js";

/** @import { Canvas, Network, RoomState, Selecting, ToolState } from "../editor/interfaces.js" */

/** @param {RoomState & Selecting & Canvas & Network & ToolState} editor */
export function surviveUpgrades(editor) {
  const { camera, scene } = editor;
  let isMoved = false;
  camera.moved.on((byHand) => {
    isMoved ||= byHand;
  });
  const carried = reloadAfterUpgrade({
    // Only this page has a graph's samples, and the edits that were held back.
    isBusy: () => editor.tools.gesture || !byId("instruments").hidden || editor.edits.heldBack.length > 0,
    state: () => ({
      selection: [...editor.selection],
      view: isMoved && { x: camera.x, y: camera.y, scale: camera.scale },
    }),
  });
  if (!carried) return;
  editor.select(carried.selection.filter((id) => scene.get(id)));
  if (carried.view) Object.assign(camera, carried.view).moved.emit(true);
}
