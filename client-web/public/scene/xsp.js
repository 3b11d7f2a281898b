// The little of `.xsp` that the clipboard and a new room need. Reading a file properly is the server's job.

import { MASS_PART_DEFAULTS, SPRING_PART_DEFAULTS, XSP_FORMAT, XSP_HEADER } from "../protocol/tables.js";
import { differences } from "./parts.js";

/** @import { Mass as WireMass } from "../protocol/types.js" */
/** @import { MassParts } from "./parts.js" */
/** @import { Spring } from "./scene.js" */

/**
 * An empty room. With the defaults a first try would seem to do nothing: there is no gravity, springs are limp, and a
 * muscle takes half a minute over one beat.
 */
export const STARTER = `${XSP_HEADER}\nfrce 0 1 10 0\nkspr 50\nelas 0.6\n+format ${XSP_FORMAT}\n+scene wave_speed 0.2\n`;

/** As the server writes them, so that no line is long. */
const PAIRS_ON_A_LINE = 5;

/**
 * @param {string} start The keyword, and the object's number.
 * @param {Record<string, unknown>} parts
 * @param {Record<string, unknown>} defaults
 */
function partLines(start, parts, defaults) {
  const pairs = differences(parts, defaults).map(
    ([name, value]) => `${name} ${typeof value === "boolean" ? Number(value) : value}`,
  );
  const lines = [];
  while (pairs.length > 0) lines.push([start, ...pairs.splice(0, PAIRS_ON_A_LINE)].join(" "));
  return lines;
}

/**
 * Writes masses, and springs between them, with no settings.
 * @param {(WireMass & { parts: MassParts })[]} masses
 * @param {Spring[]} springs
 */
export function writeXsp(masses, springs) {
  const numbers = new Map(masses.map((mass, index) => [mass.id, index + 1]));
  const lines = [
    ...masses.flatMap(({ x, y, vx, vy, mass, elasticity, fixed, parts }, index) => [
      ["mass", index + 1, x, y, vx, vy, fixed ? -mass : mass, elasticity].join(" "),
      ...partLines(`+mass ${index + 1}`, parts, MASS_PART_DEFAULTS),
    ]),
    ...springs.flatMap(({ a, b, stiffness, damping, rest_length, parts }, index) => [
      ["spng", index + 1, numbers.get(a), numbers.get(b), stiffness, damping, rest_length].join(" "),
      ...partLines(`+spng ${index + 1}`, parts, SPRING_PART_DEFAULTS),
    ]),
  ];
  const format = lines.length > masses.length + springs.length ? [`+format ${XSP_FORMAT}`] : [];
  return `${[XSP_HEADER, ...format, ...lines].join("\n")}\n`;
}

/**
 * The masses that can be made out in some text: enough to know how much room it will take.
 * @param {string} text
 */
export function skimMasses(text) {
  const sized = text.matchAll(/^[ \t]*\+mass[ \t]+(\d+).*[ \t]radius[ \t]+(\d\S*)/gim);
  const radii = new Map([...sized].map(([, number, radius]) => [Number(number), Number(radius) || 0]));
  return [...text.matchAll(/^[ \t]*mass[ \t]+(.*)/gim)]
    .map(([, fields]) => fields.replaceAll(",", ".").split(/\s+/).map(Number))
    .map(([number, x, y, , , mass]) => ({
      x,
      y,
      mass: Math.abs(mass) || 1,
      fixed: mass < 0,
      radius: radii.get(number),
    }))
    .filter(({ x, y }) => Number.isFinite(x + y));
}
