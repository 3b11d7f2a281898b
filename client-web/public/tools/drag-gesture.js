// The gesture that drags and throws the selection. It turns pointer events into calls on a `Drag`.

import { discOf } from "../scene/geometry.js";
import { Drag } from "./drag.js";

/** @import { ToolContext } from "../editor/interfaces.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Gesture, Pointer } from "./registry.js" */

/** A throw has the pointer's mean velocity over this long. */
const FLICK_MS = 90;
/** A press on a moving mass catches it after this long, while a click only selects it. */
const CATCH_MS = 160;

/**
 * The left button throws while the room runs, the right always does, and the middle never.
 * @param {ToolContext} editor
 * @param {Pointer} press
 * @param {Mass} lead
 * @param {() => void} [onClick] For a left press that dragged nothing.
 * @returns {Gesture}
 */
export function dragGesture(editor, press, lead, onClick) {
  const from = discOf(lead);
  /** @type {Drag | null | undefined} Null when it could not be taken. */
  let drag;
  const trail = [press];

  function take() {
    if (drag !== undefined) return;
    // XSpringies moves only the selected masses, and a spring by itself would have nothing to move.
    const masses = editor.selection.has(lead.id) ? editor.selectedMasses : editor.involvedMasses;
    drag = editor.held.prepareGrab(lead) ? new Drag(editor, masses, lead, from, press) : null;
  }

  if (press.button !== "left") take();
  const timer = editor.room.status.running ? setTimeout(take, CATCH_MS) : 0;

  return {
    move(pointer) {
      if (!pointer.dragged) return;
      take();
      drag?.moveTo(pointer);
      trail.push(pointer);
      while (trail.length > 2 && trail[1].time < pointer.time - FLICK_MS) trail.shift();
    },
    up(pointer) {
      clearTimeout(timer);
      if (drag === undefined) onClick?.();
      const throws = press.button === "right" || (press.button === "left" && editor.room.status.running);
      drag?.letGo(throws ? velocityOf(trail, pointer, editor.scene.settings.speed) : undefined);
    },
    lasts: () => Boolean(drag),
    cancel() {
      clearTimeout(timer);
      drag?.cancel();
    },
  };
}

/**
 * In world units for each unit of simulated time, so that a throw flies on as fast as the pointer went.
 * @param {Pointer[]} trail
 * @param {Pointer} end
 * @param {number} speed
 */
function velocityOf(trail, end, speed) {
  const [first, last] = [trail[0], trail[trail.length - 1]];
  if (!end.dragged || end.time - last.time > FLICK_MS) return { x: 0, y: 0 };
  const duration = (Math.max(last.time - first.time, 8) / 1000) * speed;
  return { x: (last.x - first.x) / duration, y: (last.y - first.y) / duration };
}
