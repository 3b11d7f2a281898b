import { ROLES } from "../protocol/limits.js";

/** @import { Role } from "../protocol/types.js" */

/** @type {Record<Role, string>} What someone in each role is doing. */
export const ROLE_ACTIVITIES = { view: "Watching", play: "Playing", edit: "Editing", host: "Host" };

/**
 * @param {Role} role
 * @param {Role} least
 */
export function isAtLeast(role, least) {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}
