// The Connect action, which joins the selected masses into one firm body.

import { discOf, distance } from "../scene/geometry.js";
import { springsOn } from "../scene/structure.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Notifier, RoomState, Selecting, ToolState } from "./interfaces.js" */

const MAX_TO_CONNECT = 300;
/** With no more masses than this, every pair is joined. */
const FEW = 8;
const NEIGHBOURS = 5;

/**
 * The pairs that tie points into one firm body: all of them among a few, and otherwise near neighbours.
 * @param {Point[]} points
 * @returns {[number, number][]} A pair may come twice.
 */
function pairsToConnect(points) {
  const all = [...points.keys()];
  /** @type {(i: number, j: number) => number} */
  const gap = (i, j) => distance(points[i], points[j]);
  /** @type {[number, number][]} */
  const pairs = [];
  for (const i of all) {
    const others = all.filter((j) => j !== i).map((j) => [gap(i, j), j]);
    others.sort(([a], [b]) => a - b);
    for (const [, j] of others.slice(0, points.length <= FEW ? FEW : NEIGHBOURS)) pairs.push([i, j]);
  }
  // Prim's spanning tree, since neighbours alone would leave distant clusters apart.
  const nearestInTree = new Map(all.slice(1).map((i) => [i, 0]));
  while (nearestInTree.size > 0) {
    const pair = [...nearestInTree].reduce((a, b) => (gap(b[0], b[1]) < gap(a[0], a[1]) ? b : a));
    pairs.push(pair);
    nearestInTree.delete(pair[0]);
    for (const [i, j] of nearestInTree) if (gap(i, pair[0]) < gap(i, j)) nearestInTree.set(i, pair[0]);
  }
  return pairs;
}

/**
 * Joins the selected masses with springs, where they have none.
 * @param {RoomState & Notifier & Selecting & ToolState} editor
 */
export function connect(editor) {
  const masses = editor.selectedMasses;
  if (masses.length > MAX_TO_CONNECT) return editor.notify(`Connect at most ${MAX_TO_CONNECT} masses at a time.`);
  /** @type {(a: number, b: number) => string} */
  const nameOf = (a, b) => (a < b ? `${a} ${b}` : `${b} ${a}`);
  const joined = new Set(springsOn(editor.scene, masses).map(({ a, b }) => nameOf(a, b)));
  const springs = [];
  for (const [i, j] of pairsToConnect(masses.map(discOf))) {
    const name = nameOf(masses[i].id, masses[j].id);
    if (!joined.has(name)) springs.push({ from: masses[i], to: masses[j] });
    joined.add(name);
  }
  if (springs.length === 0) return editor.notify("These masses are connected already.");
  editor.builder.build({ masses: [], springs }).then((ids) => editor.select([...editor.selection, ...ids]));
}
