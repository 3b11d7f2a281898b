// The parts of masses and springs. Every object without any shares one table of defaults, so a plain scene pays nothing
// for them and `parts === DEFAULTS` tells a plain object.

import { perRevision } from "./derived.js";

/** @import { MassPartsPatch, SpringPartsPatch } from "../protocol/types.js" */
/** @import { Hinge, Mass, Spring, SceneMirror } from "./scene.js" */
/** @typedef {Required<MassPartsPatch>} MassParts */
/** @typedef {Required<SpringPartsPatch>} SpringParts */

/** @typedef {Record<string, unknown>} Values */

/** The last parts that were made. The links of a rope cloth all have the same, and so share one object. */
let last = { before: {}, values: /** @type {Values} */ ({}), count: 0, after: {} };

/**
 * An object's parts once it has been given the values in a message. Parts are shared, and so never changed in place.
 * @param {Values} before
 * @param {Values} values Those that are no parts are ignored.
 * @param {Values} defaults
 */
export function partsAfter(before, values, defaults) {
  let count = 0;
  let isLikeLast = before === last.before;
  for (const name in values) {
    if (!(name in defaults)) continue;
    count++;
    isLikeLast &&= Object.is(values[name], last.values[name]);
  }
  if (count === 0) return before;
  if (isLikeLast && count === last.count) return last.after;
  const after = { ...before };
  let isPlain = true;
  for (const name in values) {
    if (!(name in defaults)) continue;
    after[name] = values[name];
    isPlain &&= values[name] === defaults[name];
  }
  isPlain &&= differences(after, defaults).length === 0;
  last = { before, values, count, after: isPlain ? defaults : after };
  return last.after;
}

/**
 * The name and value of each part that is not at its default.
 * @param {Record<string, unknown>} parts
 * @param {Record<string, unknown>} defaults
 */
export function differences(parts, defaults) {
  return parts === defaults ? [] : Object.entries(parts).filter(([name, value]) => value !== defaults[name]);
}

/** @param {Spring} spring */
const isMuscle = ({ parts }) => parts.muscle > 0;
/** @param {Spring} spring */
export const hasOwnWave = ({ parts }) => parts.own_speed !== null;
/** @param {Spring} spring */
export const isBroken = ({ parts }) => parts.broken;
/** @param {Mass} mass */
export const isLoad = ({ parts }) => parts.driver === "load";
/** @param {Mass} mass */
const isForager = ({ parts }) => parts.driver === "forage";
/** @param {Mass} mass */
const isLedOrKicked = ({ parts }) => parts.driver === "pointer" || parts.hover_kick;

export const musclesOf = perRevision((scene) => [...scene.having("spring", isMuscle)]);

/** @param {Spring | Hinge} it */
export function hasKeys(it) {
  const keys = "pivot" in it ? [it.forwards_key, it.backwards_key] : [it.parts.pull_key, it.parts.release_key];
  return keys.some((key) => key !== "none");
}

/** @param {SceneMirror} scene */
export function foragersOf(scene) {
  return [...scene.having("mass", isForager)];
}

/**
 * Whether a pointer does something to the running scene just by moving over it.
 * @param {SceneMirror} scene
 */
export function reactsToPointers(scene) {
  return scene.having("mass", isLedOrKicked).size > 0;
}

/**
 * Whether a press passes through it while the room runs: it cannot be seen, or it is always under the pointer.
 * @param {Mass | Spring} object
 */
export function isClickThrough({ parts }) {
  return "style" in parts ? parts.style === "hidden" : parts.shape === "hidden" || parts.driver === "pointer";
}

/**
 * What sort of spring it is, in words: "one-way rope", "broken stick", "muscle".
 * @param {Spring} spring
 */
export function describeSpring({ parts: { kind, one_way, muscle, broken, style } }) {
  if (style === "ground" && !broken) return "ground";
  const noun = muscle > 0 ? (kind === "spring" ? "muscle" : `${kind} muscle`) : kind;
  return [broken && "broken", one_way && "one-way", noun].filter(Boolean).join(" ");
}
