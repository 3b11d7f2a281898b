// Small panels that are there while the scene has a use for them: the muscles' wave, and the foragers' controls.

import { isLocked } from "../scene/locks.js";
import { foragersOf, musclesOf } from "../scene/parts.js";
import { idsOf } from "../scene/scene.js";
import { button, byId, el } from "../ui/dom.js";
import { massBinding, settingBinding } from "./bindings.js";
import { field, foldButton, folded, NARROW } from "./fields.js";
import { waveChart } from "./wave-chart.js";

/** @import { Controls } from "../ui/controls.js" */

/** A narrow screen that is tall has room above the world. */
const TALL = "(min-height: 700px)";
/** How much of the wave a new muscle follows. */
const NEW_MUSCLE = 0.5;

/**
 * @param {Controls} controls
 * @param {string} title
 * @param {() => unknown} wanted
 * @param {() => boolean} startsOpen Whether it is open until someone folds or unfolds it.
 * @param {Element[]} content
 * @returns {HTMLElement} Its heading, which stays in view when it is folded.
 */
function gadget(controls, title, wanted, startsOpen, content) {
  // As with the inspector, coming up in the middle of a drag it could cover what is being dragged.
  let shown = false;
  const panel = el("section", { class: "island panel", "aria-label": title });
  controls.when(() => {
    if (!controls.editor.tools.gesture) shown = Boolean(wanted());
    return shown;
  }, panel);
  const { fold, body } = foldButton(controls, title, startsOpen);
  const heading = el("div", { class: "heading" }, el("h2", {}, fold));
  body.append(...content);
  panel.append(heading, body);
  byId("gadgets").append(panel);
  return heading;
}

/** @param {Controls} controls */
export function buildGadgets(controls) {
  const { editor } = controls;
  const { scene } = editor;
  const roomy = () => !matchMedia(NARROW).matches || matchMedia(TALL).matches;
  const hasMuscles = () => musclesOf(scene).length > 0;
  const slack = () => editor.selectedSprings.filter(({ parts }) => parts.muscle === 0);
  const mayStrengthen = () => editor.may(isLocked(scene.settings, "muscle", editor.selectedSprings) ? "host" : "edit");
  const strengthen = () => editor.run({ type: "change_springs", ids: idsOf(slack()), muscle: NEW_MUSCLE });
  /** @param {Parameters<typeof settingBinding>[1]} name */
  const setting = (name) => field(controls, settingBinding(editor, name));

  let challenged = false;
  controls.watch(() => {
    if (challenged) return;
    challenged =
      Boolean(scene.settings.budget) || [...scene.massesWithParts].some(({ parts }) => parts.driver === "load");
    if (challenged) editor.load(import("./challenge.js"), ({ buildChallenge }) => buildChallenge(controls));
  });

  const wave = gadget(
    controls,
    "Wave",
    () => hasMuscles() || (mayStrengthen() && editor.selectedSprings.length > 0),
    () => hasMuscles() && roomy(),
    [
      waveChart(controls),
      el("p", { class: "note" }, "Drag a dot: up is stronger, right is later."),
      folded(
        controls,
        "Wave settings",
        setting("wave_amplitude"),
        setting("wave_speed"),
        setting("wave_reverses"),
        setting("wave_backwards"),
      ),
    ],
  );
  const maker = button({ class: "text-button", onclick: strengthen }, "Make a muscle");
  wave.append(controls.when(() => mayStrengthen() && slack().length, maker));

  gadget(controls, "Foraging", () => foragersOf(scene).length, roomy, [
    setting("food_mode"),
    field(
      controls,
      massBinding(editor, "wander_speed", () => foragersOf(scene)),
    ),
  ]);
}
