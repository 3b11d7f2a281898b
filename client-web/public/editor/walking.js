// Muscles, and what a body that has them needs in order to walk.

import { isLocked } from "../scene/locks.js";
import { musclesOf } from "../scene/parts.js";
import { idsOf } from "../scene/scene.js";

/** @import { Command } from "../protocol/types.js" */
/** @import { Body, SceneMirror } from "../scene/scene.js" */
/** @import { Editor } from "./editor.js" */

/** How much of the wave a new muscle follows. */
const NEW_MUSCLE = 0.5;
/** A body whose muscles move as one only bobs on the spot, so new ones take these phases in turn. */
const PHASES = [0, 0.25, 0.5, 0.75];
/** Without drag and damping, a body's own ringing outweighs its gait, and it tumbles to and fro. */
const KEPT_IN_A_CYCLE = 0.17;
const DAMPING = { forEachStiffness: 0.1, most: 5 };

/** @param {Editor} editor */
export function slackLinks(editor) {
  return editor.selectedSprings.filter(({ parts }) => parts.muscle === 0);
}

/**
 * Makes muscles of the selected links, from left to right, each later in the wave than the one before.
 * @param {Editor} editor
 */
export function makeMuscles(editor) {
  const made = musclesOf(editor.scene).length;
  const links = slackLinks(editor).sort((a, b) => a.from.shownX + a.to.shownX - b.from.shownX - b.to.shownX);
  const keepsPhase = !editor.may("host") && isLocked(editor.scene.settings, "muscle_phase", links);
  /** @type {Command[]} */
  const commands = [];
  for (const [turn, phase] of PHASES.entries()) {
    const ids = idsOf(links.filter((_, index) => (made + index) % PHASES.length === turn));
    const muscle_phase = keepsPhase ? undefined : phase;
    if (ids.length > 0) commands.push({ type: "change_springs", ids, muscle: NEW_MUSCLE, muscle_phase });
  }
  return editor.runAll(commands);
}

/**
 * The muscles that may be meant for walking, on masses that have not been given a grip.
 * @param {SceneMirror} scene
 */
export function slippingMuscles(scene) {
  if (!scene.settings.gravity || !scene.settings.wall_bottom) return [];
  /** @param {Body} body */
  const slips = ({ fixed, parts }) => !fixed && parts.wall_grip === null;
  return musclesOf(scene).filter(({ from, to }) => slips(from) && slips(to));
}

/**
 * Gives the bodies that have such muscles grip, drag and damping, and has them turn round at the walls.
 * @param {Editor} editor
 */
export async function helpWalk(editor) {
  const { springs, settings } = editor.scene;
  /** @type {Map<Body, Body[]>} */
  const neighbours = new Map([...editor.scene.masses.values()].map((body) => [body, []]));
  for (const { from, to } of springs.values()) {
    neighbours.get(from)?.push(to);
    neighbours.get(to)?.push(from);
  }
  const bodies = new Set(slippingMuscles(editor.scene).map(({ from }) => from));
  for (const body of bodies) for (const next of neighbours.get(body) ?? []) if (!next.fixed) bodies.add(next);

  const velocity_kept = Number((KEPT_IN_A_CYCLE ** Math.min(Math.abs(settings.wave_speed), 1)).toFixed(2));
  /** @type {Command[]} */
  const commands = [
    { type: "change_masses", ids: idsOf([...bodies]), wall_grip: 0, velocity_kept },
    { type: "change_settings", wave_reverses: true },
  ];
  const links = [...springs.values()].filter(({ from, to }) => bodies.has(from) && bodies.has(to));
  const damping = links.reduce((most, link) => Math.min(most, link.stiffness * DAMPING.forEachStiffness), DAMPING.most);
  const ringing = idsOf(links.filter((link) => link.damping < damping));
  // A step that is set by hand might not be short enough for more damping.
  if (settings.auto_step && ringing.length > 0) commands.push({ type: "change_springs", ids: ringing, damping });
  if (await editor.runAll(commands)) editor.say("Its feet grip, it wobbles less, and it turns round at the walls.");
}
