// The timeline: a slider over the room's past with a mark for each edit, and the buttons that play it.

import { dateOf, sentence } from "../common/text.js";
import { button, el, setText, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { MemberId, Timeline } from "../protocol/types.js" */
/** @import { HistoryPlayer } from "./player.js" */

export const SECOND = 1e6;
/** @type {Record<string, number | undefined>} In seconds, or ten times that with Shift. */
const KEY_STEPS = { ArrowLeft: -0.1, ArrowDown: -0.1, ArrowRight: 0.1, ArrowUp: 0.1 };

/** @param {number} micros */
function clock(micros) {
  const tenths = Math.round((10 * micros) / SECOND);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {HistoryPlayer} player */
function describe({ version, at, timeline, lastEdit }) {
  if (version) return [`“${version.name}”`, `Named on ${dateOf(version.date)}`];
  const place = at === timeline.end ? "The latest" : `${clock(timeline.end - at)} back`;
  return [place, lastEdit ? `After “${lastEdit.label}” by ${lastEdit.name}` : "Before any edit"];
}

/**
 * @param {HistoryPlayer} player
 * @param {(author: MemberId) => string} colourFor
 * @param {HTMLElement} [band] It lies under the slider.
 */
export function buildScrubber(player, colourFor, band) {
  const slider = el("input", { type: "range", step: "any", "aria-label": "Moment", autofocus: true });
  const marks = svg("svg", { class: "marks", "aria-hidden": "true" });
  const [place, context] = [el("strong"), el("span")];
  const play = button({ class: "primary", onclick: () => (player.playing ? player.pause() : player.play()) });
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    const step = KEY_STEPS[event.key];
    if (step) player.seek(player.at + step * SECOND * (event.shiftKey ? 10 : 1));
    else if (event.key === "PageUp" || event.key === "PageDown") player.skip(event.key === "PageUp" ? 1 : -1);
    else if (event.key === " ") play.click();
    else return;
    event.preventDefault();
  });

  /** @type {Timeline | undefined} */
  let marked;
  function update() {
    const { timeline } = player;
    const { start, end } = timeline;
    if (timeline !== marked) {
      marked = timeline;
      Object.assign(slider, { min: start, max: end });
      const lines = player.edits.map(({ at, author }) => {
        const x = `${(100 * (at - start)) / (end - start || 1)}%`;
        return svg("line", { x1: x, x2: x, y2: "100%", stroke: colourFor(author) });
      });
      marks.replaceChildren(...lines);
    }
    slider.valueAsNumber = player.at;
    slider.classList.toggle("mixed", player.version !== null);
    const words = describe(player);
    slider.setAttribute("aria-valuetext", words.join(". "));
    setText(place, words[0]);
    setText(context, player.problem ? sentence(player.problem) : words[1]);
    const word = player.playing ? "Pause the replay" : "Replay";
    if (play.title === word) return;
    Object.assign(play, { title: word, ariaLabel: word }).replaceChildren(icon(player.playing ? "pause" : "play"));
  }
  player.changed.on(update);
  update();

  /** @type {(label: string, direction: 1 | -1) => HTMLElement} */
  const skipButton = (label, direction) =>
    button(
      { "aria-label": label, title: label, onclick: () => player.skip(direction) },
      icon(direction > 0 ? "next" : "previous"),
    );
  return [
    el("div", { class: "track" }, band, marks, slider),
    el("div", { class: "row" }, skipButton("Previous edit", -1), play, skipButton("Next edit", 1)),
    el("p", { class: "moment" }, place, context),
  ];
}
