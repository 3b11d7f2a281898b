// A ruler between two handles.

import { roundStep } from "../common/axis.js";
import { clamp, formatSignificant } from "../common/numbers.js";
import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { distance } from "../scene/geometry.js";
import { setText } from "../ui/dom.js";
import { boxInSight, buildHandle, followMass, handleLayer, moved, putHandle } from "./handles.js";
import { provideMeasurements } from "./measurements.js";
import { noiseOf, withoutNoise } from "./noise.js";

/** @import { Canvas, Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Place } from "./handles.js" */

/** In pixels: the ruler's width, and the least gap between its marks. */
const WIDTH = 26;
const MARKS = 7;

/**
 * @param {RoomState & Canvas} editor
 * @returns {(on: boolean) => void} Lays it out afresh, or hides it.
 */
export function buildRuler(editor) {
  const { camera, scene } = editor;
  /** @type {Place[]} */
  let ends = [];

  /** @type {(label: string, kind: string, which: number[]) => HTMLElement} `which` are the ends that it moves. */
  const handle = (label, kind, which) =>
    buildHandle(editor, label, kind, () => {
      const from = ends.map((end) => ({ ...end }));
      return (by, how) => {
        for (const index of which) ends[index] = moved(editor, from[index], by, which.length === 1 ? how : "drag");
      };
    });
  const reading = handle("Ruler", "reading", [0, 1]);
  const handles = [handle("Ruler's start", "end", [0]), handle("Ruler's end", "end", [1]), reading];
  const layer = handleLayer("ruler", handles);
  const measured = () => withoutNoise(distance(ends[0], ends[1]), noiseOf(scene, "length"));

  /** @type {Painter} */
  function paint(pen, palette, context) {
    for (const end of ends) followMass(editor, end);
    const [a, b] = ends;
    const [length, unit] = [measured(), unitOf(scene.settings, METRE)];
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
    // Beside an upright ruler the reading would cover what is measured, so there it is past the end.
    const label =
      Math.abs(sin) > 0.9 ? at(length + 34 / camera.scale, WIDTH / 2) : at(length / 2, WIDTH + 18 + 22 * Math.abs(sin));
    for (const [index, point] of [a, b, label].entries())
      putHandle(editor, handles[index], point, ends[index]?.mass !== undefined);
  }

  /** Low in what is in sight or, if the links are mostly upright, upright in the widest gap between the masses. */
  function layOut() {
    const { left, right, bottom, top } = boxInSight(editor);
    let upright = 0;
    for (const { from, to } of scene.springs.values())
      upright += Math.abs(to.shownY - from.shownY) - 2 * Math.abs(to.shownX - from.shownX);
    if (upright > 0) {
      const taken = [...scene.masses.values()].map(({ shownX }) => clamp(shownX, left, right));
      const edges = [left, ...taken, right].sort((a, b) => a - b);
      const gaps = edges.slice(1).map((edge, index) => edge - edges[index]);
      const widest = gaps.reduce((best, gap, index) => (gap > gaps[best] ? index : best), 0);
      const x = edges[widest] + gaps[widest] / 2 + WIDTH / 2 / camera.scale;
      ends = [0.92, 0.3].map((share) => ({ x, y: bottom + share * (top - bottom) }));
    } else {
      const y = bottom + Math.min((WIDTH + 40) / camera.scale, (top - bottom) / 5);
      ends = [0.25, 0.75].map((share) => ({ x: left + share * (right - left), y }));
    }
  }

  provideMeasurements(editor, () => {
    const { symbol, factor } = unitOf(scene.settings, METRE);
    return layer.hidden ? [] : [{ label: "Ruler", value: measured() / factor, unit: symbol }];
  });
  return (on) => {
    if (on) layOut();
    layer.hidden = !on;
    editor.painters[on ? "add" : "delete"](paint);
  };
}
