// Play and pause, back to the start, single steps and speed.

import { formatNumber } from "../common/numbers.js";
import { ACTIONS } from "../editor/actions.js";
import { settingBinding } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { button, byId, el, setText } from "./dom.js";
import { icon } from "./icons.js";
import { popover } from "./popover.js";

/** @import { Controls } from "./controls.js" */

const SPEEDS = { "Slow motion": 0.5, Normal: 3, Fast: 10 };
/** A scene that takes one whole time unit as its step counts in frames, and is normal at 60 of them a second. */
const IN_FRAMES = 20;

/** @param {Controls} controls */
export function buildTransport(controls) {
  const { editor } = controls;
  const play = editor.canEdit
    ? button({ class: "play primary", onclick: () => ACTIONS.play.run(editor) })
    : el("span", { class: "watching" });
  const words = editor.canEdit ? ["Play", "Pause"] : ["Paused", "Running"];
  controls.watch(() => {
    const { running } = editor.room.status;
    const word = words[Number(running)];
    document.body.classList.toggle("running", running);
    if (play.textContent === word) return;
    play.replaceChildren(
      icon(running === editor.canEdit ? "pause" : "play"),
      el("span", { class: editor.canEdit && "wide-only" }, word),
    );
    play.title = editor.canEdit ? `${word} (Space)` : word;
  });
  byId("transport").append(controls.button(ACTIONS.backToStart), play, controls.button(ACTIONS.step));
  if (editor.canEdit) byId("transport").append(speedControl(controls));
}

/** @param {Controls} controls */
function speedControl(controls) {
  const { editor } = controls;
  const shown = el("span", { class: "wide-only" });
  controls.watch(() => setText(shown, `Speed ${formatNumber(Number(editor.scene.settings.speed.toPrecision(2)))}`));
  const presets = Object.entries(SPEEDS).map(([label, usual]) => {
    const speed = () => usual * (editor.scene.settings.time_step === 1 ? IN_FRAMES : 1);
    const preset = button({ onclick: () => editor.run({ type: "change_settings", speed: speed() }) }, label);
    controls.watch(() => preset.setAttribute("aria-pressed", String(editor.scene.settings.speed === speed())));
    return preset;
  });
  const opener = button({ class: "speed", title: "Speed" }, icon("speed"), shown);
  const speed = field(controls, settingBinding(editor, "speed"));
  return popover(opener, "speeds", el("div", { class: "segments" }, ...presets), speed).element;
}
