// The values that a lesson hides, as a list.

import { formatNumber } from "../common/numbers.js";
import { formatWithUnit, unitOfProperty } from "../common/units.js";
import { perRevision } from "./derived.js";
import { KIND_NAMES, propertiesOf, readProperty } from "./kinds.js";
import { isHidden, isLockedOrHides } from "./locks.js";
import { givenName } from "./names.js";

/** @import { Id, ObjectKind, Property, Settings } from "../protocol/types.js" */
/** @import { SceneMirror } from "./scene.js" */

/** @typedef {{ id?: Id, property: Property }} Secret A property of an object or, with no id, of the scene. */

/** @param {ObjectKind} [kind] */
const hideable = (kind) => Object.values(propertiesOf(kind)).filter(({ hidden_by }) => hidden_by);

/** @type {(scene: SceneMirror) => Secret[]} */
export const secretsOf = perRevision((scene) => {
  const ofSettings = hideable().flatMap((property) => (isHidden(property, scene.settings) ? { property } : []));
  const ofObjects = KIND_NAMES.flatMap((kind) => {
    const properties = hideable(kind);
    return [...scene.having(kind, isLockedOrHides)].flatMap((object) =>
      properties.filter((property) => isHidden(property, object)).map((property) => ({ id: object.id, property })),
    );
  });
  return [...ofSettings, ...ofObjects];
});

/**
 * The unit of a hidden value that a class lists by its property's name.
 * @param {Pick<Settings, "scale">} settings
 * @param {string} name
 */
export function unitOfSecret(settings, name) {
  return unitOfProperty(settings, secretProperty(name));
}

/** @param {string} name Of a property that can be hidden. */
export function secretProperty(name) {
  return /** @type {Property} */ (
    [undefined, ...KIND_NAMES].flatMap(hideable).find((property) => property.name === name)
  );
}

/**
 * Each secret's present value, as in "Stiffness 20 N/m" or "Mass of Bob is 2 kg". Those whose objects are gone are left out.
 * @param {SceneMirror} scene
 * @param {Secret[]} secrets
 */
export function formatSecrets(scene, secrets) {
  return secrets.flatMap(({ id, property }) => {
    const holder = id === undefined ? scene.settings : scene.get(id);
    if (!holder) return [];
    const value = Number(readProperty(holder, property.name));
    const name = "objectKind" in holder && givenName(holder);
    const label = name ? `${property.label} of ${name} is` : property.label;
    return `${label} ${formatWithUnit(value, unitOfProperty(scene.settings, property), formatNumber)}`;
  });
}
