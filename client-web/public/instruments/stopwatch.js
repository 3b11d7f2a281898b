// A stopwatch that counts the room's time: it stands still in a pause, and is right in slow motion.

import { SECOND, unitOf } from "../common/units.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { provideMeasurements } from "./measurements.js";

/** @import { RoomState, Ui } from "../editor/interfaces.js" */
/** @import { ReadingsSource } from "./readings.js" */

/**
 * @param {Ui<RoomState>} ui
 * @param {ReadingsSource} source
 * @param {() => void} putAway
 * @returns {(on: boolean) => void} Shows or hides it.
 */
export function buildStopwatch(ui, source, putAway) {
  const face = el("span", { role: "timer" });
  let [elapsed, going] = [0, false];
  /** @type {{ run: number, time: number } | undefined} The room's clock at the last readings. */
  let last;

  function update() {
    setText(face, `${elapsed.toFixed(2)} ${unitOf(ui.editor.scene.settings, SECOND).symbol}`.trim());
    setText(startButton, going ? "Stop" : "Start");
  }
  const toggle = () => {
    going = !going;
    update();
  };
  const reset = () => {
    elapsed = 0;
    update();
  };
  const startButton = button({ class: "text-button", onclick: toggle });
  const panel = el(
    "section",
    { class: "floating panel stopwatch", "aria-label": "Stopwatch", hidden: true },
    face,
    startButton,
    button({ class: "text-button", onclick: reset }, "Reset"),
    button({ "aria-label": "Put the stopwatch away", onclick: putAway }, icon("close")),
  );
  byId("side-panels").prepend(panel);

  source.received.on(({ now }) => {
    if (going && last) elapsed += now.run === last.run ? Math.max(now.time - last.time, 0) : 0;
    last = now;
    update();
  });
  ui.watch(update);
  provideMeasurements(ui.editor, () => {
    const unit = unitOf(ui.editor.scene.settings, SECOND).symbol;
    return panel.hidden || elapsed === 0 ? [] : [{ label: "Stopwatch", value: Number(elapsed.toFixed(2)), unit }];
  });

  return (on) => {
    panel.hidden = !on;
    going = false;
    if (on) last = undefined;
    source.want(panel, { clock: on });
  };
}
