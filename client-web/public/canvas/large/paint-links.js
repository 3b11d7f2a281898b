// The links of a crowded view, in simpler forms of the looks in draw-springs.js.

import { clamp } from "../../common/numbers.js";
import { waveAt } from "../../scene/wave.js";
import { shadeOf } from "../tints.js";
import { inkOf, mix, NO_INK, OPAQUE } from "./ink.js";
import { paintFabric } from "./paint-masses.js";
import { SUBPIXELS } from "./raster.js";

/** @import { Drawing } from "./draw.js" */
/** @import { LinkLook } from "./looks.js" */
/** @import { Ink } from "./ink.js" */

/** Widths, where a spring's is 1. A strut's is that of its two walls together. */
const WIDTHS = { spring: 1, rope: 1, strut: 1.6, stick: 2.2, seek: 0.4, rod: 1 };
/** A link of fewer pixels than this is too short to show a coil's turns or a muscle's belly. */
const SHORTEST_FIGURE = 9;
/** Out of 128: the share of the muscles' colour in a muscle that is so short. */
const FLUSH = 36;
const BATCH = 256;

/** @param {Drawing} drawing */
export function paintLinks(drawing) {
  const { scene, palette, raster, view, fabric, width, tints } = drawing;
  const { springs, ends } = scene.packed;
  const strains = Int32Array.from(palette.strains, inkOf);
  const withParts = painterOfParts(drawing);
  /** The batches that have lines, which go over the fabric. */
  const withLines = [];
  for (let first = 0; first < springs.length; first += BATCH) {
    const count = Math.min(BATCH, springs.length - first);
    const batch = ends.subarray(2 * first, 2 * (first + count));
    const inks = tints.subarray(first, first + count);
    tint(drawing, strains, first, count, inks);
    if (scene.springsWithParts.size > 0) withParts.paintBatch(first, count, inks);
    if (fabric.take(batch, inks)) withLines.push({ batch, inks });
  }
  paintFabric(drawing);
  for (const { batch, inks } of withLines) raster.lines(view.points, batch, inks, width);
  raster.finishLines();
  withParts.paintBellies();
  raster.finishLines();
}

/**
 * Finds the ink that each link of a batch would have as a plain one, or `NO_INK` if it is out of view.
 * @param {Drawing} drawing
 * @param {Int32Array} strains
 * @param {number} first
 * @param {number} count
 * @param {Int32Array} inks
 */
function tint({ scene, view: { outcodes, isAllIn }, forces, usual, linkMarks, markInks }, strains, first, count, inks) {
  const { ends } = scene.packed;
  for (let i = 0; i < count; i++) {
    const link = first + i;
    if (!isAllIn && outcodes[ends[2 * link]] & outcodes[ends[2 * link + 1]]) inks[i] = NO_INK;
    else inks[i] = linkMarks[link] ? markInks[linkMarks[link]] : strains[shadeOf(forces ? forces[link] : 0, usual)];
  }
}

