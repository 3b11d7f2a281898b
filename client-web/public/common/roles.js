/** @import { Role } from "../protocol/types.js" */

/** @type {Role[]} From the least to the most. Each may do all that the one before it may. */
const ROLES = ["view", "play", "edit", "host"];

/** @type {Record<Role, string>} What someone in each role is doing. */
export const ROLE_ACTIVITIES = { view: "Watching", play: "Playing", edit: "Editing", host: "Host" };

/**
 * @param {Role} role
 * @param {Role} least
 */
export function isAtLeast(role, least) {
  return ROLES.indexOf(role) >= ROLES.indexOf(least);
}
