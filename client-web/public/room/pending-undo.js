// Which unanswered edit an undo or a redo is meant for. The room takes back the last edit that it made, so if it never
// makes the one that was meant, the undo must not be sent.

/** @import { Command } from "../protocol/types.js" */

/** @type {(command: Command) => boolean} */
export const isStep = ({ type }) => type === "undo" || type === "redo";
/** @type {(command: Command) => boolean} */
const startsDrag = ({ type }) => type === "carry" || type === "tug";
/** @type {(command: Command) => boolean} */
export const isOfDrag = (command) => startsDrag(command) || command.type === "release" || command.type === "throw";
/** @type {(command: Command) => boolean} */
export const isUndoable = ({ type }) => !["play", "pause", "step", "save_state", "take"].includes(type);

/** Edits have numbers from 1. The number 0 stands for any that was answered earlier, and for none. */
export class PendingUndo {
  /** @type {number[]} */
  undo = [];
  /** @type {number[]} */
  redo = [];
  /** @type {Record<number, boolean | undefined>} The edits that the room has made, in part at least. */
  made = { 0: true };
  /** @type {Record<number, boolean | undefined>} */
  undone = {};
  count = 0;
  /** @type {number | "drag" | undefined} */
  #gesture;

  /**
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {number} The edit that it is a part of, or that it undoes or redoes.
   */
  add(command, gesture) {
    if (!isUndoable(command)) return 0;
    const earlier = this.#gesture;
    this.#gesture = isOfDrag(command) ? "drag" : gesture;
    if (isStep(command)) {
      const undoes = command.type === "undo";
      const edit = (undoes ? this.undo : this.redo).pop() ?? 0;
      (undoes ? this.redo : this.undo).push(edit);
      if (edit) this.undone[edit] = undoes;
      return edit;
    }
    this.redo = [];
    if (earlier === undefined || earlier !== this.#gesture || startsDrag(command)) this.undo.push(++this.count);
    return this.count;
  }

  /**
   * Notes that the room has applied a command.
   * @param {Command} command
   * @param {number} edit
   */
  applied(command, edit) {
    if (!startsDrag(command)) this.made[edit] = true;
  }
}
