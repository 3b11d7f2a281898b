// The masses of a crowded view, in simpler forms of the looks in draw-masses.js.

import { OUTLINED, PIN } from "../draw-masses.js";
import { STRAIN_STEPS } from "../palette.js";
import { inkOf, mix, NO_INK } from "./ink.js";
import { SUBPIXELS } from "./raster.js";
import { displacementOf } from "./shades.js";

/** @import { Drawing } from "./draw.js" */
/** @import { MassLook } from "./looks.js" */

/** In pixels: a dot in a fabric is no smaller than this, and a selected mass that is no larger is filled whatever it is. */
const LEAST_DOT = 0.3;
const LEAST_RINGED = 2;
/** Out of 128: the share of a mass's own ink in its patch of a fabric. */
const SHARE = { usual: 14, marked: 96 };

/**
 * @param {Drawing} drawing
 * @returns {(mass: number, look: MassLook) => number} The ink of a mass that is not selected.
 */
function inksOfMasses({ scene, palette, looks, rims, firstLinks }) {
  const { massInks } = scene.packed;
  const [usual, food, pushing, pulling] = [palette.mass, palette.food, palette.pushing, palette.pulling].map(inkOf);
  return (mass, { isFood, isFixed }) => {
    let ink = massInks[mass];
    if (ink === NO_INK) ink = isFood ? food : rims[mass] === NO_INK || isFixed ? usual : rims[mass];
    if (!firstLinks || firstLinks[mass] < 0 || isFixed) return ink;
    const strain = displacementOf(scene, looks, mass, firstLinks[mass]) / STRAIN_STEPS - 1;
    return mix(ink, strain < 0 ? pushing : pulling, Math.round(128 * Math.abs(strain)));
  };
}

/**
 * The masses that have taken their links' ink.
 * @param {Drawing} drawing
 */
export function paintFabric(drawing) {
  const { scene, raster, looks, fabric, massMarks, markInks, width } = drawing;
  const { massLooks } = scene.packed;
  const { mostRadii } = looks;
  const inkOfMass = inksOfMasses(drawing);
  const scale = drawing.scale * SUBPIXELS;
  for (let mass = 0; mass < mostRadii.length; mass++) {
    if (!fabric.has(mass)) continue;
    const look = looks.masses.all[massLooks[mass]];
    const dot = (mostRadii[mass] * scale + 1) | 0;
    if (massMarks[mass]) fabric.paint(raster, mass, markInks[massMarks[mass]], SHARE.marked, width, dot);
    else fabric.paint(raster, mass, inkOfMass(mass, look), look.isHidden ? 0 : SHARE.usual, width, dot);
  }
}

/**
 * All the others.
 * @param {Drawing} drawing
 */
export function paintMasses(drawing) {
  const { scene, palette, raster, looks, view, massMarks, markInks, revealing, fabric } = drawing;
  const { masses, radii, massLooks } = scene.packed;
  const { points, outcodes } = view;
  const { mostRadii, rareMasses } = looks;
  const [usual, paper] = [palette.mass, palette.paper].map(inkOf);
  const inkOfMass = inksOfMasses(drawing);
  // Every size from here on is in the raster's parts of a pixel.
  const [scale, pixel] = [drawing.scale * SUBPIXELS, drawing.pixel * SUBPIXELS];
  const least = drawing.leastRadius * pixel;
  const [faint, edge, rim, pin] = [0.3, 1.5, 2, PIN].map((pixels) => Math.round(pixels * pixel));
  /** @type {number[]} */
  const nails = [];

  const count = masses.length;
  for (let mass = 0; mass < count; mass++) {
    if (outcodes[mass] || fabric.has(mass)) continue;
    const most = mostRadii[mass] * scale;
    if (most === 0 || rareMasses.isRare[massLooks[mass]]) continue;
    const look = looks.masses.all[massLooks[mass]];
    if (look.isNail) {
      nails.push(mass);
      continue;
    }
    let size = radii[mass] * scale;
    if (size < least && !look.hasRadius) size = least;
    if (size > most) size = most;
    const radius = (Math.max(size, LEAST_DOT * pixel) + 0.5) | 0;
    const mark = massMarks[mass];
    const isRinged = mark !== 0 && !look.isPlain && radius > LEAST_RINGED * pixel;

    const ink = mark !== 0 && !isRinged ? markInks[mark] : inkOfMass(mass, look);
    if (!look.isHidden) {
      raster.disc(points, mass, ink, radius, look.isOutline ? edge : 0, look.isSquare);
      if (radius > OUTLINED * pixel && !look.isOutline && !look.isPlain)
        raster.disc(points, mass, mix(ink, 0, 38), radius, edge, look.isSquare);
      if (look.isFixed)
        raster.disc(points, mass, look.isOutline ? ink : paper, Math.min(0.45 * radius, pin) | 0, 0, false);
    } else if (revealing) raster.disc(points, mass, ink, radius, faint, false);
    if (isRinged) raster.disc(points, mass, markInks[mark], radius + edge, rim, look.isSquare);
  }

  for (const { index } of revealing ? looks.groundNails : [])
    raster.disc(points, index, massMarks[index] ? markInks[massMarks[index]] : usual, pin, 0, false);

  /** @param {number} nail */
  const radiusOf = (nail) => Math.round(Math.max(radii[nail] * scale, least));
  /** @param {number} nail */
  const inkOfNail = (nail) => (massMarks[nail] ? markInks[massMarks[nail]] : usual);
  for (const nail of nails) raster.disc(points, nail, paper, radiusOf(nail) + edge, 0, false);
  for (const nail of nails) {
    raster.disc(points, nail, inkOfNail(nail), radiusOf(nail) + edge, rim, false);
    raster.disc(points, nail, inkOfNail(nail), Math.max(radiusOf(nail) - pin, pixel / 2) | 0, 0, false);
  }
}
