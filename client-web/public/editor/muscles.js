// Muscles, and what a creature that has them needs in order to walk.

import { KINDS, SPRING_PROPERTIES } from "../protocol/tables.js";
import { perRevision } from "../scene/derived.js";
import { isLocked } from "../scene/locks.js";
import { hasOwnWave, musclesOf } from "../scene/parts.js";
import { idsOf } from "../scene/scene.js";
import { isSolid } from "../scene/solids.js";
import { structureOf } from "../scene/structure.js";

/** @import { Command } from "../protocol/types.js" */
/** @import { Mass, Spring } from "../scene/scene.js" */
/** @import { Commands, Notifier, RoomState, Selecting } from "./interfaces.js" */
/** @import { Selection } from "./selection.js" */

/** How much of the wave a new muscle follows. */
const NEW_MUSCLE = 0.5;
/** A creature whose muscles move as one only bobs on the spot, so new ones take these phases in turn. */
const PHASES = [0, 0.25, 0.5, 0.75];
/** Without drag and damping, a creature's own ringing outweighs its gait, and it tumbles to and fro. */
const KEPT_IN_A_CYCLE = 0.17;
/** The friction of feet, under solid contacts. */
const GRIPPING = 1;
const DAMPING = { forEachStiffness: 0.1, most: 5 };

/** The muscles of the creature that is selected, in whole or in part. With no such creature, it is the scene's first. */
export const creatureInHand = perRevision((scene, /** @type {Selection} */ selection) => {
  const muscles = musclesOf(scene);
  /** @param {Mass[]} masses */
  const musclesAround = (masses) => {
    const free = masses.find(({ fixed }) => !fixed);
    const body = new Set(free && structureOf(scene, [free]).filter(({ fixed }) => !fixed));
    return muscles.filter(({ from, to }) => body.has(from) || body.has(to));
  };
  const selected = muscles.length > 0 ? musclesAround(selection.involvedMasses) : [];
  return selected.length > 0 || muscles.length === 0 ? selected : musclesAround([muscles[0].from, muscles[0].to]);
});

/** The muscles on the wave that the creature in hand follows. Either all have a wave of their own, or none has. */
export const musclesOnWave = perRevision((scene, /** @type {Selection} */ selection) => {
  const muscles = musclesOf(scene);
  if (scene.having("spring", hasOwnWave).size === 0) return muscles;
  const own = creatureInHand(scene, selection).filter(hasOwnWave);
  return own.length > 0 ? own : muscles.filter((muscle) => !hasOwnWave(muscle));
});

/**
 * Gives the creature in hand a copy of the scene's wave as its own, or puts it back on the scene's.
 * @param {RoomState & Commands & Selecting} editor
 * @param {boolean} isOwn
 */
export function setOwnWave(editor, isOwn) {
  const { settings, shownPhase } = editor.scene;
  const copy = {
    own_speed: settings.wave_speed,
    own_amplitude: settings.wave_amplitude,
    own_reverses: settings.wave_reverses,
    own_phase: shownPhase,
    own_backwards: settings.wave_backwards,
    own_wall: settings.wave_wall,
  };
  const { defaults } = KINDS.spring;
  const none = Object.fromEntries(Object.keys(copy).map((name) => [name, Reflect.get(defaults, name)]));
  return editor.run({
    type: "change_springs",
    ids: idsOf(creatureInHand(editor.scene, editor.selection)),
    ...(isOwn ? copy : none),
  });
}

/**
 * Whether a link could become a muscle. One between two nails, such as ground, could move nothing.
 * @param {Spring} spring
 */
export const couldBeMuscle = ({ from, to, parts }) => parts.muscle === 0 && !(from.fixed && to.fixed);

/**
 * Makes muscles of the selected springs, from left to right, each later in the wave than the one before.
 * @param {RoomState & Commands & Selecting} editor
 */
export function makeMuscles(editor) {
  const made = musclesOf(editor.scene).length;
  const springs = editor.selectedSprings
    .filter(couldBeMuscle)
    .sort((a, b) => a.from.shownX + a.to.shownX - b.from.shownX - b.to.shownX);
  const keepsPhase = !editor.may("host") && isLocked(editor.scene.settings, SPRING_PROPERTIES.muscle_phase, springs);
  /** @type {Command[]} */
  const commands = [];
  for (const [turn, phase] of PHASES.entries()) {
    const ids = idsOf(springs.filter((_, index) => (made + index) % PHASES.length === turn));
    const muscle_phase = keepsPhase ? undefined : phase;
    if (ids.length > 0) commands.push({ type: "change_springs", ids, muscle: NEW_MUSCLE, muscle_phase });
  }
  return editor.runAll(commands);
}

/** The muscles that may be meant for walking, on masses that have not been given a grip. */
export const slippingMuscles = perRevision((scene) => {
  if (!scene.settings.gravity || !scene.settings.wall_bottom) return [];
  /** @param {Mass} mass */
  const slips = ({ fixed, parts }) =>
    !fixed && (isSolid(scene.settings) ? parts.friction < GRIPPING : parts.wall_grip === null);
  return musclesOf(scene).filter(({ from, to }) => slips(from) && slips(to));
});

/**
 * Gives the creatures that have such muscles grip, drag and damping, and has them turn round at the walls.
 * @param {RoomState & Commands & Notifier} editor
 */
export async function helpWalk(editor) {
  const { springs, settings } = editor.scene;
  const creatures = structureOf(
    editor.scene,
    slippingMuscles(editor.scene).map(({ from }) => from),
  );
  const masses = new Set(creatures.filter(({ fixed }) => !fixed));
  const grip = isSolid(settings) ? { friction: GRIPPING } : { wall_grip: 0 };
  const muscles = musclesOf(editor.scene).filter(({ from }) => masses.has(from));
  const speed = muscles[0]?.parts.own_speed ?? settings.wave_speed;
  const velocity_kept = Number((KEPT_IN_A_CYCLE ** Math.min(Math.abs(speed), 1)).toFixed(2));
  const own = muscles.filter(hasOwnWave);
  /** @type {Command[]} */
  const commands = [{ type: "change_masses", ids: idsOf([...masses]), ...grip, velocity_kept }];
  if (own.length < muscles.length) commands.push({ type: "change_settings", wave_reverses: true });
  if (own.length > 0) commands.push({ type: "change_springs", ids: idsOf(own), own_reverses: true });
  const ownSprings = [...springs.values()].filter(({ from, to }) => masses.has(from) && masses.has(to));
  const damping = ownSprings.reduce(
    (most, spring) => Math.min(most, spring.stiffness * DAMPING.forEachStiffness),
    DAMPING.most,
  );
  const ringing = idsOf(ownSprings.filter((spring) => spring.damping < damping));
  // A step that is set by hand might not be short enough for more damping.
  if (settings.auto_step && ringing.length > 0) commands.push({ type: "change_springs", ids: ringing, damping });
  if (await editor.runAll(commands)) editor.notify("Its feet grip, it wobbles less, and it turns round at the walls.");
}
