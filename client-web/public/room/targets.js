// The objects that a command refers to. One that the room does not have yet goes by the `ref` that an earlier command
// gave it, until that is answered.

/** @import { Command, Target } from "../protocol/types.js" */

/** The fields that name the objects which a new object cannot do without. */
const ENDS = ["a", "b", "pivot", "masses", "springs", "hinges", "skins", "id"];

/** @type {(command: Command) => Command[]} */
export const partsOf = (command) => (command.type === "batch" ? command.commands.flatMap(partsOf) : [command]);

/** @type {(command: Command) => Target | undefined} */
export const refOf = (command) => ("ref" in command ? command.ref : undefined);

/**
 * A command with other targets, and without the parts whose targets are gone.
 * @param {Command} command
 * @param {(target: Target) => Target | undefined} find Gives nothing for one that is gone. It is not asked about the
 *   command's own refs.
 * @returns {Command | undefined} Nothing if no part is left.
 */
export function retarget(command, find) {
  const own = new Set(partsOf(command).map(refOf));
  /** @param {Target} target */
  const follow = (target) => (own.has(target) ? target : find(target));
  /** @type {(part: Command) => Command[]} */
  const rewrite = (part) => {
    const copy = { ...part };
    for (const name of ENDS.filter((name) => name in part)) {
      const ends = Reflect.get(part, name);
      const found = Array.isArray(ends) ? ends.map(follow) : follow(ends);
      if ([found].flat().includes(undefined)) return [];
      Reflect.set(copy, name, found);
    }
    if (copy.type === "batch") copy.commands = copy.commands.flatMap(rewrite);
    else if ("ids" in copy && copy.ids) copy.ids = copy.ids.flatMap((id) => follow(id) ?? []);
    return sizeOf(copy) === 0 && sizeOf(part) > 0 ? [] : [copy];
  };
  return rewrite(command)[0];
}

/** @type {(command: Command) => number} */
const sizeOf = (command) =>
  command.type === "batch" ? command.commands.length : "ids" in command ? (command.ids?.length ?? 1) : 1;
