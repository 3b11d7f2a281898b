// The editor asks the room to keep the design whole, in each command that could spoil it once the scene has run.

/** @import { Command } from "../protocol/types.js" */

/** @type {Command["type"][]} The commands that move masses, join them, or move the walls. */
const AT_RISK = [
  "carry",
  "move",
  "transform",
  "change_masses",
  "add_spring",
  "add_hinge",
  "add_skin",
  "duplicate",
  "change_settings",
  "batch",
];

/** @type {(command: Command) => Command} A command as it is sent. Its answer is the same. */
export const keepingDesign = (command) => (AT_RISK.includes(command.type) ? { type: "keep_design", command } : command);
