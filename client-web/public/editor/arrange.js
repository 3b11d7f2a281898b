// Edits of the selection as a whole.

import { count } from "../common/words.js";
import { discOf } from "../scene/geometry.js";
import { idsOf, inOrder } from "../scene/scene.js";
import { pairsToConnect } from "../scene/shapes.js";
import { leewayOfInside, limitMove } from "../scene/walls.js";

/** @import { Command, Point } from "../protocol/types.js" */
/** @import { Editor } from "./editor.js" */

const MOST_TO_CONNECT = 300;

/**
 * Moves the selected masses. They go at once, so that a held key stops at the wall however slow the line is.
 * @param {Editor} editor
 * @param {Point} by
 * @param {number} gesture
 */
export async function nudge(editor, by, gesture) {
  const { hand, scene, selectedMasses } = editor;
  const { x: dx, y: dy } = limitMove(leewayOfInside(scene.settings, selectedMasses.map(discOf)), by);
  if (!dx && !dy) return;
  const places = new Map(selectedMasses.map((body) => [body, { x: body.shownX + dx, y: body.shownY + dy }]));
  hand.lifted.add(places);
  hand.show();
  editor.redraw.emit();
  await editor.run({ type: "move", ids: idsOf(selectedMasses), dx, dy }, gesture);
  hand.putDown(places, false);
}

/**
 * Turns the selected links round, so that each one's follower leads.
 * @param {Editor} editor
 */
export async function reverse(editor) {
  const links = inOrder(editor.selectedSprings);
  /** @type {Command[]} */
  const commands = links.map(({ a, b, stiffness, damping, rest_length, parts }) => {
    return { type: "add_spring", a: b, b: a, stiffness, damping, rest_length, ...parts };
  });
  const result = await editor.runAll([{ type: "delete", ids: idsOf(links) }, ...commands]);
  if (result) editor.select([...editor.selection, ...(result.results ?? []).flatMap(({ id }) => id ?? [])]);
}

/**
 * Joins the selected masses with springs, where they have none.
 * @param {Editor} editor
 */
export function connect(editor) {
  const bodies = editor.selectedMasses;
  if (bodies.length > MOST_TO_CONNECT) return editor.say(`Connect at most ${MOST_TO_CONNECT} masses at a time.`);
  /** @type {(a: number, b: number) => string} */
  const nameOf = (a, b) => (a < b ? `${a} ${b}` : `${b} ${a}`);
  const joined = new Set([...editor.scene.springs.values()].map(({ a, b }) => nameOf(a, b)));
  const springs = [];
  for (const [i, j] of pairsToConnect(bodies.map(discOf))) {
    const name = nameOf(bodies[i].id, bodies[j].id);
    if (!joined.has(name)) springs.push({ from: bodies[i], to: bodies[j] });
    joined.add(name);
  }
  if (springs.length === 0) return editor.say("These masses are connected already.");
  editor.builder.build({ masses: [], springs }).then((ids) => editor.select([...editor.selection, ...ids]));
}

/** @param {Editor} editor */
export async function duplicate(editor) {
  const result = await editor.run({ type: "duplicate", ids: [...editor.selection] });
  const copies = count(result?.ids?.length ?? 0, "object");
  if (result) editor.say(`Duplicated ${copies} in place. Drag the selection to pull them apart.`);
}

/**
 * @param {Editor} editor
 * @param {"undo" | "redo"} type
 */
export async function retrace(editor, type) {
  editor.tools.interrupt();
  const skipped = (await editor.run({ type }))?.skipped;
  if (skipped) editor.say(`Left ${count(skipped, "object")} alone, because of someone else's later work.`);
}
