// Changes the size of the world. Walls are one-way, so one that passed over a mass would leave it outside for good.

import { discOf } from "../scene/geometry.js";
import { idsOf } from "../scene/scene.js";
import { isInside, leewayOf } from "../scene/walls.js";

/** @import { Command } from "../protocol/types.js" */

/**
 * A wall that comes in pushes the whole scene before it, and stops when that would no longer fit.
 * @param {import("./editor.js").Editor} editor
 * @param {"width" | "height"} side
 * @param {number} wanted
 * @param {number} [gesture]
 */
export function resizeWorld(editor, side, wanted, gesture) {
  const { masses, settings } = editor.scene;
  const bodies = [...masses.values()].filter((body) => isInside(settings, discOf(body)));
  /** @param {number} size */
  const leewayAt = (size) => {
    const { left, right, bottom, top } = leewayOf({ ...settings, [side]: size }, bodies.map(discOf));
    return side === "width" ? { least: left, most: right } : { least: bottom, most: top };
  };
  const { least, most } = leewayAt(wanted);
  const isTight = wanted > 0 && wanted < settings[side] && least > most;
  const size = isTight ? Math.min(Math.ceil(wanted + least - most), settings[side]) : wanted;
  if (isTight) editor.say(`The scene needs a ${side} of ${size}. For less, select it all and make it smaller.`);

  /** @type {Command[]} */
  const commands = [{ type: "change_settings", [side]: size }];
  const push = leewayAt(size).most;
  if (size < settings[side] && push < 0) {
    const [dx, dy] = side === "width" ? [push, 0] : [0, push];
    commands.push({ type: "move", ids: idsOf(bodies), dx, dy });
  }
  return editor.runAll(commands, gesture);
}
