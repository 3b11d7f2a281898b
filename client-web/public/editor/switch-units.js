// Turns units on and off. Turning them on makes the world lab-sized, with the Earth's gravity in real time.

import { addToGroup } from "../common/group-by.js";
import { formatNumber } from "../common/numbers.js";
import { PLANETS } from "../common/planets.js";
import { roundNumber } from "../common/round-number.js";
import "../protocol/annotation-tables.js";
import { KINDS } from "../protocol/tables.js";
import { KIND_NAMES, propertiesOf, readProperty } from "../scene/kinds.js";
import { lockedProperties } from "../scene/locks.js";
import { isSolid } from "../scene/solids.js";
import { inTimeUnit } from "../scene/time-unit.js";
import { convertedControl } from "./control-values.js";

/** @import { Command, Id, ObjectKind, Settings, SettingsPatch } from "../protocol/types.js" */
/** @import { Mass, SceneMirror, SceneObject } from "../scene/scene.js" */
/** @import { Commands, Network, Notifier, RoomState } from "./interfaces.js" */

/** The world's longer side comes to between 3 and 8 m. */
const LAB_METRES = 5;
/** Gravity that would change the pace more than this is too faint or too fierce to be taken for the Earth's. */
const MOST_CHANGE_OF_PACE = 20;
/** A new mass stretches a new spring by about this share of the world's height, and takes some ten swings to settle. */
const SAG = 1 / 25;
const DAMPING_RATIO = 0.025;
/** The longest automatic step. */
const USUAL_STEP = 0.025;

/** @type {Record<string, ((mass: Mass) => unknown) | undefined>} Parts that every mass has, and few use. */
const IN_USE = {
  hover_vy: ({ parts }) => parts.hover_kick,
  sine_frequency: ({ parts }) => parts.driver === "sine" || parts.driver === "pulse",
  load_rate: ({ parts }) => parts.driver === "load",
  wander_speed: ({ parts }) => parts.driver === "wander" || parts.driver === "forage",
  patience: ({ parts }) => parts.driver === "hop" || parts.driver === "forage",
};

/**
 * Whether it takes a host, because the values to convert include some that are locked or hidden.
 * @param {SceneMirror} scene
 */
export function hasLocks(scene) {
  const { settings } = scene;
  return (
    lockedProperties(settings).length > 0 ||
    isFlagged(settings) ||
    KIND_NAMES.some((kind) => scene.having(kind, isFlagged).size > 0)
  );
}

/** @param {Settings | SceneObject} holder */
function isFlagged(holder) {
  const properties = propertiesOf("objectKind" in holder ? holder.objectKind : undefined);
  for (const name in properties) if (properties[name].host_only && readProperty(holder, name) === true) return true;
  return false;
}

/**
 * How many of the scene's units of time make a second, if its gravity is to be the Earth's. Nothing where gravity
 * cannot set the pace, as when it is off, or hidden and so must not turn into a number that everyone knows.
 * @param {Settings} settings
 * @param {number} scale
 */
function secondByGravity({ gravity, gravity_strength, hide_gravity, speed }, scale) {
  const second = Math.sqrt((PLANETS.Earth * scale) / Math.abs(gravity_strength));
  const fits = Math.max(second / speed, speed / second) <= MOST_CHANGE_OF_PACE;
  return gravity && !hide_gravity && fits ? second : undefined;
}

/**
 * The values that change with the unit of time.
 * @param {Settings | SceneObject} holder
 * @param {ObjectKind | undefined} kind
 * @param {number} second
 */
function converted(holder, kind, second) {
  /** @type {Record<string, unknown>} */
  const defaults = kind ? KINDS[kind].defaults : {};
  /** @type {Record<string, number>} */
  const patch = {};
  const mass = kind === "mass" ? /** @type {Mass} */ (holder) : undefined;
  for (const property of Object.values(propertiesOf(kind))) {
    const { name } = property;
    const value = readProperty(holder, name);
    // A plain mass or link stays plain.
    if (typeof value !== "number" || (mass && value === defaults[name] && !IN_USE[name]?.(mass))) continue;
    if (name === "pull_time" && readProperty(holder, "pull_key") === "none") continue;
    // A forager's liveliness is also the speed at which it hunts.
    const isSpeed = name === "wander_speed" && mass?.parts.driver === "forage";
    const after = inTimeUnit(isSpeed ? propertiesOf("mass").vx : property, value, second);
    if (after !== value) patch[name] = after;
  }
  return patch;
}

/**
 * One command for each set of objects that are to get the same values.
 * @param {SceneMirror} scene
 * @param {number} second
 * @param {number | null} scale
 */
