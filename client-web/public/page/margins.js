// Keeps the fitted world clear of the bars and panels that lie over the canvas. What comes and goes with a selection never
// moves the world, or it would jump at every click: its space is kept for it, or it lies over a side of a wide world.

import { worldBox } from "../canvas/draw-scene.js";
import { TOOLS } from "../tools/registry.js";
import { byId } from "../ui/dom.js";

/** @import { Canvas, RoomState, Selecting, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { Box } from "../scene/geometry.js" */

/** Pixels between the fitted world and whatever is beside it. */
const GAP = 14;
/** One line of the hint. */
const HINT = 21;
/** A bar or a collapsed panel on a phone, with its gap. */
const ROW = 58;
/** The least that space kept for a hidden panel may leave. */
const MIN_WORLD = { width: 600, height: 260 };
/** How much larger the world must get for the inspector to be let lie over it. */
const WORTH_COVERING = 1.15;
/** The least share of its size that the world keeps for the sake of being in the middle. */
const WORTH_CENTRING = 0.7;
/** The small panels that do not come and go with the selection. */
const LASTING = "#side-panels > :not(.passing)";

/** @type {{ margins?: () => Box | false }} A layout with no editor has margins of its own, as from `docking.js`. */
export const layout = {};

/** @param {string} id Of an element that may not be there yet. */
const boxOf = (id) => document.getElementById(id)?.getBoundingClientRect() ?? new DOMRect();
/** @param {string[]} ids */
const heightOf = (...ids) => ids.reduce((sum, id) => sum + (boxOf(id).height && boxOf(id).height + GAP / 2), 0);

/** How far the inspector reaches from the left of the window. */
const sideWidth = () =>
  boxOf("stage").left + Number.parseFloat(getComputedStyle(byId("side")).getPropertyValue("--side"));

/** @param {Ui<Canvas & RoomState & Selecting & ToolState>} ui */
export function fitWorldBetweenPanels(ui) {
  const { editor } = ui;
  const { viewpoint, tools } = editor;
  // A tool that makes things keeps the inspector open. Its space is kept from then on, so the world moves only once.
  let hasBuilt = false;
  viewpoint.margins = () =>
    layout.margins?.() || (innerWidth < 600 ? phoneMargins(editor) : wideMargins(editor, hasBuilt));
  // The world must not move under a drag.
  let owed = false;
  const refit = () => {
    owed = Boolean(tools.gesture);
    if (!owed) viewpoint.refresh();
  };
  editor.changed.on(() => owed && refit());
  /** @type {number | undefined} */
  let selected;
  ui.watch(() => {
    const startsBuilding = !hasBuilt && Boolean(TOOLS[tools.name].makes);
    hasBuilt ||= startsBuilding;
    if (startsBuilding) refit();
    // The inspector changes sides only with the selection, so that it never runs from a drag.
    const [first] = editor.selection;
    if (selected === first && !startsBuilding) return;
    selected = first;
    const [mass] = hasBuilt || layout.margins?.() ? [] : editor.involvedMasses;
    byId("inspector").classList.toggle("across", Boolean(mass) && editor.camera.screenX(mass.shownX) < sideWidth());
  });
  const panels = new ResizeObserver(refit);
  for (const id of [
    "stage",
    "drawer",
    "instruments",
    "inspector",
    "side-panels",
    "about",
    "modes",
    "links",
    "shapes",
    "banners",
  ])
    panels.observe(byId(id));
  for (const id of ["banners", "side-panels", "about"]) {
    new ResizeObserver(([{ contentRect }]) => {
      // Not in this frame, as it may resize the panels that are observed too.
      requestAnimationFrame(() => {
        byId("chrome").style.setProperty(`--${id}-height`, `${contentRect.height && contentRect.height + GAP / 2}px`);
        refit();
      });
    }).observe(byId(id));
  }
}

