// Plays a race again from the room's history. Nobody else sees it.

import { worldBox } from "../canvas/draw-scene.js";
import { clamp } from "../common/numbers.js";
import { HistoryPlayer } from "../history/player.js";
import { buildScrubber } from "../history/scrubber.js";
import { buildViewer } from "../history/viewer.js";
import { fetchTimeline } from "../protocol/history.js";
import { courseOf, directionOf, runningOrder } from "../scene/race.js";
import { openDialog } from "../ui/dialog.js";
import { el, loadStyle } from "../ui/dom.js";

/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { RaceContext } from "./race.js" */

/**
 * The whole height of the world, around the nose of whoever leads. At the finish it waits for the others.
 * @param {SceneMirror} scene
 * @param {number} aspect The view's width over its height.
 */
function aroundLeader(scene, aspect) {
  const [world, course, [leader]] = [worldBox(scene.settings), courseOf(scene), runningOrder(scene)];
  const half = (Math.max(aspect, 1) * world.top) / 2;
  if (!course || !leader || 2 * half > world.right) return world;
  const x = clamp(course.start + directionOf(course) * (leader.distance - half / 4), half, world.right - half);
  return { ...world, left: x - half, right: x + half };
}

/**
 * @param {RaceContext} editor
 * @param {{ from: number, to: number }} span On the room's clock.
 */
export async function openReplay(editor, { from, to }) {
  try {
    const [timeline] = await Promise.all([fetchTimeline(editor.address), loadStyle("history")]);
    if (document.querySelector("dialog.replay")) return;
    if (timeline.start >= to) return editor.notify("The room's history no longer goes back to this race.");
    const start = Math.max(from, timeline.start);
    const player = new HistoryPlayer(editor.address, { ...timeline, start, end: to, edits: [] }, start);
    const bar = el("div", { class: "scrubber" }, ...buildScrubber(player, () => ""));
    const dialog = openDialog("Replay", buildViewer(player, aroundLeader), bar);
    dialog.classList.add("full", "history", "replay");
    dialog.addEventListener("close", () => player.pause());
    player.play();
  } catch (error) {
    editor.reportError(error);
  }
}
