// Commands that have no answer yet. They are resent with the same `seq` after a reconnect, so each applies exactly
// once.

/** @import { ClientMessage, Code, Command, Outcome } from "../protocol/types.js" */
/** @typedef {{ code: Code, message: string }} Refusal */
/** @typedef {{ result: Outcome } | Refusal} Answer */
/** @typedef {{ seq?: number, command: Command, gesture?: number, settle: (answer: Answer) => void }} Entry */

/** The most commands in flight at once. The room remembers only so many answers, and limits the rate of commands. */
const WINDOW = 256;

/** @type {Refusal} */
export const OVERTAKEN = {
  code: "stale",
  message: "Someone changed the same thing while you were offline, so your edit was held back.",
};

export class Outbox {
  /** @type {Entry[]} */
  #entries = [];
  /** How many of the entries have been sent on the current connection. */
  #sent = 0;
  #lastSeq = 0;

  get size() {
    return this.#entries.length;
  }

  /**
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {Promise<Answer>}
   */
  add(command, gesture) {
    return new Promise((settle) => this.#entries.push({ command, gesture, settle }));
  }

  /**
   * Starts again after a reconnect, when everything unanswered must be resent.
   * @param {number} lastSeq The highest that the room has applied.
   */
  rewind(lastSeq) {
    this.#sent = 0;
    this.#lastSeq = Math.max(this.#lastSeq, lastSeq);
  }

  /**
   * Takes back commands that the room has not applied, and answers them as stale.
   * @param {number} lastSeq The highest that the room has applied.
   * @param {(applied: Command[]) => (command: Command) => boolean} pick
   */
  withdraw(lastSeq, pick) {
    const applied = this.#entries.filter(({ seq }) => seq !== undefined && seq <= lastSeq);
    const waiting = this.#entries.slice(applied.length);
    if (waiting.length === 0) return;
    const isStale = pick(applied.map(({ command }) => command));
    this.#entries = applied;
    for (const entry of waiting) {
      if (isStale(entry.command)) entry.settle(OVERTAKEN);
      else this.#entries.push(entry);
    }
  }

  /**
   * Whether a command is still waiting, and is past the last that the room has applied.
   * @param {Command} command
   * @param {number} lastSeq
   */
  isAfter(command, lastSeq) {
    return this.#entries.some((entry) => entry.command === command && (entry.seq ?? Infinity) > lastSeq);
  }

  /** @returns {Generator<ClientMessage>} The messages that may go out now. */
  *take() {
    while (this.#sent < Math.min(this.#entries.length, WINDOW)) {
      const entry = this.#entries[this.#sent++];
      entry.seq ??= ++this.#lastSeq;
      yield { type: "command", seq: entry.seq, command: entry.command, gesture: entry.gesture };
    }
  }

  /**
   * @param {number} seq
   * @param {Answer} answer
   */
  answer(seq, answer) {
    const index = this.#entries.findIndex((entry) => entry.seq === seq);
    if (index < 0) return;
    if (index < this.#sent) this.#sent--;
    this.#entries.splice(index, 1)[0].settle(answer);
  }

  /** @param {Refusal} refusal */
  abandon(refusal) {
    this.#sent = 0;
    for (const entry of this.#entries.splice(0)) entry.settle(refusal);
  }
}
