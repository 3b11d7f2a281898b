// Changes the size of the world. Walls are one-way, so one that passed over a mass would leave it outside for good.

import { discOf } from "../scene/geometry.js";
import { idsOf } from "../scene/scene.js";
import { allowedMoves, isInside } from "../scene/walls.js";

/** @import { Commands, Notifier, RoomState } from "./interfaces.js" */
/** @import { Command } from "../protocol/types.js" */

/**
 * A wall that comes in pushes the whole scene before it, and stops when that would no longer fit.
 * @param {RoomState & Commands & Notifier} editor
 * @param {"width" | "height"} side
 * @param {number} wanted
 * @param {number} [gesture]
 */
export function resizeWorld(editor, side, wanted, gesture) {
  const { masses, settings } = editor.scene;
  const inside = [...masses.values()].filter((mass) => isInside(settings, discOf(mass)));
  /** @param {number} size */
  const allowedAt = (size) => {
    const { left, right, bottom, top } = allowedMoves({ ...settings, [side]: size }, inside.map(discOf));
    return side === "width" ? { least: left, most: right } : { least: bottom, most: top };
  };
  const { least, most } = allowedAt(wanted);
  const isTight = wanted > 0 && wanted < settings[side] && least > most;
  const size = isTight ? Math.min(Math.ceil(wanted + least - most), settings[side]) : wanted;
  if (isTight) editor.notify(`The scene needs a ${side} of ${size}. For less, select it all and make it smaller.`);

  /** @type {Command[]} */
  const commands = [{ type: "change_settings", [side]: size }];
  const push = allowedAt(size).most;
  if (size < settings[side] && push < 0) {
    const [dx, dy] = side === "width" ? [push, 0] : [0, push];
    commands.push({ type: "move", ids: idsOf(inside), dx, dy });
  }
  return editor.runAll(commands, gesture);
}
