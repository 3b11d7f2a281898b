// The Wave panel: the chart of muscles, the wave's settings, and the next step towards a walker.

import { helpWalk, makeMuscles, nonMuscles, slippingMuscles } from "../editor/muscles.js";
import { SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { isLocked } from "../scene/locks.js";
import { musclesOf } from "../scene/parts.js";
import { button, el } from "../ui/dom.js";
import { settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection } from "./sections.js";
import { hasSpaceForPanel, sidePanel } from "./side-panel.js";
import { waveChart } from "./wave-chart.js";

/** @import { Canvas, FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

const SETTINGS = /** @type {const} */ (["wave_amplitude", "wave_speed", "wave_reverses", "wave_backwards"]);

/** @param {import("../scene/scene.js").SceneMirror} scene */
function adviceFor(scene) {
  const phases = musclesOf(scene).map(({ parts }) => parts.muscle_phase);
  if (phases.length === 1 && slippingMuscles(scene).length > 0) return "To walk, it needs a second muscle.";
  if (phases.length > 1 && new Set(phases).size === 1) return "All are in step. For a gait, drag a dot right.";
  return "Drag a dot: up is stronger, right is later.";
}

/** @param {Ui<FieldContext & Selecting & Canvas & ToolState>} ui */
export function buildWave(ui) {
  const { editor } = ui;
  const { scene } = editor;
  const hasMuscles = () => musclesOf(scene).length > 0;
  const mayStrengthen = () =>
    editor.may(isLocked(scene.settings, SPRING_PROPERTIES.muscle, editor.selectedSprings) ? "host" : "edit");
  const mayHelp = () => editor.may(isLocked(scene.settings, SETTINGS_PROPERTIES.wave_reverses) ? "host" : "edit");

  const advice = el("p", { class: "note" });
  ui.text(advice, () => adviceFor(scene));
  const settings = SETTINGS.map((name) => field(ui, settingBinding(editor, name)));
  const heading = sidePanel(
    ui,
    "Wave",
    () => hasMuscles() || (mayStrengthen() && nonMuscles(editor).length > 0),
    () => hasMuscles() && hasSpaceForPanel(),
    [waveChart(ui), advice, collapsibleSection(ui, "Wave settings", ...settings)],
  );

  // With no muscles it comes and goes with the selection, and the world does not make way for it.
  ui.watch(() =>
    heading.parentElement?.classList.toggle("passing", !hasMuscles() && !heading.querySelector("[aria-expanded=true]")),
  );

  const offersMuscle = () => mayStrengthen() && nonMuscles(editor).length > 0;
  const offersHelp = () => !offersMuscle() && mayHelp() && slippingMuscles(scene).length > 1;
  const title = "Gives it grip, drag and damping, and turns it round at the walls";
  heading.append(
    ui.when(offersMuscle, button({ class: "text-button", onclick: () => makeMuscles(editor) }, "Make a muscle")),
    ui.when(offersHelp, button({ class: "text-button", title, onclick: () => helpWalk(editor) }, "Help it walk")),
  );
}
