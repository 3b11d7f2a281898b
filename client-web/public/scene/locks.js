// Which properties only a host may change or see. The server enforces this; the client uses it to disable controls.

import { HIDEABLE, HOST_ONLY, LOOKS } from "../protocol/tables.js";

/** @import { Mass as WireMass, Settings, Spring as WireSpring } from "../protocol/types.js" */
/** @import { Mass, Spring, SceneMirror } from "./scene.js" */

/** @type {Record<string, string | undefined>} The flag that hides each value. */
export const HIDDEN_BY = Object.fromEntries(HIDEABLE);
/** The flags and limits that make a lesson. */
const OF_A_LESSON = [...HOST_ONLY, ...Object.values(HIDDEN_BY)];

/** @param {Settings} settings */
export function lockedProperties({ locked_properties }) {
  return locked_properties.split(/\s/).filter(Boolean);
}

/**
 * @param {string} name
 * @param {Settings | Mass | Spring | WireMass | WireSpring} holder
 */
export function isHidden(name, holder) {
  return Reflect.get("parts" in holder ? holder.parts : holder, HIDDEN_BY[name] ?? "") === true;
}

/**
 * Whether only a host can change a property of these objects, or with none given, of the scene.
 * @param {Settings} settings
 * @param {string} name
 * @param {(Mass | Spring)[]} [objects]
 */
export function isLocked(settings, name, objects) {
  const named = lockedProperties(settings);
  if (OF_A_LESSON.includes(name) || named.includes(name) || named.includes(name.replace(/^new_/, ""))) return true;
  if (objects) return objects.some((object) => object.parts.locked || isHidden(name, object));
  return isHidden(name, settings) || (settings.lock_settings && !LOOKS.includes(name) && !name.startsWith("new_"));
}

/**
 * A copy of an object with none of the lesson's flags, and 1 for each value that is hidden.
 * @template {{ parts: object }} T
 * @param {T} object
 * @returns {T}
 */
export function withoutLesson(object) {
  const flags = Object.keys(object.parts).filter((name) => OF_A_LESSON.includes(name));
  const hidden = Object.keys(HIDDEN_BY).filter((name) => Reflect.get(object.parts, HIDDEN_BY[name] ?? ""));
  const parts = { ...object.parts, ...Object.fromEntries(flags.map((name) => [name, false])) };
  return { ...object, ...Object.fromEntries(hidden.map((name) => [name, 1])), parts };
}

/**
 * The springs that count against the budget.
 * @param {SceneMirror} scene
 */
export function budgetedSprings(scene) {
  return [...scene.springs.values()].filter((spring) => !spring.parts.locked);
}
