// Draws masses, with their looks.

import { addToGroup } from "../common/group-by.js";
import { MASS_PART_DEFAULTS } from "../protocol/tables.js";
import { discOf } from "../scene/geometry.js";
import { along, ellipse, helix, rectangle } from "./outlines.js";
import { blend } from "./palette.js";
import { spotAt } from "./pen.js";
import { byDisplacement } from "./tints.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Mass, Spring, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { PaintStyle, Pen } from "./pen.js" */

/** Half the length of a piece of food, in pixels at least. */
const MIN_FOOD = 8;
/** The largest radius, in pixels, of the dot that marks a nail with looks. */
export const PIN = 2.5;
/** A mass of more pixels' radius than this has a darker edge. */
export const OUTLINED = 9;
/** However hard it lands, a soft mass is drawn at least this share of its size thick. */
const FLATTEST = 0.25;

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {boolean} revealing Whether hidden masses show faintly.
 * @param {Map<Mass, string>} rims The colours that masses take from their skins.
 * @param {Set<object>} [drawn] The objects that are drawn as lab kit.
 */
export function drawMasses(pen, scene, palette, revealing, rims, drawn) {
  const { masses, settings } = scene;
  const shades = settings.colouring === "displacement" ? byDisplacement(scene) : undefined;
  const inThickBody = massesInThickBodies(scene);
  const groundNails = nailsInGround(scene.springsWithParts);
  if (revealing)
    pen.circles(
      [...groundNails].map((nail) => spotAt(discOf(nail))),
      { fill: palette.mass, alpha: 0.5 },
      { exact: true, grow: PIN },
    );
  /** @type {Mass[][]} */
  const [free, nails] = [[], []];
  /** @type {Map<string, Mass[]>} By look and colour. */
  const batches = new Map();
  for (const mass of masses.values()) {
    if (groundNails.has(mass) || drawn?.has(mass)) continue;
    const { parts } = mass;
    const rim = mass.fixed ? undefined : rims.get(mass);
    const shade = mass.fixed ? undefined : shades?.get(mass);
    // A thick body has drawn it already, unless it has something of its own to show.
    if (inThickBody.has(mass) && !mass.fixed && !parts.colour && !parts.outline && shade === undefined) continue;
    if (parts === MASS_PART_DEFAULTS && shade === undefined && !rim) {
      (mass.fixed ? nails : free).push(mass);
      continue;
    }
    // A point has no outline. Filled, it is a dot of the least size.
    const unseen = parts.shape === "hidden" || (parts.radius === 0 && parts.outline && !parts.food);
    const look = unseen ? "hidden" : parts.food ? "food" : parts.outline ? "outline" : "solid";
    const own = parts.colour ? `#${parts.colour}` : parts.food ? palette.food : (rim ?? palette.mass);
    if (look === "solid" && mass.fixed && parts.radius === null && !parts.colour && parts.shape === "ball")
      nails.push(mass);
    else addToGroup(batches, `${look} ${shade === undefined ? own : palette.shift(own, shade)}`, mass);
  }

  for (const [name, masses] of batches) {
    const [look, colour] = name.split(" ");
    if (look === "hidden") {
      if (revealing) pen.circles(masses, { stroke: colour, alpha: 0.4, dash: [2, 2] });
    } else if (look === "food") {
      const least = MIN_FOOD / pen.camera.scale;
      const strands = masses.flatMap((mass) => helix(discOf(mass), Math.max(1.6 * mass.radius, least)));
      pen.paths(strands, { stroke: colour, width: 1.5, round: true });
    } else {
      drawShapes(pen, settings, masses, look === "outline" ? { stroke: colour, width: 1.5 } : { fill: colour });
      const large = look === "solid" ? masses.filter(({ radius }) => radius * pen.camera.scale > OUTLINED) : [];
      drawShapes(pen, settings, large, { stroke: blend(colour, "#000000", 0.3), width: 1.5, round: true });
      const pins = masses
        .filter((mass) => mass.fixed)
        .map((mass) => spotAt(discOf(mass), Math.min(0.45 * mass.radius, PIN / pen.camera.scale)));
      pen.circles(pins, { fill: look === "outline" ? colour : palette.paper }, { exact: true });
    }
  }
  pen.circles(free, { fill: palette.mass });
  // A nail is a ring around a pin, so that it differs from a mass in shape and not only in colour.
  pen.circles(nails, { fill: palette.paper, stroke: palette.mass, width: 2 }, { grow: 1.5 });
  pen.circles(nails, { fill: palette.mass }, { grow: -2.5 });
  drawEyes(pen, inThickBody);

  const centre = settings.centre === null ? undefined : masses.get(settings.centre);
  const middle =
    settings.centring || settings.attraction ? [spotAt({ x: settings.width / 2, y: settings.height / 2 })] : [];
  // A mass shows where the centre is by itself, so it is marked only for editing.
  pen.circles(
    centre ? (revealing ? [centre] : []) : middle,
    { stroke: palette.wall, width: 1.5 },
    { grow: 6, square: true },
  );
}

