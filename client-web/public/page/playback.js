// Play and pause, back to the start, single steps and speed.

import { formatNumber } from "../common/numbers.js";
import { ACTIONS } from "../editor/actions.js";
import { settingBinding } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { popover } from "../ui/popover.js";
import { segments } from "../ui/segmented-control.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */

/** For a scene with no units, and for one that counts in seconds. */
const SPEEDS = { "Slow motion": [0.5, 0.25], Normal: [3, 1], Fast: [10, 4] };
/** A scene that takes one whole time unit as its step counts in frames, and is normal at 60 of them a second. */
const IN_FRAMES = 20;

/** @param {Ui<FieldContext>} ui */
export function buildPlayback(ui) {
  const { editor } = ui;
  const play = button({ class: "play primary", onclick: () => ui.perform(ACTIONS.play) });
  const watching = el("span", { class: "watching" });
  /** @type {boolean | undefined} */
  let shown;
  ui.watch(() => {
    const { running } = editor.room.status;
    if (running === shown) return;
    shown = running;
    document.body.classList.toggle("running", running);
    const word = running ? "Pause" : "Play";
    play.replaceChildren(icon(running ? "pause" : "play"), el("span", { class: "wide-only" }, word));
    play.title = `${word} (Space)`;
    watching.replaceChildren(icon(running ? "play" : "pause"), running ? "Running" : "Paused");
  });
  byId("playback").append(
    ui.button(ACTIONS.backToStart),
    ui.when(() => editor.may("play"), play),
    ui.when(() => !editor.may("play"), watching),
    ui.button(ACTIONS.step),
    ui.when(() => editor.canEdit, speedControl(ui)),
  );
}

/** @param {Ui<FieldContext>} ui */
function speedControl(ui) {
  const { editor } = ui;
  const shown = el("span", { class: "wide-only" });
  ui.text(shown, () => `Speed ${formatNumber(Number(editor.scene.settings.speed.toPrecision(2)))}`);
  /** @param {number[]} preset */
  const speedOf = ([usual, real]) =>
    editor.scene.settings.scale ? real : usual * (editor.scene.settings.time_step === 1 ? IN_FRAMES : 1);
  const presets = segments(
    Object.entries(SPEEDS).map(([label, preset]) => [preset, label]),
    (/** @type {number[]} */ preset) => editor.run({ type: "change_settings", speed: speedOf(preset) }),
  );
  ui.watch(() => presets.show(Object.values(SPEEDS).find((one) => speedOf(one) === editor.scene.settings.speed)));
  const openButton = button({ class: "speed", title: "Speed" }, icon("speed"), shown);
  const speed = field(ui, settingBinding(editor, "speed"));
  return popover(openButton, "speeds", presets.element, speed).element;
}
