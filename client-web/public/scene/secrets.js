// The values that a lesson hides, as a list.

import { formatNumber } from "../common/numbers.js";
import { formatWithUnit, unitOfProperty } from "../common/units.js";
import { MASS_PROPERTIES, SETTINGS_PROPERTIES, SPRING_PROPERTIES } from "../protocol/tables.js";
import { HIDDEN_BY, isHidden } from "./locks.js";

/** @import { Mass as WireMass, Property, Settings, Spring as WireSpring } from "../protocol/types.js" */
/** @import { Mass, Spring, SceneMirror } from "./scene.js" */
/** @typedef {{ id?: number, name: string }} Secret A property of an object or, with no id, of the scene. */

/** @type {Record<string, Property>} */
const PROPERTIES = { ...SETTINGS_PROPERTIES, ...MASS_PROPERTIES, ...SPRING_PROPERTIES };

/**
 * @param {Settings} settings
 * @param {(Mass | Spring | WireMass | WireSpring)[]} objects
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
export function formatSecret(settings, name, holder) {
  return `${PROPERTIES[name].label} ${formatWithUnit(Reflect.get(holder, name), unitOfSecret(settings, name), formatNumber)}`;
}
