// The timeline: a slider over the room's past with a mark for each edit, and the buttons that play it.

import { dateOf, sentence } from "../common/words.js";
import { button, el, setText, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { MemberId, Timeline } from "../protocol/types.js" */
/** @import { Past } from "./past.js" */

const SECOND = 1e6;
/** @type {Record<string, number | undefined>} In seconds, or ten times that with Shift. */
const KEY_STEPS = { ArrowLeft: -0.1, ArrowDown: -0.1, ArrowRight: 0.1, ArrowUp: 0.1 };

/** @param {number} micros */
function clock(micros) {
  const tenths = Math.round((10 * micros) / SECOND);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

/** @param {Past} past */
function describe({ version, at, timeline, lastEdit }) {
  if (version) return [`“${version.name}”`, `Named on ${dateOf(version.date)}`];
  const place = at === timeline.end ? "The latest" : `${clock(timeline.end - at)} back`;
  return [place, lastEdit ? `After “${lastEdit.label}” by ${lastEdit.name}` : "Before any edit"];
}

/**
 * @param {Past} past
 * @param {(author: MemberId) => string} colourFor
 */
export function scrubberOf(past, colourFor) {
  const slider = el("input", { type: "range", step: "any", "aria-label": "Moment", autofocus: true });
  const marks = svg("svg", { class: "marks", "aria-hidden": "true" });
  const [place, context] = [el("strong"), el("span")];
  const play = button({ class: "primary", onclick: () => (past.playing ? past.pause() : past.play()) });
  slider.addEventListener("input", () => past.seek(slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    const step = KEY_STEPS[event.key];
    if (step) past.seek(past.at + step * SECOND * (event.shiftKey ? 10 : 1));
    else if (event.key === "PageUp" || event.key === "PageDown") past.skip(event.key === "PageUp" ? 1 : -1);
    else if (event.key === " ") play.click();
    else return;
    event.preventDefault();
  });

  /** @type {Timeline | undefined} */
  let marked;
  function update() {
    const { timeline } = past;
    const { start, end } = timeline;
    if (timeline !== marked) {
      marked = timeline;
      Object.assign(slider, { min: start, max: end });
      const lines = past.edits.map(({ at, author }) => {
        const x = `${(100 * (at - start)) / (end - start || 1)}%`;
        return svg("line", { x1: x, x2: x, y2: "100%", stroke: colourFor(author) });
      });
      marks.replaceChildren(...lines);
    }
    slider.valueAsNumber = past.at;
    slider.classList.toggle("mixed", past.version !== null);
    const words = describe(past);
    slider.setAttribute("aria-valuetext", words.join(". "));
    setText(place, words[0]);
    setText(context, past.problem ? sentence(past.problem) : words[1]);
    const word = past.playing ? "Pause the replay" : "Replay";
    if (play.title === word) return;
    Object.assign(play, { title: word, ariaLabel: word }).replaceChildren(icon(past.playing ? "pause" : "play"));
  }
  past.changed.on(update);
  update();

  /** @type {(label: string, direction: 1 | -1) => HTMLElement} */
  const skipper = (label, direction) =>
    button(
      { "aria-label": label, title: label, onclick: () => past.skip(direction) },
      icon(direction > 0 ? "next" : "previous"),
    );
  return [
    el("div", { class: "track" }, marks, slider),
    el("div", { class: "row" }, skipper("Previous edit", -1), play, skipper("Next edit", 1)),
    el("p", { class: "moment" }, place, context),
  ];
}
