// The values that a lesson hides, as a list.

import { formatNumber } from "../common/numbers.js";
import { unitOfProperty, written } from "../common/units.js";
import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { HIDDEN_BY, isHidden } from "./locks.js";

/** @import { Mass, Property, Settings, Spring } from "../protocol/types.js" */
/** @import { Body, Link, SceneMirror } from "./scene.js" */
/** @typedef {{ id?: number, name: string }} Secret A property of an object or, with no id, of the scene. */

/** @type {Record<string, Property>} */
const PROPERTIES = { ...SETTINGS_PROPERTIES, ...MASS_PROPERTIES, ...SPRING_PROPERTIES };

/**
 * @param {Settings} settings
 * @param {(Body | Link | Mass | Spring)[]} objects
 * @returns {Secret[]}
 */
export function secretsAmong(settings, objects) {
  return [settings, ...objects].flatMap((holder) =>
    Object.keys(HIDDEN_BY)
      .filter((name) => isHidden(name, holder))
      .map((name) => ({ id: "id" in holder ? holder.id : undefined, name })),
  );
}

/** @param {SceneMirror} scene */
export function secretsOf({ settings, massesWithParts, springsWithParts }) {
  return secretsAmong(settings, [...massesWithParts, ...springsWithParts]);
}

/**
 * @param {Pick<Settings, "scale">} settings
 * @param {string} name
 */
export function unitOfSecret(settings, name) {
  return unitOfProperty(settings, PROPERTIES[name]);
}

/**
 * As in "Stiffness 20 N/m".
 * @param {Settings} settings
 * @param {string} name
 * @param {object} holder
 */
export function spellSecret(settings, name, holder) {
  return `${PROPERTIES[name].label} ${written(Reflect.get(holder, name), unitOfSecret(settings, name), formatNumber)}`;
}