/**
 * Shows that masses with looks are selected. Filling them would hide the very thing that is being set.
 * @param {Pen} pen
 * @param {Mass[]} masses
 * @param {string} stroke
 */
export function drawRings(pen, masses, stroke) {
  for (const square of [false, true]) {
    const ringed = masses.filter(({ parts }) => parts !== MASS_PART_DEFAULTS && (parts.shape === "box") === square);
    pen.circles(ringed, { stroke, width: 2 }, { grow: 1.5, square });
  }
}

/**
 * The nails that are only corners of the ground, or of a track of solid links between nails. They make no bump, so they
 * show only for editing.
 * @param {Iterable<Spring>} links
 */
export function nailsInGround(links) {
  /** @type {Set<Mass>[]} */
  const [corners, onTrack] = [new Set(), new Set()];
  for (const { from, to, parts } of links) {
    const isTrack = parts.solid && from.fixed && to.fixed;
    if (!isTrack && parts.style !== "ground") continue;
    for (const end of [from, to]) {
      if (end.fixed && end.parts.radius === null && (parts.style === "ground" || onTrack.has(end))) corners.add(end);
      onTrack.add(end);
    }
  }
  return corners;
}

/**
 * The masses that are inside a thick body, each with one of its springs.
 * @param {SceneMirror} scene
 */
function massesInThickBodies({ springsWithParts, settings }) {
  /** @type {Map<Mass, Spring>} */
  const inThickBody = new Map();
  for (const spring of settings.show_springs ? springsWithParts : []) {
    if (spring.parts.style === "body" && !spring.parts.broken)
      inThickBody.set(spring.from, spring).set(spring.to, spring);
  }
  return inThickBody;
}

/**
 * Shows which end of a creature leads.
 * @param {Pen} pen
 * @param {Map<Mass, Spring>} inThickBody
 */
function drawEyes(pen, inThickBody) {
  for (const [head, { from, to }] of inThickBody) {
    if (head.parts.driver !== "forage" && head.parts.driver !== "wander") continue;
    const at = along({ from: from === head ? to : from, to: head });
    /** @type {(ahead: number, size: number) => import("./pen.js").Circle[]} */
    const pair = (ahead, size) =>
      [-0.42, 0.42].map((side) => spotAt(at(1, side * head.radius, ahead * head.radius), size * head.radius));
    pen.circles(pair(0.25, 0.3), { fill: "#ffffff" }, { exact: true });
    pen.circles(pair(0.35, 0.16), { fill: "#1d2138" }, { exact: true });
  }
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Mass[]} masses
 * @param {PaintStyle} style
 */
function drawShapes(pen, settings, masses, style) {
  const hard = masses.filter(({ parts }) => parts.soft_wall === null);
  for (const square of [false, true]) {
    for (const exact of [false, true]) {
      const alike = hard.filter(({ parts }) => (parts.shape === "box") === square && Boolean(parts.radius) === exact);
      pen.circles(alike, style, { square, exact });
    }
  }
  const soft = masses.filter(({ parts }) => parts.soft_wall !== null);
  pen.paths(
    soft.map((mass) => squashed(settings, mass, pen.leastRadius / pen.camera.scale)),
    style,
  );
}

/**
 * The outline of a soft mass: flattened by the walls that it overlaps, and bulging the other way.
 * @param {Settings} settings
 * @param {Mass} mass
 * @param {number} least The radius of a mass that has none set.
 */
export function squashed(settings, { shownX, shownY, radius, parts }, least) {
  const size = parts.radius || Math.max(radius, least);
  /** @type {(at: number, side: number, lowWall: boolean, highWall: boolean, clings?: boolean) => [number, number]} */
  const span = (at, side, lowWall, highWall, clings) => {
    const low = lowWall && (clings || at < size) ? 0 : at - size;
    const high = highWall ? Math.min(at + size, side) : at + size;
    const half = Math.max((high - low) / 2, FLATTEST * size);
    return [high === side ? side - half : low + half, half];
  };
  const [x, across] = span(shownX, settings.width, settings.wall_left, settings.wall_right);
  const [y, upwards] = span(shownY, settings.height, settings.wall_bottom, settings.wall_top, parts.clings);
  const figure = parts.shape === "box" ? rectangle : ellipse;
  /** @type {(own: number, other: number) => number} */
  const bulged = (own, other) => (own < 0.999 * size ? own : own * (size / other) ** 0.7);
  return figure({ x, y }, bulged(across, upwards), parts.clings ? upwards : bulged(upwards, across));
}
