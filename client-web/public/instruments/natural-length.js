// A dashed line where each spring would end with no load on it, and an arrow from there to where it does end.

import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { RESOLUTION } from "../protocol/frames.js";
import { perRevision } from "../scene/derived.js";
import { lengthOf } from "../scene/geometry.js";
import { springsOn } from "../scene/structure.js";

/** @import { Canvas, Painter, RoomState, Selecting } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Spring } from "../scene/scene.js" */

export const MAX_MARKED = 12;
/** In pixels: how far the line reaches past a mass, the arrow's head, and the size of a label. */
const OVERHANG = 26;
const HEAD = 6;
const LABEL = { width: 70, height: 15 };

/** @param {Spring} spring */
const hasNaturalLength = ({ parts, from, to }) =>
  parts.kind === "spring" && parts.style !== "hidden" && !parts.broken && !parts.muscle && !(from.fixed && to.fixed);

/** The selected springs, or those of the selected masses, or else all of them if they are few. */
export const markedSprings = perRevision((scene, /** @type {Selecting["selection"]} */ { byKind }) => {
  const chosen = byKind.spring.filter(hasNaturalLength);
  if (chosen.length > 0) return chosen.slice(0, MAX_MARKED);
  const all = scene.packed.springs.filter(hasNaturalLength);
  if (all.length <= MAX_MARKED) return all;
  return springsOn(scene, byKind.mass).filter(hasNaturalLength).slice(0, MAX_MARKED);
});

/**
 * The end that a spring is measured from, and the other: a fixed one, or else the higher, or else the left.
 * @param {Spring} spring
 */
function endsOf({ from, to }) {
  const [dx, dy] = [to.shownX - from.shownX, to.shownY - from.shownY];
  const isFirst = from.fixed !== to.fixed ? from.fixed : Math.abs(dy) > Math.abs(dx) ? dy < 0 : dx > 0;
  return isFirst ? [from, to] : [to, from];
}

/** @param {RoomState & Canvas} editor */
export function buildNaturalLengths(editor) {
  const { camera, scene } = editor;
  /** @type {Spring[]} */
  let springs = [];

  /** @type {Painter} */
  function paint(pen, palette, context) {
    const unit = unitOf(scene.settings, METRE);
    // No more digits than frames carry.
    const decimals = Math.min(Math.max(Math.floor(Math.log10(RESOLUTION * unit.factor)), 0), 10);
    /** @type {Point[]} */
    const labelled = [];
    for (const spring of springs) {
      const [[anchor, end], length, natural] = [endsOf(spring), lengthOf(spring), spring.rest_length];
      if (length === 0) continue;
      const [cos, sin] = [(end.shownX - anchor.shownX) / length, (end.shownY - anchor.shownY) / length];
      const reach = Math.max(end.radius * camera.scale, 10) + OVERHANG;
      const isUpright = Math.abs(sin) > Math.abs(cos);
      // The arrow is left of an upright spring, unless its label would be out of the world there.
      const onLeft = anchor.shownX * camera.scale > reach + LABEL.width;
      const side = isUpright && onLeft !== sin < 0 ? -1 : 1;
      /** @type {(along: number, pixels: number) => Point} A spring is seen to end at its mass's rim. */
      const at = (along, pixels) => ({
        x: anchor.shownX + (along - end.radius) * cos + (side * pixels * sin) / camera.scale,
        y: anchor.shownY + (along - end.radius) * sin - (side * pixels * cos) / camera.scale,
      });
      pen.paths([[at(natural, -reach), at(natural, reach)]], { stroke: palette.hinge, width: 2, dash: [6, 4] });

      const extension = length - natural;
      if (Math.abs(extension) * camera.scale < 1) continue;
      const [ink, aside] = [extension > 0 ? palette.pulling : palette.pushing, reach - 10];
      const neck = length - Math.sign(extension) * Math.min(HEAD / camera.scale, Math.abs(extension));
      pen.paths([[at(length, reach - OVERHANG), at(length, reach)]], { stroke: ink });
      pen.paths(
        [
          [at(natural, aside), at(length, aside)],
          [at(neck, aside - 4), at(length, aside), at(neck, aside + 4)],
        ],
        { stroke: ink, width: 2.5, round: true },
      );

      const spot = camera.toScreen(at((natural + length) / 2, reach + (isUpright ? 2 : 8)));
      if (labelled.some(({ x, y }) => Math.abs(x - spot.x) < LABEL.width && Math.abs(y - spot.y) < LABEL.height))
        continue;
      labelled.push(spot);
      const size = formatWithUnit(Math.abs(extension), unit, (value) => value.toFixed(decimals));
      const text = `${extension > 0 ? "+" : "−"}${size}`;
      Object.assign(context, {
        font: "600 13px system-ui",
        textAlign: isUpright ? (onLeft ? "right" : "left") : "center",
        textBaseline: "middle",
        fillStyle: ink,
        strokeStyle: palette.paper,
        lineWidth: 3,
      });
      context.strokeText(text, spot.x, spot.y);
      context.fillText(text, spot.x, spot.y);
    }
  }

  return {
    /** @param {boolean} on */
    turn: (on) => void editor.painters[on ? "add" : "delete"](paint),
    /** @param {Spring[]} marked */
    follow(marked) {
      if (marked.length === springs.length && marked.every((spring, index) => spring === springs[index])) return;
      springs = marked;
      editor.redraw.emit();
    },
  };
}
