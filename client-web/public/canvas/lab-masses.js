// Masses as lab kit. Each figure is laid out in radii about the mass's centre, with y upwards.

import { clamp } from "../common/numbers.js";
import { discOf } from "../scene/geometry.js";
import { gapToSpring } from "../scene/picking.js";
import { curve } from "./outlines.js";
import { blend } from "./palette.js";
import { spotAt } from "./pen.js";

/** @import { Mass, Spring } from "../scene/scene.js" */
/** @import { Materials } from "./lab-palette.js" */
/** @import { Pen } from "./pen.js" */

/** The mass of one slotted disc or one brick, and the most that are drawn. */
const PIECE = 0.1;
const MOST_PIECES = 10;

/** Paints in a mass's own measure. */
class Figure {
  /**
   * @param {Pen} pen
   * @param {Mass} mass
   * @param {number} tilt Radians anticlockwise.
   */
  constructor(pen, mass, tilt) {
    this.pen = pen;
    this.size = Math.max(mass.radius, pen.leastRadius / pen.camera.scale);
    const [cos, sin] = [Math.cos(tilt) * this.size, Math.sin(tilt) * this.size];
    /** @param {number[]} point */
    this.at = ([x, y]) => ({ x: mass.shownX + x * cos - y * sin, y: mass.shownY + x * sin + y * cos });
    this.pixels = this.size * pen.camera.scale;
  }

  /**
   * A rectangle with a darker edge and a lighter top.
   * @param {number[]} box Left, bottom, right and top.
   * @param {string} fill
   */
  slab([left, bottom, right, top], fill) {
    const corners = [
      [left, bottom],
      [right, bottom],
      [right, top],
      [left, top],
      [left, bottom],
    ].map(this.at);
    const width = clamp(0.04 * this.pixels, 0.75, 2.5);
    this.pen.paths([corners], { fill, stroke: blend(fill, "#000000", 0.38), width, round: true });
    const [inset, y] = [0.12 * (right - left), top - Math.min(0.3 * (top - bottom), 0.12)];
    this.wire(
      [
        [left + inset, y],
        [right - inset, y],
      ],
      0.04,
      blend(fill, "#ffffff", 0.45),
    );
  }

  /**
   * @param {number[][]} points
   * @param {number} width
   * @param {string} stroke
   */
  wire(points, width, stroke) {
    this.pen.paths([points.map(this.at)], { stroke, width: Math.max(width * this.pixels, 0.75), round: true });
  }

  /**
   * @param {number[]} centre
   * @param {number} radius
   * @param {string} fill
   */
  disc(centre, radius, fill) {
    this.pen.circles([spotAt(this.at(centre), radius * this.size)], { fill }, { exact: true });
  }

  /**
   * The mark of a hidden mass.
   * @param {number} y Its middle.
   * @param {number} size Half its height.
   * @param {string} ink
   */
  questionMark(y, size, ink) {
    const bowl = arc([0, y + 0.5 * size], 0.5 * size, 0.95 * Math.PI, -0.35 * Math.PI);
    this.wire([...bowl, [0, y - 0.15 * size], [0, y - 0.35 * size]], 0.3 * size, ink);
    this.disc([0, y - 0.9 * size], 0.19 * size, ink);
  }
}

/** @type {(centre: number[], radius: number, from: number, to: number) => number[][]} */
const arc = ([x, y], radius, from, to) =>
  curve(12, (t) => ({ x: Math.cos(from + t * (to - from)), y: Math.sin(from + t * (to - from)) })).map((on) => [
    x + radius * on.x,
    y + radius * on.y,
  ]);

/**
 * How many discs or bricks show the mass. It is null if that is hidden, for hosts too, whose screen a class may see.
 * @param {Mass} mass
 */
function piecesOf({ mass, parts }) {
  return parts.hide_mass ? null : clamp(Math.round(mass / PIECE), 1, MOST_PIECES);
}

/**
 * Rows of five bricks. The carrier is the first piece itself.
 * @param {Figure} figure
 * @param {number} pieces
 * @param {number} deck
 * @param {string} fill
 */
function drawLoad(figure, pieces, deck, fill) {
  for (let brick = 0; brick < pieces - 1; brick++) {
    const row = Math.floor(brick / 5);
    const left = 0.34 * ((brick % 5) - Math.min(pieces - 1 - 5 * row, 5) / 2);
    figure.slab([left, deck + 0.26 * row, left + 0.34, deck + 0.26 * (row + 1)], fill);
  }
}

