// The projector view: only the race, its clock and its standings, large enough for the back of a classroom.

import { button } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */

export const isProjecting = () => document.body.classList.contains("projecting");

/**
 * The page opens in it if its address has `?projector`.
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 * @returns {{ enter: HTMLElement, leave: HTMLElement }} Its buttons.
 */
export function buildProjector(ui, race) {
  const { editor } = ui;

  /** @param {boolean} isOn */
  function project(isOn) {
    document.body.classList.toggle("projecting", isOn);
    if (isOn) {
      editor.tools.use("select");
      editor.select([]);
    } else if (document.fullscreenElement) {
      document.exitFullscreen();
    }
    ui.updateNow();
    editor.viewpoint.refresh();
  }
  const start = () => {
    project(true);
    // A frame may forbid it, and an iPhone lacks it. The view is as good in a window.
    document.documentElement.requestFullscreen?.().catch(() => {});
  };
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && isProjecting() && !document.querySelector("dialog[open]")) project(false);
  });
  ui.watch(() => isProjecting() && !race.course && project(false));
  if (new URLSearchParams(location.search).has("projector")) project(true);

  const enter = button(
    { class: "text-button projector", "aria-label": "Projector view", title: "Projector view", onclick: start },
    icon("screen"),
  );
  const label = "Leave the projector view";
  const leave = button({ "aria-label": label, title: label, onclick: () => project(false) }, icon("close"));
  return { enter: ui.when(() => !isProjecting(), enter), leave: ui.when(isProjecting, leave) };
}
