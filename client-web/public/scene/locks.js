// What a lesson keeps from everyone but its host. The server enforces it; this only lets the page say so beforehand.

/** @import { Mass, Settings, Spring } from "../protocol/types.js" */
/** @import { Body, Link, SceneMirror } from "./scene.js" */

/** The flags and limits that make a lesson. */
const HOST_ONLY = /^(locked|locked_properties|lock_settings|hide_\w+|budget|table_columns)$/;
/** What `lock_settings` leaves open. */
const NEVER_LOCKED = /^(speed|grid_.*|show_springs|colouring|backdrop|new_.*)$/;

/** @type {Record<string, string | undefined>} The flag that hides each value. */
export const HIDDEN_BY = {
  mass: "hide_mass",
  stiffness: "hide_stiffness",
  damping: "hide_damping",
  gravity_strength: "hide_gravity",
  viscosity: "hide_viscosity",
};

/** @param {Settings} settings */
export function lockedProperties({ locked_properties }) {
  return locked_properties.split(/\s/).filter(Boolean);
}

/**
 * @param {string} name
 * @param {Settings | Body | Link | Mass | Spring} holder
 */
export function isHidden(name, holder) {
  return Reflect.get("parts" in holder ? holder.parts : holder, HIDDEN_BY[name] ?? "") === true;
}

/**
 * Whether only a host can change a property of these objects, or with none given, of the scene.
 * @param {Settings} settings
 * @param {string} name
 * @param {(Body | Link)[]} [objects]
 */
export function isLocked(settings, name, objects) {
  const named = lockedProperties(settings);
  if (HOST_ONLY.test(name) || named.includes(name) || named.includes(name.replace(/^new_/, ""))) return true;
  if (objects) return objects.some((object) => object.parts.locked || isHidden(name, object));
  return isHidden(name, settings) || (settings.lock_settings && !NEVER_LOCKED.test(name));
}

/**
 * A copy of an object with none of the lesson's flags, and 1 for each value that is hidden.
 * @template {{ parts: object }} T
 * @param {T} object
 * @returns {T}
 */
export function withoutLesson(object) {
  const flags = Object.keys(object.parts).filter((name) => HOST_ONLY.test(name));
  const hidden = Object.keys(HIDDEN_BY).filter((name) => Reflect.get(object.parts, HIDDEN_BY[name] ?? ""));
  const parts = { ...object.parts, ...Object.fromEntries(flags.map((name) => [name, false])) };
  return { ...object, ...Object.fromEntries(hidden.map((name) => [name, 1])), parts };
}

/**
 * The links that count against the budget.
 * @param {SceneMirror} scene
 */
export function budgetedLinks(scene) {
  return [...scene.springs.values()].filter((link) => !link.parts.locked);
}