/** @satisfies {Record<string, (figure: Figure, mass: Mass, materials: Materials, colour?: string) => void>} */
export const MASS_LOOKS = {
  /** Slotted discs on a hanger. */
  weight(figure, mass, { brass, steel, steelShade }, colour = brass) {
    const hanger = [[0, -0.9], ...arc([0, 0.78], 0.2, -0.5 * Math.PI, 1.05 * Math.PI)];
    figure.wire(hanger, 0.12, steelShade);
    figure.wire(hanger, 0.06, steel);
    const pieces = piecesOf(mass);
    if (pieces === null) {
      figure.slab([-0.72, -1, 0.72, 0.36], colour);
      return figure.questionMark(-0.36, 0.42, "#ffffff");
    }
    const height = Math.min(0.27, 1.4 / pieces);
    for (let disc = 0; disc < pieces; disc++)
      figure.slab([-0.85, disc * height - 1, 0.85, (disc + 1) * height - 1], colour);
    // The lowest disc is the hanger's own, and has no slot.
    if (pieces > 1) figure.slab([-0.05, height - 1, 0.05, pieces * height - 1], steelShade);
  },

  cart(figure, mass, { paint, brass, iron, steel, steelGleam }, colour = paint) {
    const pieces = piecesOf(mass);
    if (pieces === null) {
      figure.slab([-0.5, 0.2, 0.5, 1], iron);
      figure.questionMark(0.58, 0.24, "#ffffff");
    } else drawLoad(figure, pieces, 0.2, brass);
    figure.slab([-1, -0.3, 1, 0.08], iron);
    figure.slab([-0.91, -0.66, 0.91, 0.2], colour);
    const turned = -mass.shownX / (0.28 * figure.size);
    const [dx, dy] = [0.17 * Math.cos(turned), 0.17 * Math.sin(turned)];
    for (const x of [-0.52, 0.52]) {
      figure.disc([x, -0.72], 0.28, blend(iron, "#000000", 0.25));
      figure.disc([x, -0.72], 0.19, steelGleam);
      figure.wire(
        [
          [x - dx, -0.72 - dy],
          [x + dx, -0.72 + dy],
        ],
        0.06,
        steel,
      );
      figure.disc([x, -0.72], 0.06, iron);
    }
  },

  block(figure, mass, { wood, brass }, colour = wood) {
    const [pieces, grain] = [piecesOf(mass), blend(colour, "#000000", 0.2)];
    figure.slab([-1, -1, 1, 0.45], colour);
    if (pieces === null) return figure.questionMark(-0.3, 0.45, blend(colour, "#000000", 0.65));
    figure.wire(
      [
        [-0.8, 0.02],
        [-0.2, 0.08],
        [0.5, 0],
      ],
      0.04,
      grain,
    );
    figure.wire(
      [
        [-0.45, -0.32],
        [0.2, -0.38],
        [0.8, -0.3],
      ],
      0.04,
      grain,
    );
    figure.wire(
      [
        [-0.8, -0.7],
        [-0.1, -0.66],
        [0.35, -0.72],
      ],
      0.04,
      grain,
    );
    drawLoad(figure, pieces, 0.45, brass);
  },

  /** A boss with a thumbscrew. */
  clamp(figure, _, { iron, steel, steelGleam }, colour = iron) {
    figure.slab([-1.35, -0.16, -0.7, 0.16], steel);
    figure.slab([-1.6, -0.55, -1.3, 0.55], colour);
    figure.slab([-0.85, -0.85, 0.85, 0.85], colour);
    figure.disc([0, 0], 0.3, steelGleam);
  },

  ring(figure, _, { brass }, colour = brass) {
    const hoop = [...arc([0, 0], 0.8, 0, Math.PI), ...arc([0, 0], 0.8, Math.PI, 2 * Math.PI)];
    figure.wire(hoop, 0.48, blend(colour, "#000000", 0.38));
    figure.wire(hoop, 0.28, colour);
  },
};

/**
 * The slope of the most nearly level of the surfaces that a block touches.
 * @param {Mass} block
 * @param {Spring[]} surfaces
 */
function tiltOf(block, surfaces) {
  const touched = surfaces.filter(
    (link) => link.from !== block && link.to !== block && gapToSpring(link, discOf(block)) < 1.4 * block.radius,
  );
  const slopes = touched.map(({ from, to }) => Math.atan((to.shownY - from.shownY) / (to.shownX - from.shownX)) || 0);
  return slopes.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

/**
 * @param {Pen} pen
 * @param {Mass} mass Its shape is one of `MASS_LOOKS`.
 * @param {Spring[]} surfaces The solid links.
 * @param {Materials} materials
 */
export function drawMass(pen, mass, surfaces, materials) {
  const { shape, colour } = mass.parts;
  const figure = new Figure(pen, mass, shape === "block" ? tiltOf(mass, surfaces) : 0);
  MASS_LOOKS[/** @type {keyof typeof MASS_LOOKS} */ (shape)](
    figure,
    mass,
    materials,
    colour ? `#${colour}` : undefined,
  );
}
