// Which properties only a host may change or see. The server enforces this; the client uses it to disable controls.

import { HIDDEN_STAND_INS } from "../protocol/limits.js";
import { perRevision, samplesOf } from "./derived.js";
import { perKind, propertiesOf, readProperty } from "./kinds.js";

/** @import { ObjectKind, Property, Settings } from "../protocol/types.js" */
/** @import { Mass, SceneObject, Spring } from "./scene.js" */

/** @param {Settings} settings */
export function lockedProperties({ locked_properties }) {
  return locked_properties.split(/\s/).filter(Boolean);
}

/**
 * @param {Property} property
 * @param {Settings | { parts: object }} holder
 */
export function isHidden({ hidden_by }, holder) {
  return hidden_by !== undefined && readProperty(holder, hidden_by) === true;
}

/**
 * Whether only a host can change a property of these objects, or with none given, of the scene.
 * @param {Settings} settings
 * @param {Property} property
 * @param {SceneObject[]} [objects]
 */
export function isLocked(settings, property, objects) {
  const { name, host_only, cosmetic, template_for } = property;
  if (host_only || lockedProperties(settings).some((it) => it === name || it === template_for?.property)) return true;
  // A key that pulls a link makes a muscle of it, and changes its length.
  if (/^pull(_key)?$/.test(name) && lockedProperties(settings).some((it) => it === "muscle" || it === "rest_length"))
    return true;
  // A push moves a mass from outside, as a driver does, and a known one would give a hidden mass away.
  const hidesMass = (/** @type {SceneObject} */ object) => readProperty(object, "hide_mass");
  if (/^push_[xy]$/.test(name) && (lockedProperties(settings).includes("driver") || objects?.some(hidesMass)))
    return true;
  if (objects) return objects.some((object) => readProperty(object, "locked") || isHidden(property, object));
  return isHidden(property, settings) || (settings.lock_settings && !cosmetic && !template_for);
}

/** The names of each kind's flags that lock or hide something. */
const FLAGS = perKind((kind) => [
  "locked",
  ...Object.values(propertiesOf(kind)).flatMap(({ hidden_by }) => hidden_by ?? []),
]);

/** @param {SceneObject} object */
export const isLockedOrHides = (object) => FLAGS[object.objectKind].some((name) => readProperty(object, name));

/** Of some objects of one kind, the few that `isLocked` and `isHidden` need to be asked about. */
export const restrictedAmong = perRevision((scene, /** @type {SceneObject[]} */ objects) =>
  objects.length > 0 && scene.having(objects[0].objectKind, isLockedOrHides).size > 0
    ? samplesOf(scene, objects).filter(isLockedOrHides)
    : [],
);

/**
 * Whether only a host can grab a mass. Dragging a nail is an edit, so a lock on positions holds for nails.
 * @param {Settings} settings
 * @param {Mass} mass
 */
export function isGrabLocked(settings, { fixed, parts }) {
  return parts.locked || (fixed && lockedProperties(settings).some((name) => name === "x" || name === "y"));
}

/**
 * A copy of an object with none of the lesson's flags, and a stand-in for each value that is hidden.
 * @template {{ objectKind: ObjectKind, parts: object }} T
 * @param {T} object
 * @returns {T}
 */
export function withoutLesson(object) {
  const copy = { ...object, parts: { ...object.parts } };
  for (const property of Object.values(propertiesOf(object.objectKind))) {
    const { name, host_only } = property;
    const holder = name in copy.parts ? copy.parts : copy;
    if (host_only) Reflect.set(holder, name, false);
    if (isHidden(property, object)) Reflect.set(holder, name, Reflect.get(HIDDEN_STAND_INS[object.objectKind], name));
  }
  // An annotation's table may not have been loaded.
  return "locked" in copy ? { ...copy, locked: false } : copy;
}

/** The springs that count against the budget. */
export const budgetedSprings = perRevision((scene) => scene.packed.springs.filter((spring) => !spring.parts.locked));

/** A link that a key pushes out counts at its longest. */
export const budgetUsed = perRevision((scene) => {
  const push = (/** @type {Spring} */ { parts }) => (parts.pull_key === "none" ? 0 : Math.max(-parts.pull, 0));
  return budgetedSprings(scene).reduce((sum, spring) => sum + spring.rest_length * (1 + push(spring)), 0);
});

/**
 * Allows for rounding in the sum.
 * @param {number} used
 * @param {number} budget
 */
export function isOverBudget(used, budget) {
  return used > budget * (1 + 1e-9);
}
