// The parts of the page for a scene that has a race. They are fetched only then.

import { drawRace } from "../canvas/draw-race.js";
import { favourites } from "../canvas/ghosts.js";
import { canvasLettering } from "../canvas/lettering.js";
import { marginsClearOf } from "../page/docking.js";
import { byId, loadStyle } from "../ui/dom.js";
import { buildBar, buildCountdown } from "./bar.js";
import { RaceCamera } from "./camera.js";
import { buildHandles } from "./handles.js";
import { buildPanel, enterSelectionButton } from "./panel.js";
import { buildProjector, isProjecting } from "./projector.js";
import { buildResults } from "./results.js";
import { RaceState } from "./state.js";

/** @import { InstrumentContext, Network, ToolState, Ui } from "../editor/interfaces.js" */
/** @typedef {InstrumentContext & Network & ToolState} RaceContext */

/** The size of a name, in pixels, on the projector and in a low window. */
const TAG = { projected: 20, low: 10 };

/** Panels that reach below this share of the window's height would hide the ground. */
const SKY = 0.5;
const DOCKED = "#banners, #about, #drawer, #instruments, .docked";
/** The shape of the space that a race wants. */
const WIDE = { width: 2, height: 1 };

/**
 * While a race is watched, no space is kept for building. A short panel lies over the sky, and a long one gets a strip.
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 */
function keepTrackInSight(ui, race) {
  const { viewpoint } = ui.editor;
  const usual = viewpoint.margins;
  viewpoint.margins = () => {
    const panel = byId("side-panels").getBoundingClientRect();
    const isLong = panel.top < SKY * innerHeight && panel.bottom > SKY * innerHeight && panel.width < innerWidth / 2;
    if (!race.course || !(race.isOn || isProjecting() || isLong)) return usual();
    const isNarrow = innerWidth < 600;
    const docked = `${DOCKED}${isLong ? ", #side-panels" : ""}${isNarrow ? ", #drive" : ""}`;
    return marginsClearOf(byId("stage"), document.querySelectorAll(docked), WIDE);
  };
  ui.watch(() => {
    if (document.body.classList.contains("racing") === race.isOn) return;
    document.body.classList.toggle("racing", race.isOn);
    viewpoint.refresh();
  });
}

/** @param {Ui<RaceContext>} ui */
export async function buildRace(ui) {
  const { editor } = ui;
  await Promise.all(["side-panels", "overlays", "race"].map(loadStyle));
  const race = new RaceState(editor);
  const projector = buildProjector(ui, race);
  const panelButton = buildPanel(ui, race, new RaceCamera(editor, race), buildResults(ui, race), projector.enter);
  buildBar(ui, race, enterSelectionButton(ui, race), panelButton, projector.leave);
  buildCountdown(editor, race);
  buildHandles(ui, race);
  /** @param {number} entrant */
  const driverOf = (entrant) => {
    const member = race.driverOf(entrant);
    return member === editor.room.myId ? "You" : member && editor.room.nameOf(member);
  };
  favourites.set(editor.scene, () => race.own?.entrant.id);
  editor.painters.add((pen, palette, context) => {
    const size = isProjecting() ? TAG.projected : innerHeight < 400 ? TAG.low : undefined;
    const options = { own: race.own?.entrant.id, driverOf, size };
    drawRace(pen, canvasLettering(context), editor.scene, palette, options);
  });
  keepTrackInSight(ui, race);
  editor.refresh();
}
