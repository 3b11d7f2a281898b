// What objects are called, wherever the page speaks of one.

import { capitalised } from "../common/text.js";
import { readProperty } from "./kinds.js";

/** @import { SceneObject } from "./scene.js" */

/**
 * The name that its author gave it, which may be empty.
 * @param {SceneObject} object
 */
export function givenName(object) {
  return String(readProperty(object, "name") ?? "").trim();
}

/**
 * What sort of thing it is: "mass", "nail", "rod", "hinge".
 * @param {SceneObject} object
 * @returns {string}
 */
export function nounOf(object) {
  if (object.objectKind === "mass") return object.fixed ? "nail" : "mass";
  if (object.objectKind !== "spring") return object.objectKind;
  return object.parts.kind === "seek" ? "link" : object.parts.kind;
}

/**
 * "Bob", or for an object with no name, "Mass 5".
 * @param {SceneObject} object
 */
export function wordsFor(object) {
  return givenName(object) || `${capitalised(nounOf(object))} ${object.id}`;
}
