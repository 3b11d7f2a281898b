// Tells which edits, made without a connection, would overwrite what others did in the meantime, or have no place now.

import { KINDS } from "../protocol/tables.js";
import { KIND_NAMES, listIn, propertiesOf, readProperty, referencesOf } from "../scene/kinds.js";
import { differences } from "../scene/parts.js";
import { isOfDrag, isStep, isUndoable } from "./pending-undo.js";
import { isAtLeast } from "./roles.js";
import { partsOf } from "./targets.js";

/** @import { Command, Settings, Target, Welcome } from "../protocol/types.js" */
/** @import { SceneMirror, SceneObject } from "../scene/scene.js" */
/** @typedef {{ scene: Pick<SceneMirror, "settings" | "get" | "all">, status: { running: boolean } }} Seen */

/** The names of the properties that running changes. */
const MOTION = [undefined, ...KIND_NAMES].flatMap((kind) =>
  Object.values(propertiesOf(kind)).flatMap(({ name, motion }) => (motion ? name : [])),
);
const SETTINGS = "settings";
/** Stands for a property when an object came or went, or a new object refers to a mass. */
const EXISTENCE = "existence";

/** @type {(command: Command) => Target[]} */
export const targetsOf = (command) =>
  "ids" in command ? (command.ids ?? []) : command.type === "change_settings" ? [SETTINGS] : [];

/** @type {(scene: Seen["scene"]) => number} */
export const lastIdOf = (scene) => scene.all().reduce((last, { id }) => Math.max(last, id), 0);

/**
 * @param {Seen} earlier The room as this page last saw it.
 * @param {Welcome} welcome The room as it is now.
 * @param {Command[]} own What the room took from this page without its hearing back.
 * @returns {(command: Command) => boolean}
 */
export function staleTest(earlier, { scene: now, status, you }, own) {
  const seen = earlier.scene;
  /** Whether masses may be elsewhere by nobody's doing. */
  const moving = earlier.status.running || status.running;
  /** @type {Map<Target, Map<string, unknown>>} The properties that differ, with their new values. */
  const changes = new Map();
  /** @type {(id: Target, name: string, value?: unknown) => unknown} */
  const note = (id, name, value) => changes.set(id, (changes.get(id) ?? new Map()).set(name, value));
  /** @type {(id: Target, before: Settings | SceneObject, after: object) => void} */
  const compare = (id, before, after) => {
    for (const name in after) {
      const value = Reflect.get(after, name);
      if (readProperty(before, name) !== value && !(moving && MOTION.includes(name))) note(id, name, value);
    }
  };
  /** @type {Map<object, object>} For each set of parts, the defaults of those that are not at them. */
  const resets = new Map();
  /** @type {(object: SceneObject) => object} A message leaves out the parts that are at their defaults. */
  const resetsOf = ({ objectKind, parts }) => {
    const { defaults } = KINDS[objectKind];
    const found =
      resets.get(parts) ??
      Object.fromEntries(differences(parts, defaults).map(([name]) => [name, Reflect.get(defaults, name)]));
    resets.set(parts, found);
    return found;
  };

  compare(SETTINGS, seen.settings, now.settings);
  let [count, isAnyKnown] = [0, false];
  for (const kind of KIND_NAMES) {
    for (const object of listIn(now, kind)) {
      count++;
      const known = seen.get(object.id);
      isAnyKnown ||= Boolean(known);
      if (known)
        compare(object.id, known, known.parts === KINDS[kind].defaults ? object : { ...resetsOf(known), ...object });
      else for (const id of [object.id, ...referencesOf(kind, object)]) note(id, EXISTENCE);
    }
  }
  const isThinned = count < seen.all().length;
  const lastId = lastIdOf(seen);
  // A scene that is loaded, or another page's, has other ids. What was built for the old one would be litter in it.
  const isReplaced =
    count > 0 &&
    !isAnyKnown &&
    (lastId > 0 || seen.settings.title !== now.settings.title) &&
    !own.some(({ type }) => type === "replace");
  const holdsAll = isReplaced || !isAtLeast(you.role, "edit");

  for (const command of own.flatMap(partsOf)) {
    for (const changed of targetsOf(command).map((id) => changes.get(id))) {
      for (const [name, value] of Object.entries(command)) if (changed?.get(name) === value) changed?.delete(name);
    }
  }

  /** @param {Command} command */
  function overwrites(command) {
    const names = targetsOf(command).flatMap((id) => [...(changes.get(id)?.keys() ?? [])]);
    switch (command.type) {
      case "replace":
      case "reset":
      case "restore_state":
        return isThinned || [...changes.values()].some((changed) => changed.size > 0);
      case "delete":
        return names.some((name) => !MOTION.includes(name));
      case "set_rest_length":
        return names.includes("rest_length");
      default:
        return names.some((name) => name in command);
    }
  }
  /** @type {(command: Command) => boolean} */
  const isBuilding = (command) =>
    isUndoable(command) &&
    !isStep(command) &&
    !isOfDrag(command) &&
    !["back_to_start", "set_control"].includes(command.type);
  return (command) => (holdsAll && isBuilding(command)) || partsOf(command).some(overwrites);
}
