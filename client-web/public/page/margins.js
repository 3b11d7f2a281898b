// Keeps the fitted world clear of the bars and panels that lie over the canvas.

import { byId } from "../ui/dom.js";

/** @import { Canvas, ToolState } from "../editor/interfaces.js" */

/** Pixels between the fitted world and whatever is beside it. */
const GAP = 14;
const HINT = 21;
/** A collapsed panel is no taller than this, and the world does not make way for it. */
const TALL = 54;
/** The least width that making room for the inspector may leave. */
const MIN_WORLD = 600;

/** @param {Canvas & ToolState} editor */
export function fitWorldBetweenPanels(editor) {
  editor.viewpoint.margins = margins;
  const panels = new ResizeObserver(() => editor.viewpoint.refresh());
  for (const id of ["drawer", "instruments", "inspector", "side-panels", "about", "modes"]) panels.observe(byId(id));
  for (const id of ["banners", "side-panels"]) {
    new ResizeObserver(([{ contentRect }]) => {
      byId("chrome").style.setProperty(`--${id}-height`, `${contentRect.height && contentRect.height + GAP / 2}px`);
      if (!editor.tools.gesture) editor.viewpoint.refresh();
    }).observe(byId(id));
  }
}

/** The edges of the window that controls cover. */
function margins() {
  const [stage, drawer, inspector, sidePanels, ...strips] = [
    "stage",
    byId("drawer").hidden ? "instruments" : "drawer",
    "inspector",
    "side-panels",
    "about",
    "modes",
  ].map((id) => byId(id).getBoundingClientRect());
  const beside = drawer.width > 0 && drawer.left > innerWidth / 4;
  // On a phone an open panel is a sheet across the bottom.
  const sheets = [drawer, inspector].filter(({ width, height }) => width === stage.width && height > stage.height / 4);
  const guidance = strips.reduce((sum, { height }) => sum + (height && height + GAP / 2), HINT);
  const banners = Math.max(stage.top, byId("banners").getBoundingClientRect().bottom);
  // With the instruments open on a phone, the description is at the top too.
  const above = [sidePanels, strips[0]].filter(({ width, top }) => width > 0.8 * stage.width && top < banners + HINT);
  // The other banners come and go in mid-drag, but this one must not cover the culprit that it names.
  const top = Math.max(stage.top, document.getElementById("blow-up")?.getBoundingClientRect().bottom ?? 0);
  const ceiling = Math.max(top, ...above.filter(({ height }) => height > TALL).map(({ bottom }) => bottom));
  const floor = Math.min(stage.bottom - guidance, ...sheets.map((sheet) => sheet.top));
  const right = beside ? innerWidth - drawer.left : 0;
  // Reserve the inspector's space even while it is hidden, or the world would jump at every selection.
  const side = stage.left + Number.parseFloat(getComputedStyle(byId("side")).getPropertyValue("--side"));
  const left = innerWidth - right - side > MIN_WORLD ? side : 0;
  return { left: left + GAP, right: right + GAP, top: ceiling + GAP / 2, bottom: innerHeight - floor + GAP };
}
