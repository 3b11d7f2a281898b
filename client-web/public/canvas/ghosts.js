// Entrants run the same ground and pass through each other, which would draw as a tangle. So one that is behind another
// is drawn faintly, as a ghost, and fades in as it gets clear. Loading this module adds that to the drawing of a race.

import { clamp } from "../common/numbers.js";
import { boxAround } from "../scene/geometry.js";
import { entrantsOf } from "../scene/race.js";
import { drawObjects, hasToyLooks, isLarge, lateLooks } from "./draw-scene.js";

/** @import { Id } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Machine } from "../scene/race.js" */
/** @import { Mass, SceneMirror } from "../scene/scene.js" */

/** The opacity of a ghost that is wholly covered. */
const FAINTEST = 0.22;
/** An entrant starts to fade when this share of it is covered, and is faintest at the second. */
const [CLEAR, COVERED] = [0.2, 0.55];

/**
 * Which entrant a scene's viewer cares for most. It is never a ghost. The rest are in front in the order of their ids.
 * @type {WeakMap<SceneMirror, () => Id | undefined>}
 */
export const favourites = new WeakMap();

/** @type {WeakMap<SceneMirror, SceneMirror>} The scene that each part is taken from. */
export const wholes = new WeakMap();

/** @type {WeakMap<Machine, SceneMirror>} Machines are new after each edit, and so these are too. */
const alone = new WeakMap();
/** @type {WeakMap<Machine[], { key: string, part: SceneMirror }>} The scene without the ghosts that `key` lists. */
const fronts = new WeakMap();

/**
 * Some masses of a scene, with all that joins them.
 * @param {SceneMirror} scene
 * @param {(mass: Mass) => boolean} keeps
 */
function partOf(scene, keeps) {
  const part = scene.partWith(scene.all().filter((object) => scene.massesOf(object).every(keeps)));
  wholes.set(part, scene);
  return part;
}

/** @type {(part: SceneMirror, scene: SceneMirror) => SceneMirror} */
const inStep = (part, { shownLag, shownPhase }) => Object.assign(part, { shownLag, shownPhase });

/** @param {Mass} mass */
const cornersOf = ({ shownX, shownY, radius }) =>
  [-radius, radius].map((out) => ({ x: shownX + out, y: shownY + out }));

/**
 * How much two boxes overlap, as a share of the smaller's area.
 * @type {(a: Box, b: Box) => number}
 */
function overlapOf(a, b) {
  const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
  const up = Math.min(a.top, b.top) - Math.max(a.bottom, b.bottom);
  const areas = [a, b].map(({ left, right, bottom, top }) => (right - left) * (top - bottom));
  return across > 0 && up > 0 ? (across * up) / Math.min(...areas) : 0;
}

/**
 * The entrants that others cover, from the back to the front.
 * @param {SceneMirror} scene
 */
function ghostsOf(scene) {
  // Tension's colours are relative to the whole scene's load.
  if (wholes.has(scene) || isLarge(scene) || scene.settings.colouring === "tension") return [];
  const favourite = favourites.get(scene)?.();
  const machines = entrantsOf(scene)
    .filter(({ body }) => body.length > 0)
    .sort((a, b) => Number(b.entrant.id === favourite) - Number(a.entrant.id === favourite));
  const boxes = machines.map(({ body }) => boxAround(body.flatMap(cornersOf)));
  /** @type {number[]} */
  const opacities = [];
  for (const box of boxes) {
    // A ghost hides nothing, so a long queue has a solid machine every length or so.
    const covered = opacities.map((opacity, i) => (overlapOf(box, boxes[i]) * (opacity - FAINTEST)) / (1 - FAINTEST));
    opacities.push(1 - (1 - FAINTEST) * clamp((Math.max(0, ...covered) - CLEAR) / (COVERED - CLEAR), 0, 1));
  }
  return machines.flatMap((machine, i) => (opacities[i] < 1 ? { machine, opacity: opacities[i] } : [])).reverse();
}

lateLooks.front = (scene) => {
  const ghosts = ghostsOf(scene);
  if (ghosts.length === 0) return scene;
  const key = String(ghosts.map(({ machine }) => machine.entrant.id));
  let known = fronts.get(entrantsOf(scene));
  if (known?.key !== key) {
    const hidden = new Set(ghosts.flatMap(({ machine }) => machine.masses));
    known = { key, part: partOf(scene, (mass) => !hidden.has(mass)) };
    fronts.set(entrantsOf(scene), known);
  }
  return inStep(known.part, scene);
};

lateLooks.ghosts = (pen, scene, palette) => {
  for (const { machine, opacity } of ghostsOf(scene)) {
    let part = alone.get(machine);
    if (!part) {
      const masses = new Set(machine.masses);
      // A link to a nail is drawn with the machine.
      const links = [...scene.springs.values()].filter(({ from, to }) => masses.has(from) || masses.has(to));
      for (const { from, to } of links) masses.add(from).add(to);
      part = partOf(scene, (mass) => masses.has(mass));
      alone.set(machine, part);
    }
    const faint = pen.faded(opacity);
    if (hasToyLooks(scene)) lateLooks.bodies?.(faint, part, palette, false);
    drawObjects(faint, inStep(part, scene), palette, "running");
  }
};
