// Halves or doubles stiffness and drag, for the Construct tool's keys.

import { addToGroup } from "../common/group-by.js";
import { formatNumber } from "../common/numbers.js";

/** @import { Command, Id } from "../protocol/types.js" */
/** @import { Commands, Notifier, RoomState, Selecting } from "./interfaces.js" */

/** The most stiffness that doubling gives where a step is one time unit. A step of `h` bears `1 / h²` times as much. */
const MAX_STIFFNESS = 0.999;
const MIN_KEPT = 0.001;
/** The loss that doubling gives a mass with none. */
const FIRST_LOSS = 0.0125;

/**
 * The objects' ids, by the value that each is to have.
 * @template {{ id: Id }} T
 * @param {T[]} objects
 * @param {(object: T) => number} valueFor
 */
function byValue(objects, valueFor) {
  /** @type {Map<number, Id[]>} */
  const groups = new Map();
  for (const object of objects) addToGroup(groups, valueFor(object), object.id);
  return [...groups];
}

/**
 * Sends the changes as one edit, and says where they led.
 * @param {Commands & Notifier} editor
 * @param {string} label
 * @param {number[]} values
 * @param {Command[]} commands
 */
async function send(editor, label, values, commands) {
  if (commands.length === 0 || !(await editor.runAll(commands))) return;
  const ends = values.length > 0 ? [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b))) : [];
  if (ends.length > 0) editor.notify(`${label} is now ${[...new Set(ends.map(formatNumber))].join(" to ")}.`);
}

/**
 * Scales the selected springs, or those of the selected masses, or else all of them and those to come.
 * @param {RoomState & Commands & Notifier & Selecting} editor
 * @param {number} factor
 */
export function scaleStiffness(editor, factor) {
  const { selection, scene } = editor;
  const most = MAX_STIFFNESS / scene.settings.time_step ** 2;
  /** @param {number} stiffness */
  const scaled = (stiffness) => Math.min(stiffness * factor, Math.max(most, stiffness));
  const near = [...scene.springs.values()].filter(
    ({ a, b }) => !selection.size || selection.has(a) || selection.has(b),
  );
  const springs = editor.selectedSprings.length > 0 ? editor.selectedSprings : near;
  const groups = byValue(
    springs.filter(({ stiffness }) => !Number.isNaN(stiffness)),
    (spring) => scaled(spring.stiffness),
  );
  /** @type {Command[]} */
  const commands = groups.map(([stiffness, ids]) => ({ type: "change_springs", ids, stiffness }));
  if (!selection.size) commands.push({ type: "change_settings", new_stiffness: scaled(scene.settings.new_stiffness) });
  return send(
    editor,
    "Stiffness",
    groups.map(([value]) => value),
    commands,
  );
}

/**
 * Scales the loss `1 - d` of the selection's masses, or else of all of them and those to come.
 * @param {RoomState & Commands & Notifier & Selecting} editor
 * @param {number} factor
 */
export function scaleLoss(editor, factor) {
  const { selection, scene } = editor;
  /** @param {number} kept */
  const scaled = (kept) => {
    const loss = kept === 1 && factor > 1 ? FIRST_LOSS : (1 - kept) * factor;
    return Math.max(Number((1 - loss).toPrecision(12)), MIN_KEPT);
  };
  const masses = selection.size ? editor.involvedMasses : [...scene.masses.values()];
  const groups = byValue(masses, ({ parts }) => scaled(parts.velocity_kept));
  /** @type {Command[]} */
  const commands = groups.map(([velocity_kept, ids]) => ({ type: "change_masses", ids, velocity_kept }));
  if (!selection.size)
    commands.push({ type: "change_settings", new_velocity_kept: scaled(scene.settings.new_velocity_kept) });
  return send(
    editor,
    "Velocity kept",
    groups.map(([value]) => value),
    commands,
  );
}