/** @param {Drawing} drawing */
function painterOfParts({ scene, palette, raster, looks, view, linkMarks, rims, width, scale, pixel, revealing }) {
  const { masses, radii, ends, restLengths, linkLooks, linkInks, massInks, thicknesses, muscles } = scene.packed;
  const { points } = view;
  const [grass, wall, flesh, muscle] = [palette.grass, palette.wall, palette.mass, palette.muscle].map(inkOf);
  const showsLoad = scene.settings.colouring === "tension";
  const [inPhase, inQuadrature] = [waveAt(scene, 0), waveAt(scene, 0.25)];
  const shortest = (SHORTEST_FIGURE * pixel) ** 2;
  const spare = masses.length;
  /** @type {number[]} The links whose bellies show. */
  const bellied = [];

  /** @type {(a: number, b: number) => number} */
  const squaredLength = (a, b) => (points[2 * b] - points[2 * a]) ** 2 + (points[2 * b + 1] - points[2 * a + 1]) ** 2;

  /**
   * Puts a spare point a share of the way along a link, and a share of its length to one side.
   * @type {(point: number, a: number, b: number, share: number, aside: number) => number}
   */
  function place(point, a, b, share, aside) {
    const dx = points[2 * b] - points[2 * a];
    const dy = points[2 * b + 1] - points[2 * a + 1];
    points[2 * point] = points[2 * a] + share * dx + aside * dy;
    points[2 * point + 1] = points[2 * a + 1] + share * dy - aside * dx;
    return point;
  }

  /** @type {(link: number, a: number, b: number, ink: Ink) => void} */
  function stubs(link, a, b, ink) {
    const share = Math.min((restLengths[link] * scale) / Math.sqrt(squaredLength(a, b)), 1) / 3 || 0;
    raster.line(points, a, place(spare, a, b, share, 0), ink, width, OPAQUE / 2);
    raster.line(points, b, place(spare, a, b, 1 - share, 0), ink, width, OPAQUE / 2);
  }

  /** @type {(link: number, a: number, b: number, ink: Ink) => void} */
  function coil(link, a, b, ink) {
    const corners = 2 * clamp(Math.round((restLengths[link] || 80) / 14), 3, 14);
    const aside = (3.5 * width) / SUBPIXELS / Math.sqrt(squaredLength(a, b));
    let last = place(spare + 1, a, b, 0.14, 0);
    raster.line(points, a, last, ink, width, OPAQUE);
    for (let i = 0; i <= corners; i++) {
      const share = 0.14 + 0.72 * Math.min((i + 0.5) / corners, 1);
      const next = place(spare + (i & 1), a, b, share, i === corners ? 0 : i & 1 ? -aside : aside);
      raster.line(points, last, next, ink, width, OPAQUE);
      last = next;
    }
    raster.line(points, last, b, ink, width, OPAQUE);
  }

  /** @param {number} link */
  function belly(link) {
    const a = ends[2 * link];
    const b = ends[2 * link + 1];
    const usual = Math.min(1.5 * pixel + (1.4 * width) / SUBPIXELS, (restLengths[link] * scale) / 18);
    const girth = usual * (1 - 0.8 * (muscles[2 * link] * inPhase + muscles[2 * link + 1] * inQuadrature));
    const thickness = (1.5 * girth * SUBPIXELS) | 0;
    raster.line(points, place(spare, a, b, 0.35, 0), place(spare + 1, a, b, 0.65, 0), muscle, thickness, OPAQUE);
  }

  /**
   * @param {number} link
   * @param {number} a
   * @param {number} b
   * @param {LinkLook} look
   * @param {Ink} tint
   */
  function paint(link, a, b, { kind, style, isBroken, isSolid, isMuscle }, tint) {
    if (style === "hidden") {
      if (revealing) raster.line(points, a, b, tint, width, OPAQUE / 4);
      return;
    }
    const own = linkInks[link];
    const isMarked = linkMarks[link] !== 0;
    if (style === "body" && !isBroken) {
      const ink =
        own !== NO_INK ? own : massInks[b] !== NO_INK ? massInks[b] : massInks[a] !== NO_INK ? massInks[a] : flesh;
      raster.line(points, a, b, isMarked ? tint : ink, ((radii[a] + radii[b]) * scale * SUBPIXELS) | 0, OPAQUE);
      rims[a] = rims[b] = ink;
      return;
    }
    const isRod = kind === "rod";
    let ink = isRod ? wall : tint;
    if (own !== NO_INK && (isRod || !showsLoad)) ink = own;
    else if (style === "ground") ink = grass;
    else if ((isSolid || isRod) && !showsLoad && rims[a] !== NO_INK && rims[b] !== NO_INK) ink = rims[a];
    if (isBroken) return stubs(link, a, b, isMarked ? tint : ink);

    const isLong = (isMuscle || style === "coil") && squaredLength(a, b) > shortest;
    if (isMuscle && isLong) bellied.push(link);
    if (isSolid || isRod) {
      const isBar = style !== "coil" && (isRod || kind === "spring" || kind === "stick");
      const thickness = (Math.max(thicknesses[link] * scale, pixel) * SUBPIXELS) | 0;
      raster.line(points, a, b, ink, thickness, isBar ? OPAQUE : (0.3 * OPAQUE) | 0);
      if (isBar && !isMarked) return;
    }
    if (isMarked) ink = tint;
    else if (isMuscle && !isLong) ink = mix(ink, muscle, FLUSH);
    if (style === "coil" && isLong) coil(link, a, b, ink);
    else raster.line(points, a, b, ink, (width * WIDTHS[kind]) | 0, OPAQUE);
  }

  // A fabric of ropes or muscles is as common as one of springs, and from afar it differs only in its colour.
  const { isRare } = looks.rareLinks;
  const isLine = Uint8Array.from(looks.links.all, ({ kind, style, isBroken, isSolid }, look) =>
    Number(WIDTHS[kind] === 1 && kind !== "rod" && style === "line" && !isBroken && !isSolid && !isRare[look]),
  );
  const hasBelly = Uint8Array.from(looks.links.all, ({ isMuscle }) => Number(isMuscle));

  /**
   * Paints the links that need more than a plain line, and takes their inks away. To the others it gives their colours.
   * @type {(first: number, count: number, inks: Int32Array) => void}
   */
  function paintBatch(first, count, inks) {
    for (let i = 0; i < count; i++) {
      const link = first + i;
      const look = linkLooks[link];
      if (inks[i] === NO_INK) continue;
      const a = ends[2 * link];
      const b = ends[2 * link + 1];
      if (!isLine[look] || (hasBelly[look] && squaredLength(a, b) > shortest)) {
        if (!isRare[look]) paint(link, a, b, looks.links.all[look], inks[i]);
        inks[i] = NO_INK;
      } else if (!linkMarks[link]) {
        if (linkInks[link] !== NO_INK && !showsLoad) inks[i] = linkInks[link];
        if (hasBelly[look]) inks[i] = mix(inks[i], muscle, FLUSH);
      }
    }
  }

  return { paintBatch, paintBellies: () => bellied.forEach(belly) };
}
