// The little of `.xsp` that the clipboard needs. Reading a file properly is the server's job.

import { XSP_HEADER } from "./tables.js";

/** @import { Mass, Spring } from "./types.js" */

/**
 * Writes masses, and springs between them, with no settings.
 * @param {Mass[]} masses
 * @param {Spring[]} springs
 */
export function writeXsp(masses, springs) {
  const numbers = new Map(masses.map((mass, index) => [mass.id, index + 1]));
  const lines = [
    XSP_HEADER,
    ...masses.map(({ id, x, y, vx, vy, mass, elasticity, fixed }) =>
      ["mass", numbers.get(id), x, y, vx, vy, fixed ? -mass : mass, elasticity].join(" "),
    ),
    ...springs.map(({ a, b, stiffness, damping, rest_length }, index) =>
      ["spng", index + 1, numbers.get(a), numbers.get(b), stiffness, damping, rest_length].join(" "),
    ),
  ];
  return `${lines.join("\n")}\n`;
}

/**
 * The masses that can be made out in some text: enough to know how much room it will take.
 * @param {string} text
 */
export function skimMasses(text) {
  return [...text.matchAll(/^[ \t]*mass[ \t]+(.*)/gim)]
    .map(([, fields]) => fields.replaceAll(",", ".").split(/\s+/).map(Number))
    .map(([, x, y, , , mass]) => ({ x, y, mass: Math.abs(mass) || 1, fixed: mass < 0 }))
    .filter(({ x, y }) => Number.isFinite(x + y));
}
