// Masses, with their looks.

import { sortInto } from "../common/groups.js";
import { MASS_PART_DEFAULTS } from "../protocol/tables.js";
import { discOf } from "../scene/geometry.js";
import { along, ellipse, helix, rectangle } from "./figures.js";
import { spotAt } from "./pen.js";
import { byDisplacement } from "./tints.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Body, Link, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Ink, Pen } from "./pen.js" */

/** Half the length of a piece of food, in pixels at least. */
const LEAST_FOOD = 8;
/** The largest radius, in pixels, of the dot that marks a nail with looks. */
const PIN = 2.5;
/** However hard it lands, a soft mass is drawn at least this share of its size thick. */
const FLATTEST = 0.25;

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {boolean} revealing Whether hidden masses show faintly.
 */
export function drawMasses(pen, scene, palette, revealing) {
  const { masses, settings } = scene;
  const shades = settings.colouring === "displacement" ? byDisplacement(scene) : undefined;
  const fleshed = fleshedBy(scene);
  /** @type {Body[][]} */
  const [free, nails] = [[], []];
  /** @type {Map<string, Body[]>} By look and colour. */
  const batches = new Map();
  for (const body of masses.values()) {
    const { parts } = body;
    const shade = body.fixed ? undefined : shades?.get(body);
    // A thick body has drawn it already, unless it has something of its own to show.
    if (fleshed.has(body) && !body.fixed && !parts.colour && !parts.outline && shade === undefined) continue;
    if (parts === MASS_PART_DEFAULTS && shade === undefined) {
      (body.fixed ? nails : free).push(body);
      continue;
    }
    const unseen = parts.shape === "hidden" || (parts.radius === 0 && !parts.food);
    const look = unseen ? "hidden" : parts.food ? "food" : parts.outline ? "outline" : "solid";
    const own = parts.colour ? `#${parts.colour}` : parts.food ? palette.food : palette.mass;
    if (look === "solid" && body.fixed && parts.radius === null && !parts.colour && parts.shape === "ball")
      nails.push(body);
    else sortInto(batches, `${look} ${shade === undefined ? own : palette.shift(own, shade)}`, body);
  }

  for (const [name, bodies] of batches) {
    const [look, colour] = name.split(" ");
    if (look === "hidden") {
      if (revealing) pen.balls(bodies, { stroke: colour, alpha: 0.4, dash: [2, 2] });
    } else if (look === "food") {
      const least = LEAST_FOOD / pen.camera.scale;
      const strands = bodies.flatMap((body) => helix(discOf(body), Math.max(1.6 * body.radius, least)));
      pen.paths(strands, { stroke: colour, width: 1.5, round: true });
    } else {
      drawShapes(pen, settings, bodies, look === "outline" ? { stroke: colour, width: 1.5 } : { fill: colour });
      const pins = bodies
        .filter((body) => body.fixed)
        .map((body) => spotAt(discOf(body), Math.min(0.45 * body.radius, PIN / pen.camera.scale)));
      pen.balls(pins, { fill: look === "outline" ? colour : palette.paper }, { exact: true });
    }
  }
  pen.balls(free, { fill: palette.mass });
  // A nail is a ring around a pin, so that it differs from a mass in shape and not only in colour.
  pen.balls(nails, { fill: palette.paper, stroke: palette.mass, width: 2 }, { grow: 1.5 });
  pen.balls(nails, { fill: palette.mass }, { grow: -2.5 });
  drawEyes(pen, fleshed);

  const centre = settings.centre === null ? undefined : masses.get(settings.centre);
  const middle =
    settings.centring || settings.attraction ? [spotAt({ x: settings.width / 2, y: settings.height / 2 })] : [];
  pen.balls(centre ? [centre] : middle, { stroke: palette.wall, width: 1.5 }, { grow: 6, square: true });
}

/**
 * The masses that are inside a thick body, each with one of its links.
 * @param {SceneMirror} scene
 */
function fleshedBy({ springsWithParts, settings }) {
  /** @type {Map<Body, Link>} */
  const fleshed = new Map();
  for (const link of settings.show_springs ? springsWithParts : []) {
    if (link.parts.style === "body" && !link.parts.broken) fleshed.set(link.from, link).set(link.to, link);
  }
  return fleshed;
}

/**
 * Shows which end of a creature leads.
 * @param {Pen} pen
 * @param {Map<Body, Link>} fleshed
 */
function drawEyes(pen, fleshed) {
  for (const [head, { from, to }] of fleshed) {
    if (head.parts.driver !== "forage" && head.parts.driver !== "wander") continue;
    const at = along({ from: from === head ? to : from, to: head });
    /** @type {(ahead: number, size: number) => import("./pen.js").Ball[]} */
    const pair = (ahead, size) =>
      [-0.42, 0.42].map((side) => spotAt(at(1, side * head.radius, ahead * head.radius), size * head.radius));
    pen.balls(pair(0.25, 0.3), { fill: "#ffffff" }, { exact: true });
    pen.balls(pair(0.35, 0.16), { fill: "#1d2138" }, { exact: true });
  }
}

/**
 * @param {Pen} pen
 * @param {Settings} settings
 * @param {Body[]} bodies
 * @param {Ink} ink
 */
function drawShapes(pen, settings, bodies, ink) {
  const hard = bodies.filter(({ parts }) => parts.soft_wall === null);
  for (const square of [false, true]) {
    for (const exact of [false, true]) {
      const alike = hard.filter(({ parts }) => (parts.shape === "box") === square && (parts.radius !== null) === exact);
      pen.balls(alike, ink, { square, exact });
    }
  }
  const soft = bodies.filter(({ parts }) => parts.soft_wall !== null);
  pen.paths(
    soft.map((body) => squashed(settings, body, pen.leastRadius / pen.camera.scale)),
    ink,
  );
}

/**
 * The outline of a soft mass: flattened by the walls that it overlaps, and bulging the other way.
 * @param {Settings} settings
 * @param {Body} body
 * @param {number} least The radius of a mass that has none set.
 */
function squashed(settings, { shownX, shownY, radius, parts }, least) {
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
