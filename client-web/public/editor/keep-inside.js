// A typed value must not put a mass's rim past a wall, which would let it fall out of the world.

import { radiusOf } from "../scene/geometry.js";
import { propertiesOf } from "../scene/kinds.js";
import { isLocked } from "../scene/locks.js";
import { lookUp } from "../scene/scene.js";
import { allowedMoves, isInside, limitMove } from "../scene/walls.js";

/** @import { Command, Id } from "../protocol/types.js" */
/** @import { Notifier, RoomState } from "./interfaces.js" */

/**
 * The same command, followed by whatever keeps inside the masses that it places or frees. A nail stays where it is put,
 * and the room itself sees to a mass that grows.
 * @param {RoomState & Notifier} editor
 * @param {Command} command
 * @returns {Command}
 */
export function keepInside(editor, command) {
  if (command.type !== "change_masses") return command;
  if (!("x" in command || "y" in command || command.fixed === false)) return command;
  const { settings, masses } = editor.scene;
  /** @type {Command[]} */
  const commands = [command];
  for (const mass of lookUp(masses, /** @type {Id[]} */ (command.ids))) {
    const { x = mass.x, y = mass.y, fixed = mass.fixed } = command;
    const after = { x, y, fixed, mass: command.mass ?? mass.mass };
    if (after.fixed) continue;
    const radius = mass.parts.radius ?? radiusOf(after);
    const inside = limitMove(allowedMoves(settings, [{ x: 0, y: 0, radius }], 0), after);
    const isFreed = mass.fixed && isInside(settings, mass);
    for (const axis of /** @type {const} */ (["x", "y"])) {
      if (inside[axis] === after[axis] || !(axis in command || isFreed)) continue;
      if (editor.may("host") || !isLocked(settings, propertiesOf("mass")[axis], [mass]))
        commands.push({ type: "change_masses", ids: [mass.id], [axis]: inside[axis] });
    }
  }
  if (commands.length === 1) return command;
  if (!("fixed" in command)) editor.notify("Kept inside the wall. To go past it, first turn it off under World.");
  return { type: "batch", commands };
}
