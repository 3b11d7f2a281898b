// Plays a race again, from this page's recording or else from the room's history. Nobody else sees it.

import { worldBox } from "../canvas/draw-scene.js";
import { clamp } from "../common/numbers.js";
import { sentence } from "../common/text.js";
import { HistoryPlayer } from "../history/player.js";
import { buildViewer } from "../history/viewer.js";
import { fetchTimeline } from "../protocol/history.js";
import { courseOf, directionOf, runningOrder } from "../scene/race.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { RecordedPlayer } from "./recorder.js";

/** @import { HistorySpan } from "../protocol/types.js" */
/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RecordedRace } from "./recorder.js" */

/** Microseconds. A longer race gives its end. */
const LONGEST_CLIP = 30e6;
const SLOW_MOTION = 0.25;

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
 * @param {HistorySpan} span
 */
async function historyPlayer({ address }, { from, to }) {
  const timeline = await fetchTimeline(address);
  if (timeline.start >= to) throw new Error("the room's history no longer goes back to this race");
  const start = Math.max(from, timeline.start);
  return new HistoryPlayer(address, { ...timeline, start, end: to }, start);
}

/** @param {HistoryPlayer | RecordedPlayer} player */
function controlsOf(player) {
  const play = button({
    class: "primary",
    autofocus: true,
    onclick: () => (player.playing ? player.pause() : player.play()),
  });
  const { start, end } = player.timeline;
  const slider = el("input", { type: "range", min: start, max: end, step: "any", "aria-label": "Moment" });
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  const problem = el("p", { class: "warning", role: "alert", hidden: true });
  player.changed.on(() => {
    slider.valueAsNumber = player.at;
    problem.hidden = !player.problem;
    setText(problem, sentence(player.problem));
    const word = player.playing ? "Pause the replay" : "Play the replay";
    if (play.title === word) return;
    Object.assign(play, { title: word, ariaLabel: word }).replaceChildren(icon(player.playing ? "pause" : "play"));
  });
  if (!(player instanceof RecordedPlayer)) return [problem, play, slider];
  const slow = button({ class: "text-button", "aria-pressed": "false" }, "Slow motion");
  slow.addEventListener("click", () => {
    player.rate = player.rate === 1 ? SLOW_MOTION : 1;
    slow.ariaPressed = String(player.rate !== 1);
  });
  return [play, slider, slow];
}

/**
 * @param {RaceContext} editor
 * @param {RecordedRace | undefined} recorded
 * @param {HistorySpan | undefined} span
 */
export async function openReplay(editor, recorded, span) {
  try {
    await loadStyle("history");
    const player = recorded ? new RecordedPlayer(recorded) : span && (await historyPlayer(editor, span));
    if (!player || document.querySelector("dialog.replay")) return;
    const bar = el("div", { class: "scrubber" }, ...controlsOf(player));
    if (span) {
      const clipped = { from: Math.max(span.from, span.to - LONGEST_CLIP), to: span.to };
      const clip = () => {
        player.pause();
        editor.load(import("../history/clip.js"), ({ openClip }) => void openClip(editor, clipped));
      };
      bar.append(button({ class: "text-button", onclick: clip }, "Make a clip"));
    }
    const dialog = openDialog("Replay", buildViewer(player, aroundLeader), bar);
    dialog.classList.add("full", "history", "replay");
    dialog.addEventListener("close", () => player.pause());
    player.play();
  } catch (error) {
    editor.reportError(error);
  }
}
