// Sends this member's edits and tracks them: which are unanswered, why one was refused, and whether the last was lost.

import { sentence } from "../common/text.js";
import { OVERTAKEN } from "../room/outbox.js";
import { staleTest } from "../room/stale-edits.js";

/** @import { Command, Outcome } from "../protocol/types.js" */
/** @import { Commands, Network, Notifier, RoomState } from "./interfaces.js" */

const FAULTS = ["unavailable", "internal", "replaced", "stale"];
/** Refusals that are part of working together or of a lesson, and no cause for alarm. */
const ORDINARY = ["held", "conflict", "nothing_to_do", "locked", "over_budget"];

export class EditTracker {
  /** Whether the last edit was lost to a fault, rather than stored or refused by the rules. */
  failed = false;

  #editor;
  #requests = 0;
  /** @type {Command[]} Edits made offline that would have overwritten newer ones. */
  #heldBack = [];

  /** @param {RoomState & Commands & Notifier & Network} editor */
  constructor(editor) {
    const { connection, room } = editor;
    this.#editor = editor;
    connection.findStale = ({ scene, status }, applied) => {
      this.#heldBack = [];
      return staleTest(room.scene, scene, room.status.running || status.running, applied);
    };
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
    const editor = this.#editor;
    const { failed } = this;
    const answer = await editor.connection.command(command, gesture);
    // Of edits that waited together, one that is stored must not hide one that was lost.
    if ("code" in answer && FAULTS.includes(answer.code)) this.failed = true;
    else if ("result" in answer && failed) this.failed = false;
    editor.changed.emit();
    if ("result" in answer) return answer.result;
    if (answer === OVERTAKEN) {
      this.#heldBack.push(command);
      const run = () => this.#heldBack.length > 0 && editor.runAll(this.#heldBack.splice(0));
      editor.notify(answer.message, { alarm: true, action: { label: "Apply it anyway", run } });
    } else if (answer.code === "no_such_object") {
      editor.notify("Someone has just deleted part of what you were working on.");
    } else {
      editor.notify(sentence(answer.message), { alarm: !ORDINARY.includes(answer.code) });
    }
    return null;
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
