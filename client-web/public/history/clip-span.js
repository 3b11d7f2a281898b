// Choosing a span of the timeline for a clip. One end is marked, and the other is the moment on show.

import { button, el, setText } from "../ui/dom.js";
import { openClip, USUAL_SECONDS } from "./clip.js";
import { SECOND } from "./scrubber.js";

/** @import { HistoryContext } from "./dialog.js" */

/** @param {HistoryContext} historyContext */
export function buildClipSpan({ editor, player }) {
  /** @type {number | undefined} */
  let mark;
  const span = () => ({ from: Math.min(mark ?? 0, player.at), to: Math.max(mark ?? 0, player.at) });

  /** @param {number} [at] */
  function setMark(at) {
    mark = at;
    update();
  }

  function make() {
    const { from, to } = span();
    player.pause();
    if (from < to) openClip(editor, { from, to });
  }

  const band = el("div", { class: "clip-band" }, el("div"));
  const makeButton = button({ class: "primary", onclick: make });
  const actions = el(
    "div",
    { class: "moment-actions clip-span" },
    el("span", { class: "note" }, "Move the slider to the other end of the clip."),
    button({ class: "text-button", onclick: () => setMark() }, "Cancel"),
    makeButton,
  );

  function update() {
    if (player.version) mark = undefined;
    band.hidden = actions.hidden = mark === undefined;
    const [{ from, to }, { start, end }] = [span(), player.timeline];
    const percent = (/** @type {number} */ micros) => `${(100 * Math.max(micros, 0)) / (end - start || 1)}%`;
    band.style.setProperty("--before", percent(from - start));
    band.style.setProperty("--after", percent(end - to));
    setText(makeButton, `Make a clip of ${((to - from) / SECOND).toFixed(1)} s`);
    makeButton.setAttribute("aria-disabled", String(from === to));
  }
  player.changed.on(update);
  update();

  /** Marks the moment on show, and goes to a likely other end. A named version is run forwards instead. */
  function begin() {
    const { at, version, timeline } = player;
    if (version) return void openClip(editor, { version: version.number });
    setMark(at);
    const goesBack = timeline.end - at < Math.min(SECOND, at - timeline.start);
    player.seek(at + (goesBack ? -1 : 1) * USUAL_SECONDS * SECOND);
    makeButton.focus();
  }
  return { band, actions, begin };
}
