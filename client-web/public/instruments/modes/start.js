// Starts the room in a mode, as one edit.

import { secretsOf } from "../../scene/secrets.js";

/** @import { FieldContext, Network } from "../../editor/interfaces.js" */
/** @import { Command } from "../../protocol/types.js" */
/** @import { Swing } from "./animation.js" */

/** An unstable mode starts this much smaller than it is shown, so that its growth can be watched. */
const SEED = 0.05;

/**
 * The speed of the mass that moves furthest, as it passes the equilibrium.
 * @param {Swing} swing
 */
function speedOf({ pose, mode: { kind, frequency, growth_rate = 0 }, amplitude }) {
  if (kind === "vibration") return 2 * Math.PI * frequency * amplitude;
  // A free motion covers its amplitude in a second of play.
  return amplitude * (kind === "unstable" ? SEED * growth_rate : pose.scene.settings.speed);
}

/**
 * The masses start at the equilibrium, with velocities in the mode's shape. Displacements would stretch the rods.
 * @param {FieldContext & Network} editor
 * @param {Swing} swing
 * @param {import("../../protocol/types.js").Modes["equilibrium"]} equilibrium
 */
export async function startInMode(editor, swing, equilibrium) {
  const { scene } = editor;
  // Everyone is sent the velocities. Exact ones would give them the frequency, and with it a hidden value.
  const speed = secretsOf(scene).length > 0 ? Number(speedOf(swing).toPrecision(1)) : speedOf(swing);
  const moves = new Map(swing.mode.shape.map((move) => [move.id, move]));
  /** @type {Command[]} */
  const placings = equilibrium.map(({ id, x, y }) => {
    const move = moves.get(id) ?? { x: 0, y: 0 };
    // A driver is at its mean when its clock is 0.
    const clock = scene.masses.get(id)?.parts.clock ? 0 : undefined;
    return { type: "change_masses", ids: [id], x, y, vx: speed * move.x, vy: speed * move.y, clock };
  });
  return editor.runAll(placings.concat({ type: "set_start" }, { type: "play" }));
}
