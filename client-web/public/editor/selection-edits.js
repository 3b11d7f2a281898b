// Edits of the selection as a whole.

import { count } from "../common/text.js";
import { discOf } from "../scene/geometry.js";
import { idsOf, inOrder } from "../scene/scene.js";
import { allowedMovesOfInside, limitMove } from "../scene/walls.js";

/** @import { Command, Point } from "../protocol/types.js" */
/** @import { Commands, Notifier, RoomState, Selecting, ToolState, Viewport } from "./interfaces.js" */

/** Up to this many, a deletion names every object, so that one made offline is held back if any has changed since. */
const LARGE = 10_000;

/**
 * Moves the selected masses and notes. Masses move on screen at once, so that a held key stops at the wall however slow the network
 * is.
 * @param {RoomState & Commands & Selecting & Viewport & ToolState} editor
 * @param {Point} by
 * @param {number} gesture
 */
export async function nudge(editor, by, gesture) {
  const { held, scene, selectedMasses } = editor;
  const { x: dx, y: dy } = limitMove(allowedMovesOfInside(scene.settings, selectedMasses.map(discOf)), by);
  if (!dx && !dy) return;
  const places = new Map(selectedMasses.map((mass) => [mass, { x: mass.shownX + dx, y: mass.shownY + dy }]));
  held.previews.add(places);
  held.show();
  editor.redraw.emit();
  await editor.run({ type: "move", ids: idsOf([...selectedMasses, ...editor.selected.note]), dx, dy }, gesture);
  held.endPreview(places, false);
}

/**
 * Turns the selected springs round, so that each one's follower leads.
 * @param {Commands & Selecting} editor
 */
export async function reverse(editor) {
  const springs = inOrder(editor.selectedSprings);
  /** @type {Command[]} */
  const commands = springs.map(({ a, b, stiffness, damping, rest_length, parts }) => {
    return { type: "add_spring", a: b, b: a, stiffness, damping, rest_length, ...parts };
  });
  const result = await editor.runAll([{ type: "delete", ids: idsOf(springs) }, ...commands]);
  if (result) editor.select([...editor.selection, ...(result.results ?? []).flatMap(({ id }) => id ?? [])]);
}

/**
 * A spring goes with its mass, so a large selection names only the others, and then fits in one message.
 * @param {RoomState & Commands & Selecting} editor
 */
export function deleteSelection(editor) {
  let { objects } = editor.selection;
  if (objects.length > LARGE) {
    const goes = new Uint8Array(editor.scene.packed.masses.length);
    for (const { index } of editor.selectedMasses) goes[index] = 1;
    objects = objects.filter((it) => it.objectKind !== "spring" || !(goes[it.from.index] || goes[it.to.index]));
  }
  return editor.run({ type: "delete", ids: idsOf(objects) });
}

/** @param {Commands & Notifier & Selecting} editor */
export async function duplicate(editor) {
  const result = await editor.run({ type: "duplicate", ids: idsOf(editor.selection.objects) });
  const copies = count(result?.ids?.length ?? 0, "object");
  if (result) editor.notify(`Duplicated ${copies} in place. Drag the selection to pull them apart.`);
}

/**
 * @param {Commands & Notifier & ToolState} editor
 * @param {"undo" | "redo"} type
 */
export async function undoOrRedo(editor, type) {
  editor.tools.interrupt();
  const skipped = (await editor.run({ type }))?.skipped;
  if (skipped) editor.notify(`Left ${count(skipped, "object")} alone, because of someone else's later work.`);
}
