// The Wave panel: the chart of muscles, the wave's settings, and the next step towards a walker. It shows one wave:
// that of the creature which is selected, or else of the first.

import { couldBeMuscle, helpWalk, makeMuscles, musclesOnWave, setOwnWave, slippingMuscles } from "../editor/muscles.js";
import { SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { perRevision } from "../scene/derived.js";
import { isLocked, restrictedAmong } from "../scene/locks.js";
import { hasOwnWave, musclesOf } from "../scene/parts.js";
import { button, el } from "../ui/dom.js";
import { localFlag, objectBinding, settingBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection } from "./sections.js";
import { hasSpaceForPanel, sidePanel } from "./side-panel.js";
import { trainingPanel } from "./training.js";
import { waveChart } from "./wave-chart.js";

/** @import { Canvas, FieldContext, Network, Selecting, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { Spring } from "../scene/scene.js" */

const SETTINGS = /** @type {const} */ (["wave_amplitude", "wave_speed", "wave_reverses", "wave_backwards"]);
const OWN_SETTINGS = /** @type {const} */ (["own_amplitude", "own_speed", "own_reverses", "own_backwards"]);
const OWN_WAVE = localFlag("Its own wave", "The creature keeps its beat, and turns round, whatever the others do.");

const adviceFor = perRevision((scene, /** @type {Spring[]} */ muscles) => {
  if (muscles.length === 1 && slippingMuscles(scene).length > 0) return "To walk, it needs a second muscle.";
  if (muscles.length > 1 && muscles.every(({ parts }) => parts.muscle_phase === muscles[0].parts.muscle_phase))
    return "All are in step. For a gait, drag a dot right.";
  return "Drag a dot: up is stronger, right is later.";
});
const hasNonMuscle = perRevision((_, /** @type {Spring[]} */ springs) => springs.some(couldBeMuscle));

/** @param {Ui<FieldContext & Selecting & Canvas & Network & ToolState>} ui */
export function buildWave(ui) {
  const { editor } = ui;
  const { scene } = editor;
  const hasMuscles = () => musclesOf(scene).length > 0;
  const mayStrengthen = () =>
    editor.may(
      isLocked(scene.settings, SPRING_PROPERTIES.muscle, restrictedAmong(scene, editor.selectedSprings))
        ? "host"
        : "edit",
    );
  const mayHelp = () => editor.may(isLocked(scene.settings, SETTINGS_PROPERTIES.wave_reverses) ? "host" : "edit");

  let muscles = musclesOnWave(scene, editor.selection);
  ui.watch(() => {
    muscles = musclesOnWave(scene, editor.selection);
  });
  const isOwn = () => muscles.slice(0, 1).some(hasOwnWave);

  const advice = el("p", { class: "note" });
  ui.text(advice, () => adviceFor(scene, muscles));
  const training = trainingPanel(ui);
  const mayTrain = () => hasMuscles() && editor.canEdit && !training.isRunning();
  const trainButton = () => {
    const title = "Tunes its muscles to go as far as it can on this ground";
    return button({ class: "text-button", title, onclick: training.start }, "Train it");
  };
  const offersMuscle = () => mayStrengthen() && hasNonMuscle(scene, editor.selectedSprings);
  const offersHelp = () => !offersMuscle() && mayHelp() && slippingMuscles(scene).length > 1;
  // The heading has room for one button, which is the next step.
  const hasEarlierStep = () => offersMuscle() || offersHelp();

  const ownSwitch = field(ui, {
    property: OWN_WAVE,
    values: () => [isOwn()],
    locked: () => isLocked(scene.settings, SPRING_PROPERTIES.own_speed, restrictedAmong(scene, muscles)),
    write: (value) => setOwnWave(editor, Boolean(value)),
  });
  const settings = [
    ...SETTINGS.map((name) => ui.when(() => !isOwn(), field(ui, settingBinding(editor, name)))),
    ...OWN_SETTINGS.map((name) =>
      ui.when(
        isOwn,
        field(
          ui,
          objectBinding(editor, "spring", name, () => muscles),
        ),
      ),
    ),
    ui.when(hasMuscles, ownSwitch),
    ui.when(mayTrain, training.direction),
  ];
  const heading = sidePanel(
    ui,
    "Wave",
    () => hasMuscles() || offersMuscle(),
    () => hasMuscles() && hasSpaceForPanel(),
    [
      waveChart(ui, () => muscles),
      advice,
      ui.when(() => mayTrain() && hasEarlierStep(), el("p", { class: "note" }, trainButton())),
      collapsibleSection(ui, "Wave settings", ...settings),
    ],
  );

  // With no muscles it comes and goes with the selection, and the world does not make way for it.
  ui.watch(() =>
    heading.parentElement?.classList.toggle("passing", !hasMuscles() && !heading.querySelector("[aria-expanded=true]")),
  );

  const title = "Gives it grip, drag and damping, and turns it round at the walls";
  heading.append(
    ui.when(offersMuscle, button({ class: "text-button", onclick: () => makeMuscles(editor) }, "Make a muscle")),
    ui.when(offersHelp, button({ class: "text-button", title, onclick: () => helpWalk(editor) }, "Help it walk")),
    ui.when(() => mayTrain() && !hasEarlierStep(), trainButton()),
  );
}
