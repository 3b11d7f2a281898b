// What the editor calls the things that controls set and readouts show.

import { count } from "../common/text.js";
import { SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { givenName, nounOf, wordsFor } from "../scene/names.js";
import { READOUT_QUANTITIES } from "../scene/readouts.js";

/** @import { ObjectKind, Property, ReadoutQuantity } from "../protocol/types.js" */
/** @import { SceneObject } from "../scene/scene.js" */

const LONGEST_LABEL = 40;

const ADDITIVE = ["momentum", "kinetic", "length", "extension"];

/**
 * What can be read off these objects together. Of several, that is only what adds up.
 * @param {SceneObject[]} objects
 */
export function quantitiesFor(objects) {
  return Object.entries(READOUT_QUANTITIES).flatMap(([quantity, { label, kinds }]) => {
    const fits = objects.length > 0 ? objects.every(({ objectKind }) => kinds.includes(objectKind)) : !kinds.length;
    if (!fits || (objects.length > 1 && !ADDITIVE.includes(quantity))) return [];
    const words = objects.length > 1 ? `Total ${label.toLowerCase()}` : label;
    return { quantity: /** @type {ReadoutQuantity} */ (quantity), label: words };
  });
}

/**
 * A label that makes sense away from its group in a panel: "Gravity strength" for "Strength".
 * @param {ObjectKind | undefined} kind
 * @param {Property} property
 */
export function labelOfProperty(kind, { name, label }) {
  if (name === "clock") return "Send a pulse";
  if (kind) return label;
  if (name === "speed") return "Speed of play";
  const force = Object.values(SETTINGS_PROPERTIES).find((flag) => name.startsWith(`${flag.name}_`));
  return force ? `${force.label} ${label.toLowerCase()}` : label;
}

/**
 * "Mass of Bob", or just "Mass" where the object has no name that a pupil could find it by.
 * @param {string} label
 * @param {SceneObject[]} objects
 */
export function labelFor(label, objects) {
  const name = objects.length === 1 && givenName(objects[0]);
  const words = `${label} of ${name}`;
  return name && words.length <= LONGEST_LABEL ? words : label;
}

/**
 * "Bob", "Bob and Mass 5", "12 masses", or with none, "The world".
 * @param {SceneObject[]} objects
 */
export function listed(objects) {
  if (objects.length <= 2) return objects.map(wordsFor).join(" and ") || "The world";
  const nouns = new Set(objects.map(nounOf));
  return count(objects.length, nouns.size === 1 ? nounOf(objects[0]) : "object");
}
