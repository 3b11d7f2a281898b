// Sends this member's edits and tracks them: which are unanswered, why one was refused, and whether the last was lost.

import { sentence } from "../common/text.js";
import { MOOT, OVERTAKEN } from "../room/outbox.js";
import { isOfDrag, isStep, isUndoable } from "../room/pending-undo.js";
import { sendLarge } from "./large-edits.js";

/** @import { Command, Outcome } from "../protocol/types.js" */
/** @import { Answer } from "../room/outbox.js" */
/** @import { Commands, Network, Notifier, RoomState } from "./interfaces.js" */

const FAULTS = ["unavailable", "internal", "no_such_object", "stale"];
/** Refusals that are part of working together or of a lesson, and no cause for alarm. */
const ORDINARY = ["held", "conflict", "nothing_to_do", "locked", "over_budget", "racing"];

export class EditTracker {
  /** Whether the last edit was lost, rather than stored, or refused by the rules there and then. */
  failed = false;
  /** @type {Command[]} Edits made offline that would have overwritten newer ones, or had no place on reconnecting. */
  heldBack = [];

  #editor;
  #requests = 0;
  /** @type {Promise<unknown> | undefined} An edit that is too large for the socket. Later ones must not overtake it. */
  #large;
  /** The last command that had to wait for it. */
  #waiting = { sets: "", isOverwritten: false };

  /** @param {RoomState & Commands & Notifier & Network} editor */
  constructor(editor) {
    this.#editor = editor;
    for (const [command, answering] of editor.connection.inherited) this.#follow(command, answering, 0);
  }

  get unanswered() {
    return this.#editor.connection.unanswered + this.#requests;
  }

  /**
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {Promise<Outcome | null>}
   */
  async run(command, gesture) {
    // It would overtake the upload that it is meant for, and take back the edit before.
    if (isStep(command) && this.#requests > 0) {
      this.#editor.notify("Your last edit is still on its way. Try again once it is saved.");
      return null;
    }
    const editor = this.#editor;
    const { connection } = editor;
    // A drag can only go by the socket, and a visitor's copy has nothing else.
    const mayPost = !isOfDrag(command) && !editor.address.copy;
    if (mayPost && this.#large) {
      const place = this.#queue(command);
      while (this.#large) await this.track(this.#large);
      if (place.isOverwritten) return null;
    }
    if (!mayPost || connection.fits(command)) return this.#follow(command, connection.command(command, gesture));
    const answering = sendLarge(editor, command);
    this.#large = answering.finally(() => {
      this.#large = undefined;
    });
    return this.track(this.#follow(command, answering));
  }

  /**
   * A held stepper sets a value faster than large edits can be sent. Of such a run of them, only the last need go.
   * @param {Command} command
   */
  #queue(command) {
    const isSetting = command.type.startsWith("change_") && "ids" in command;
    const sets = isSetting ? JSON.stringify([command.type, Object.keys(command), command.ids]) : "";
    this.#waiting.isOverwritten = isSetting && sets === this.#waiting.sets;
    this.#waiting = { sets, isOverwritten: false };
    return this.#waiting;
  }

  /**
   * @param {Command} command
   * @param {Promise<Answer>} answering
   * @param {number} joins How many welcomes there had been when it was made.
   */
  async #follow(command, answering, joins = this.#editor.connection.joins) {
    const editor = this.#editor;
    const { failed } = this;
    const answer = await answering;
    if ("result" in answer) {
      // Of edits that waited together, one that is stored must not hide one that was lost.
      if (failed) this.failed = false;
      if (joins === 0) editor.notify("Saved what you had left unsaved in this room.");
      if (answer.partial) editor.notify("Someone has deleted part of what you were working on. The rest is saved.");
    } else if (answer === OVERTAKEN) {
      this.heldBack.push(command);
    } else if (answer !== MOOT) {
      const isLateEdit = joins !== editor.connection.joins && isUndoable(command) && !isStep(command);
      if (isLateEdit || FAULTS.includes(answer.code)) this.failed = true;
      if (answer.code === "no_such_object") editor.notify("Someone has just deleted part of what you were working on.");
      else editor.notify(sentence(answer.message), { alarm: !ORDINARY.includes(answer.code) });
    }
    editor.changed.emit();
    return "result" in answer ? answer.result : null;
  }

  /** @param {boolean} apply Whether to send the edits that were held back, or to drop them. */
  decide(apply) {
    const [commands, gesture] = [this.heldBack.splice(0), this.#editor.newGesture()];
    if (apply) for (const command of commands) this.run(command, gesture);
    this.#editor.refresh();
  }

  /**
   * Counts an edit that goes by HTTP as unanswered until it is.
   * @template T
   * @param {Promise<T>} request
   */
  track(request) {
    this.#requests++;
    this.#editor.refresh();
    return request.finally(() => {
      this.#requests--;
      this.#editor.refresh();
    });
  }

  /** @param {string} why An edit that did not go by `run` was lost. */
  lose(why) {
    this.failed = true;
    this.#editor.notify(why, { alarm: true });
  }
}