function objectCommands(scene, second, scale) {
  return KIND_NAMES.flatMap((kind) => {
    /** @type {Map<string, Id[]>} */
    const groups = new Map();
    for (const object of scene.objects[kind].values()) {
      const patch =
        object.objectKind === "control"
          ? convertedControl(scene, object, second, scale)
          : converted(object, kind, second);
      addToGroup(groups, JSON.stringify(patch), object.id);
    }
    groups.delete("{}");
    if (kind === "course")
      return [...groups.keys()].map((patch) => /** @type {Command} */ ({ type: "set_course", ...JSON.parse(patch) }));
    const type = `change_${KINDS[kind].list}`;
    return [...groups].map(([patch, ids]) => /** @type {Command} */ ({ type, ids, ...JSON.parse(patch) }));
  });
}

/**
 * Whether nothing in the scene asks for a step shorter than the longest automatic one.
 * @param {SceneMirror} scene
 */
function isSlack({ masses, springs, objects, settings }) {
  if (objects.hinge.size + objects.skin.size > 0 || settings.centring) return false;
  /** @type {Map<Mass, number>} For each mass, a bound on `(2 ω)² + c / h`, as docs/physics.md has those. */
  const rates = new Map([...masses.values()].map((mass) => [mass, 4 * (mass.parts.soft_wall ?? 0)]));
  for (const { from, to, stiffness, damping } of springs.values()) {
    for (const end of [from, to].filter(({ fixed }) => !fixed))
      rates.set(end, Number(rates.get(end)) + (2 * (4 * stiffness + damping / USUAL_STEP)) / end.mass);
  }
  return [...rates.values(), settings.viscosity ** 2].every((rate) => rate * USUAL_STEP ** 2 <= 1);
}

/**
 * Values for new springs with which a new mass hangs and bounces where it can be seen. A lesson that prescribes its
 * springs keeps them.
 * @param {Settings} settings
 * @param {number} gravity
 * @returns {SettingsPatch}
 */
function labSprings(settings, gravity) {
  if (settings.budget || lockedProperties(settings).some((name) => /stiffness|damping/.test(name))) return {};
  const new_stiffness = roundNumber((settings.new_mass * gravity) / (SAG * settings.height));
  return { new_stiffness, new_damping: roundNumber(2 * DAMPING_RATIO * Math.sqrt(new_stiffness * settings.new_mass)) };
}

/**
 * @param {SceneMirror} scene
 * @returns {Command[]}
 */
function turningOn(scene) {
  const { settings } = scene;
  const scale = roundNumber(Math.max(settings.width, settings.height) / LAB_METRES);
  const byGravity = secondByGravity(settings, scale);
  const second = byGravity ?? settings.speed;
  const earth = Number((PLANETS.Earth * scale).toPrecision(12));
  /** @type {SettingsPatch} */
  const patch = { ...converted(settings, undefined, second), ...labSprings(settings, earth), scale, speed: 1 };
  const isIdle = !settings.hide_gravity && !(settings.gravity && settings.gravity_strength);
  if (byGravity) patch.gravity_strength = Math.sign(settings.gravity_strength) * earth;
  else if (isIdle) Object.assign(patch, { gravity: false, gravity_strength: earth });
  patch.auto_step = settings.auto_step;
  // Under classic contacts only stiffness shortens the automatic step, and a 40th of a second is too long for bounces.
  if (settings.auto_step && !isSolid(settings) && second > 1 && isSlack(scene))
    Object.assign(patch, { auto_step: false, time_step: Number((USUAL_STEP / second).toPrecision(8)) });
  return [...objectCommands(scene, second, scale), { type: "change_settings", ...patch }];
}

/**
 * Turning them off only takes the labels away, so the scene goes on as it was.
 * @param {RoomState & Commands & Notifier & Network} editor
 * @param {boolean} on
 */
export async function switchUnits(editor, on) {
  const { scene, room, connection } = editor;
  if (!connection.online) return editor.notify("Changing the units needs the connection, which is on its way back.");
  const gesture = editor.newGesture();
  // Only at the start does this page know the velocities that the scene starts with.
  const rewinds = on && (!room.status.at_start || room.status.running);
  if ((rewinds || (on && editor.unsaved > 0)) && !(await editor.run({ type: "back_to_start" }, gesture))) return;
  if (Boolean(scene.settings.scale) === on) return;
  /** @type {Command[]} */
  const commands = on
    ? [{ type: "back_to_start" }, ...turningOn(scene)]
    : [...objectCommands(scene, 1, null), { type: "change_settings", scale: null }];
  if (!connection.fits({ type: "batch", commands }))
    return editor.notify("This scene has too many different values to convert at once.", { alarm: true });
  if (!(await editor.runAll(commands, gesture)) || !on) return;
  const metres = formatNumber(scene.settings.width / Number(scene.settings.scale));
  editor.notifyUndoable(`The world is now ${metres} m wide, and runs in real time${rewinds ? " from its start" : ""}.`);
}
