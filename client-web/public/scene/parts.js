// The parts of masses and springs. Every object without any shares one table of defaults, so a plain scene pays nothing
// for them and `parts === DEFAULTS` tells a plain object.

/** @import { MassPartsPatch, SpringPartsPatch } from "../protocol/types.js" */
/** @import { Hinge, Mass, Spring, SceneMirror } from "./scene.js" */
/** @typedef {Required<MassPartsPatch>} MassParts */
/** @typedef {Required<SpringPartsPatch>} SpringParts */

/**
 * Gives an object the values in a message, each where it belongs.
 * @template {Record<string, unknown>} P
 * @param {{ parts: P }} object
 * @param {Record<string, unknown>} values
 * @param {P} defaults
 */
export function assign(object, values, defaults) {
  let { parts } = object;
  for (const name in values) {
    if (name in defaults) parts = { ...parts, [name]: values[name] };
    else Reflect.set(object, name, values[name]);
  }
  if (parts !== object.parts) object.parts = differences(parts, defaults).length > 0 ? parts : defaults;
}

/**
 * The name and value of each part that is not at its default.
 * @param {Record<string, unknown>} parts
 * @param {Record<string, unknown>} defaults
 */
export function differences(parts, defaults) {
  return parts === defaults ? [] : Object.entries(parts).filter(([name, value]) => value !== defaults[name]);
}

/** @param {SceneMirror} scene */
export function musclesOf(scene) {
  return [...scene.springsWithParts].filter(({ parts }) => parts.muscle > 0);
}

/** @param {Spring | Hinge} it */
export function hasKeys(it) {
  const keys = "pivot" in it ? [it.forwards_key, it.backwards_key] : [it.parts.pull_key, it.parts.release_key];
  return keys.some((key) => key !== "none");
}

/** @param {SceneMirror} scene */
export function foragersOf(scene) {
  return [...scene.massesWithParts].filter(({ parts }) => parts.driver === "forage");
}

/**
 * Whether a pointer does something to the running scene just by moving over it.
 * @param {SceneMirror} scene
 */
export function reactsToPointers(scene) {
  return [...scene.massesWithParts].some(({ parts }) => parts.driver === "pointer" || parts.hover_kick);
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
