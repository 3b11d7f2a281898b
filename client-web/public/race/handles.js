// The handles on the two flags, by which a builder moves the start and the finish.

import { poleAt } from "../canvas/draw-race.js";
import { clamp } from "../common/numbers.js";
import { buildHandle, handleLayer, putHandle } from "../instruments/handles.js";
import { directionOf } from "../scene/race.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */

const ENDS = /** @type {const} */ (["start", "finish"]);

/**
 * @param {RaceContext} editor
 * @param {RaceState} race
 * @param {(typeof ENDS)[number]} end
 */
function handleFor(editor, race, end) {
  /** @type {{ x: number, gesture: number } | undefined} */
  let wanted;
  let isSending = false;

  /** The server lines everyone up again each time, so only one change is on its way at once. */
  async function send() {
    if (isSending) return;
    isSending = true;
    while (wanted) {
      const { x, gesture } = wanted;
      wanted = undefined;
      await editor.run({ type: "set_course", [end]: x }, gesture);
    }
    isSending = false;
  }

  return buildHandle(editor, `Move the ${end}`, "flag", () => {
    const [from, gesture] = [wanted?.x ?? race.course?.[end] ?? 0, editor.newGesture()];
    return (by) => {
      wanted = { x: Math.round(clamp(from + by.x, 0, editor.scene.settings.width)), gesture };
      send();
    };
  });
}

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 */
export function buildHandles(ui, race) {
  const { editor } = ui;
  const handles = ENDS.map((end) => handleFor(editor, race, end));
  const layer = handleLayer("course", handles);
  const isMovable = () => race.course && editor.may(race.course.locked ? "host" : "edit");
  function place() {
    const { course } = race;
    if (layer.hidden || !course) return;
    for (const [index, end] of ENDS.entries()) {
      const { x, top, square } = poleAt(editor.scene, course, end);
      putHandle(editor, handles[index], { x: x + 3 * square * directionOf(course), y: top - 2 * square });
    }
  }
  ui.when(() => isMovable() && race.isLinedUp && !race.isOn && editor.tools.name === "select", layer);
  ui.watch(place);
  editor.drawn.on(place);
}
