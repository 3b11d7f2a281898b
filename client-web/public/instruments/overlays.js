// The instruments that are drawn over the scene, and which of them are on. The scene says which start on.

import { MAX_ARROWS } from "../protocol/limits.js";
import { perRevision } from "../scene/derived.js";
import { loadStyle } from "../ui/dom.js";
import { Arrows } from "./arrows.js";
import { buildNaturalLengths, markedSprings } from "./natural-length.js";
import { isOffered, wordsOf } from "./offered.js";
import { buildProtractor } from "./protractor.js";
import { readingsOf } from "./readings.js";
import { buildRuler } from "./ruler.js";
import { onSceneReplaced } from "./scene-changes.js";
import { buildStopwatch } from "./stopwatch.js";
import { buildTrails } from "./trails.js";

/** @import { InstrumentContext, Network, Ui } from "../editor/interfaces.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @typedef {keyof typeof OVERLAYS} OverlayName */
/** @typedef {ReturnType<typeof buildOverlays>} Overlays */

/** `word` is what the settings `instruments` and `overlays` call it. */
export const OVERLAYS = {
  ruler: { word: "ruler", label: "Ruler", help: "Measures a distance." },
  protractor: { word: "protractor", label: "Protractor", help: "Measures an angle." },
  stopwatch: { word: "stopwatch", label: "Stopwatch", help: "Counts simulated time, so it is right at any speed." },
  natural_length: {
    word: "natural_length",
    label: "Natural length",
    help: "Shows where springs would end with no load, and how far they are stretched.",
  },
  trails: { word: "trails", label: "Trails", help: "Shows where masses have just been." },
  velocity: { word: "arrows", label: "Velocity arrows", help: "Shows how fast masses move, and which way." },
  force: {
    word: "arrows",
    label: "Force arrows",
    help: "Shows the net force on masses and, under solid contacts, the normal force and friction.",
  },
};
export const OVERLAY_NAMES = /** @type {OverlayName[]} */ (Object.keys(OVERLAYS));

/** The selected masses that can move or, if there are none, an even spread of all of them. */
const markedMasses = perRevision((scene, /** @type {Mass[]} */ selected) => {
  /** @param {Mass} mass */
  const moves = (mass) => !mass.fixed || mass.parts.driver === "sine";
  const masses = (selected.some(moves) ? selected : scene.packed.masses).filter(moves);
  return masses.filter((_, index) => index % Math.ceil(masses.length / MAX_ARROWS) === 0);
});

/** @type {Promise<Overlays> | undefined} */
let building;

/**
 * The page's one set of overlays.
 * @param {Ui<InstrumentContext & Network>} ui
 */
export function overlaysOf(ui) {
  building ??= Promise.all(["side-panels", "overlays"].map(loadStyle)).then(() => buildOverlays(ui));
  return building;
}

/** @param {Ui<InstrumentContext & Network>} ui */
function buildOverlays(ui) {
  const { editor } = ui;
  const source = readingsOf(editor);
  const [arrows, trails, naturalLengths] = [
    new Arrows(editor, source),
    buildTrails(editor),
    buildNaturalLengths(editor),
  ];
  /** @type {Record<OverlayName, (on: boolean) => void>} Turning one on starts it afresh. */
  const switches = {
    ruler: buildRuler(editor),
    protractor: buildProtractor(editor),
    stopwatch: buildStopwatch(ui, source, () => choose("stopwatch", false)),
    natural_length: naturalLengths.turn,
    trails: trails.turn,
    velocity: (on) => arrows.turn("velocity", on),
    force: (on) => arrows.turn("force", on),
  };
  /** @type {Set<OverlayName>} */
  const active = new Set();
  /** @type {Map<OverlayName, boolean>} What this person has switched, which counts for more than the scene's choice. */
  const chosen = new Map();
  let starting = editor.scene.settings.overlays;
  let isNewScene = false;

  /** One that the scene starts on is offered too, or there would be no way to put it away. */
  const offers = (/** @type {OverlayName} */ name) =>
    isOffered(editor, OVERLAYS[name].word) || wordsOf(starting).includes(OVERLAYS[name].word);
  /** @type {(name: OverlayName, on: boolean) => void} */
  function choose(name, on) {
    chosen.set(name, on);
    ui.updateNow();
  }

  onSceneReplaced(editor, () => {
    isNewScene = true;
  });
  ui.watch(() => {
    if (isNewScene) chosen.clear();
    if (starting !== editor.scene.settings.overlays) {
      starting = editor.scene.settings.overlays;
      for (const name of OVERLAY_NAMES) if (wordsOf(starting).includes(OVERLAYS[name].word)) chosen.delete(name);
    }
    for (const name of OVERLAY_NAMES) {
      const on = offers(name) && (chosen.get(name) ?? wordsOf(starting).includes(OVERLAYS[name].word));
      if (on === active.has(name) && !(on && isNewScene)) continue;
      active[on ? "add" : "delete"](name);
      switches[name](on);
      editor.refresh();
    }
    isNewScene = false;
    editor.isMeasured = active.has("ruler") || active.has("protractor") || active.has("natural_length");
    const masses = trails.on || arrows.on ? markedMasses(editor.scene, editor.selectedMasses) : [];
    trails.follow(masses);
    arrows.follow(masses);
    naturalLengths.follow(active.has("natural_length") ? markedSprings(editor.scene, editor.selection) : []);
  });
  return { arrows, offers, choose, isOn: (/** @type {OverlayName} */ name) => active.has(name) };
}
