// A ruler between two handles. The canvas draws it, and the handles are buttons, so that keys move them too.

import { roundStep } from "../common/axis.js";
import { formatSignificant } from "../common/numbers.js";
import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { discOf, distance } from "../scene/geometry.js";
import { massAt } from "../scene/picking.js";
import { button, byId, el, setText } from "../ui/dom.js";

/** @import { Canvas, Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Id, Point } from "../protocol/types.js" */
/** @typedef {Point & { mass?: Id }} SpringEnd */

/** In pixels: the ruler's width, the least gap between its marks, and how near an end must come to stay on a mass. */
const WIDTH = 26;
const MARKS = 7;
const CATCH = 10;
/** @type {Record<string, [number, number] | undefined>} Pixels for each press, or with Shift a tenth of them. */
const KEYS = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

/**
 * @param {RoomState & Canvas} editor
 * @returns {(on: boolean) => void} Shows or hides it.
 */
export function buildRuler(editor) {
  const { camera, scene } = editor;
  /** @type {SpringEnd[]} */
  let ends = [];

  /**
   * @param {string} label
   * @param {string} kind
   * @param {number[]} moved The ends that it moves.
   */
  function handle(label, kind, moved) {
    const element = button({ class: kind, "aria-label": label });
    /** @type {(from: Point[], dx: number, dy: number, catching: boolean) => void} */
    const shift = (from, dx, dy, catching) => {
      for (const index of moved) {
        const to = { x: from[index].x + dx / camera.scale, y: from[index].y - dy / camera.scale };
        const mass =
          catching && moved.length === 1 ? massAt(scene.masses.values(), to, CATCH / camera.scale) : undefined;
        ends[index] = { ...to, mass: mass?.id };
      }
      editor.redraw.emit();
    };
    let grip = { from: ends, x: 0, y: 0 };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      grip = { from: ends.map((end) => ({ ...end })), x: event.clientX, y: event.clientY };
    });
    element.addEventListener("pointermove", ({ pointerId, clientX, clientY, shiftKey }) => {
      if (element.hasPointerCapture(pointerId)) shift(grip.from, clientX - grip.x, clientY - grip.y, !shiftKey);
    });
    element.addEventListener("pointerup", () => byId("canvas").focus());
    element.addEventListener("keydown", (event) => {
      const [dx, dy] = KEYS[event.key] ?? [0, 0];
      if (!dx && !dy && event.key !== "Enter") return;
      event.preventDefault();
      shift(ends, event.shiftKey ? dx / 10 : dx, event.shiftKey ? dy / 10 : dy, event.key === "Enter");
    });
    return element;
  }

  const reading = handle("Ruler", "reading", [0, 1]);
  const handles = [handle("Ruler's start", "end", [0]), handle("Ruler's end", "end", [1]), reading];
  const layer = el("div", { id: "ruler", hidden: true }, ...handles);
  byId("cursors").after(layer);

  /** @type {Painter} */
  function paint(pen, palette, context) {
    for (const end of ends) {
      const mass = scene.masses.get(end.mass ?? -1);
      if (mass) Object.assign(end, discOf(mass));
    }
    const [a, b] = ends;
    const [length, unit] = [distance(a, b), unitOf(scene.settings, METRE)];
    const [cos, sin] = length ? [(b.x - a.x) / length, (b.y - a.y) / length] : [1, 0];
    /** @type {(along: number, pixels: number) => Point} Its body is to the right of its edge, seen from the start. */
    const at = (along, pixels) => ({
      x: a.x + along * cos + (pixels * sin) / camera.scale,
      y: a.y + along * sin - (pixels * cos) / camera.scale,
    });

    const step = roundStep(MARKS / camera.scale / unit.factor);
    const every = Math.round(roundStep(5 * step) / step);
    // Only the marks that can be on the screen, however far it is zoomed in.
    const [nearest, reach] = [
      (camera.x - a.x) * cos + (camera.y - a.y) * sin,
      Math.hypot(camera.width, camera.height) / camera.scale,
    ];
    const [first, last] = [Math.max(nearest - reach, 0), Math.min(nearest + reach, length)].map((along) =>
      Math.floor(along / unit.factor / step + 1e-9),
    );
    const marks = Array.from({ length: Math.max(last - first + 1, 0) }, (_, index) => first + index);
    const along = (/** @type {number} */ mark) => mark * step * unit.factor;
    pen.paths([[at(0, 0), at(length, 0), at(length, WIDTH), at(0, WIDTH), at(0, 0)]], {
      fill: "#ffe9a8",
      stroke: palette.wall,
      alpha: 0.85,
    });
    pen.paths(
      marks.map((mark) => [at(along(mark), 0), at(along(mark), mark % every ? 5 : 10)]),
      { stroke: "#3d3312" },
    );
    Object.assign(context, {
      fillStyle: "#3d3312",
      font: "10px system-ui",
      textAlign: "center",
      textBaseline: "middle",
    });
    for (const mark of marks.filter(
      (mark) => mark % every === 0 && mark > 0 && (length - along(mark)) * camera.scale > 10,
    )) {
      const { x, y } = camera.toScreen(at(along(mark), 18));
      context.fillText(String(Number((mark * step).toPrecision(12))), x, y);
    }

    const text = formatWithUnit(length, unit, formatSignificant);
    setText(reading, text);
    reading.setAttribute("aria-label", `Ruler: ${text}`);
    for (const [index, point] of [a, b, at(length / 2, WIDTH + 18 + 22 * Math.abs(sin))].entries()) {
      const { x, y } = camera.toScreen(point);
      handles[index].style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 50%)`;
      handles[index].classList.toggle("caught", ends[index]?.mass !== undefined);
    }
  }

  return (on) => {
    // Low in what the panels leave in sight, where it covers least.
    const { left, right, top, bottom } = editor.viewpoint.margins();
    const y = Math.max(top, 0.3 * top + 0.7 * (camera.height - bottom) - WIDTH);
    ends = [0.25, 0.75].map((share) => camera.toWorld({ x: left + share * (camera.width - left - right), y }));
    layer.hidden = !on;
    editor.painters[on ? "add" : "delete"](paint);
  };
}