/**
 * On a phone everything is stacked above the world or below it.
 * @param {Selecting & ToolState} editor
 */
function phoneMargins({ tools, selection }) {
  const stage = boxOf("stage");
  const above = [...document.querySelectorAll(`#banners, ${LASTING}`)];
  // With the instruments open, the description is at the top too.
  if (boxOf("instruments").height > 0) above.push(byId("about"));
  const covered = Math.max(stage.top, ...above.map((part) => part.getBoundingClientRect().bottom));

  const bar = heightOf("modes", "links", "shapes");
  const words = Math.max(2 * HINT, heightOf("about"));
  const forTool = words + bar + (bar || TOOLS[tools.name].makes ? ROW : 0);
  // On a short screen, Select more takes the place of the words.
  const forSelection = 2 * ROW + (innerHeight < 800 ? 0 : words);
  const isKept = selection.size > 0 || stage.bottom - forSelection - covered > MIN_WORLD.height / 2;
  const sheets = ["drawer", "instruments", "inspector"].map(boxOf).filter(({ height }) => height > ROW);
  const floor = sheets[0]?.top ?? stage.bottom - Math.max(forTool, isKept ? forSelection : 0);

  const ceiling = Math.max(covered, Math.min(stage.top + ROW, floor - MIN_WORLD.height));
  return { left: GAP, right: GAP, top: ceiling + GAP / 2, bottom: innerHeight - floor + GAP / 2 };
}

/**
 * @param {RoomState} editor
 * @param {boolean} isKept Whether the inspector's space is kept, even if that takes the world off the middle.
 */
function wideMargins({ scene }, isKept) {
  const [stage, drawer] = ["stage", byId("drawer").hidden ? "instruments" : "drawer"].map(boxOf);
  const isPhone = innerHeight < 500 && innerWidth < 1000;
  // Other banners come and go, and cover little of a tall window. This one must not cover the culprit that it names.
  const top = Math.max(stage.top, boxOf(isPhone ? "banners" : "blow-up").bottom);
  let floor = stage.bottom - Math.max(HINT, heightOf("about")) - heightOf("modes");
  const side = sideWidth();
  let right = drawer.width > 0 && drawer.left > innerWidth / 4 ? innerWidth - drawer.left : 0;
  let left = innerWidth - right - side > MIN_WORLD.width ? side : 0;
  if (left && !right && !isPhone && !isKept) {
    // The world stays in the middle: between two strips as wide as the inspector, or across the whole window and above
    // the panels that are always there, if that shows it much larger.
    const box = worldBox(scene.settings);
    const lasting = [...document.querySelectorAll(LASTING)].reduce((sum, panel) => sum + panel.clientHeight, 0);
    const above = Math.min(floor, stage.bottom - lasting);
    /** @type {(strip: number, bottom: number) => number} */
    const scale = (strip, bottom) => Math.min((innerWidth - 2 * (strip + GAP)) / box.right, (bottom - top) / box.top);
    // In a narrower window the other panels are on the right, so the inspector could not get out of the way.
    if (innerWidth >= 1000 && scale(0, above) > WORTH_COVERING * scale(side, floor)) [left, floor] = [0, above];
    else if (scale(side, floor) > WORTH_CENTRING * scale(side / 2, floor)) right = left;
  }
  // A phone on its side has no space to keep, so the world makes way for whatever is open.
  if (isPhone) {
    const open = ["inspector", "side-panels"].map(boxOf).filter(({ height }) => height > ROW);
    const chips = [...document.querySelectorAll(LASTING)].map((panel) => panel.getBoundingClientRect());
    for (const box of [...open, ...chips, ...["links", "shapes"].map(boxOf)]) {
      if (box.left < innerWidth / 4) left = Math.max(left, box.right);
      else right = Math.max(right, innerWidth - box.left);
    }
  }
  return { left: left + GAP, right: right + GAP, top: top + GAP / 2, bottom: innerHeight - floor + GAP };
}
