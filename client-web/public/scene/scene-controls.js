// What a scene's control is bound to, and the values that it offers. The server's `Control` has the same rules.

import { unitOfProperty } from "../common/units.js";
import { propertiesOf, readProperty, referencesOf } from "./kinds.js";
import { isHidden } from "./locks.js";
import { givenName } from "./names.js";
import { inOrder } from "./scene.js";

/** @import { Unit } from "../common/units.js" */
/** @import { Property } from "../protocol/types.js" */
/** @import { Control, ObjectOf, Readout, SceneMirror, SceneObject } from "./scene.js" */

/**
 * @param {SceneMirror} scene
 * @param {Control | Readout} annotation
 * @returns {SceneObject[]}
 */
export function objectsOf(scene, annotation) {
  return referencesOf(annotation.objectKind, annotation).flatMap((id) => scene.get(id) ?? []);
}

/**
 * A scene's controls or readouts, in order. An edit may come as two events, and between those one can lack its objects.
 * @template {"control" | "readout"} K
 * @param {SceneMirror} scene
 * @param {K} kind
 * @returns {ObjectOf<K>[]}
 */
export function usable(scene, kind) {
  return inOrder(scene.objects[kind].values()).filter((one) => referencesOf(kind, one).every((id) => scene.has(id)));
}

/**
 * Its own name, or else what it is of, as in "Mass of Bob".
 * @param {SceneMirror} scene
 * @param {Control | Readout} annotation
 * @param {string} what
 */
export function labelOf(scene, annotation, what) {
  const objects = givenName(annotation) ? [] : objectsOf(scene, annotation);
  const owner = objects.length === 1 && givenName(objects[0]);
  return givenName(annotation) || (owner ? `${what} of ${owner}` : what);
}

/**
 * @param {SceneMirror} scene
 * @param {Control} control
 * @returns {{ property: Property, value: import("./kinds.js").Value, hidden: boolean }} The value is the scene's own.
 */
export function targetOf(scene, control) {
  const objects = objectsOf(scene, control);
  const holders = objects.length > 0 ? objects : [scene.settings];
  const property = propertiesOf(objects[0]?.objectKind)[control.property];
  const value = readProperty(holders[0], control.property);
  // A radius that is unset still has a value in force.
  const inForce = value ?? Reflect.get(holders[0], control.property) ?? null;
  return { property, value: inForce, hidden: holders.some((holder) => isHidden(property, holder)) };
}

/**
 * @param {SceneMirror} scene
 * @param {Control} control
 * @returns {Unit}
 */
export function unitOfControl(scene, control) {
  if (control.factor !== null) return { symbol: control.unit, factor: control.factor };
  // Unlike a field, a control takes no account of the exponents of attraction and repulsion.
  const { symbol, factor } = unitOfProperty({ scale: scene.settings.scale }, targetOf(scene, control).property);
  return { symbol: control.unit || symbol, factor };
}

/**
 * A choice's options. Each `word` is a number, `true`, `false` or one of the property's own words.
 * @param {Pick<Control, "options">} control
 */
export function optionsOf({ options }) {
  return options
    .split(";")
    .filter((option) => option.trim())
    .map((option) => {
      const at = option.lastIndexOf("=");
      return { label: option.slice(0, at).trim(), word: option.slice(at + 1).trim() };
    });
}
