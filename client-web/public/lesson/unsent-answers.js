// What a pupil has typed or handed in, and the server does not have yet. It is kept on the device under that pupil's
// key, so all their tabs share it and the next pupil at the device never sees it.

import { Signal } from "../common/signal.js";
import { deviceStore } from "../common/storage.js";

/** @typedef {string | number} Typed Words or a number as they were typed, or the index of an option. */
/** @typedef {{ question: string, value: Typed, once: string, order: number }} Submission `once` is its `Idempotency-Key`. */

/** @param {string} key */
const prefixOf = (key) => `unsent-answers.${key.slice(0, 12)}.`;

/** @param {string} key A pupil's. */
export function forgetUnsentAnswers(key) {
  for (const name of deviceStore.names(prefixOf(key))) deviceStore.set(name, null);
}

/** Each draft and submission is stored by itself, so that tabs never write over each other's. */
export class UnsentAnswers {
  /** @type {Signal<Submission | undefined>} Another tab has changed something. It names a submission that it removed. */
  changedElsewhere = new Signal();

  #prefix;
  /** @type {Map<string, unknown>} What the device would not store. */
  #inMemory = new Map();

  /** @param {string} key */
  constructor(key) {
    this.#prefix = prefixOf(key);
    addEventListener("storage", ({ key, oldValue, newValue }) => {
      if (!key?.includes(this.#prefix)) return;
      const isSettled = key.includes(`${this.#prefix}submission.`) && oldValue && !newValue;
      this.changedElsewhere.emit(isSettled ? JSON.parse(oldValue) : undefined);
    });
  }

  /** Whether closing the page would lose something. */
  get isAtRisk() {
    return this.#inMemory.size > 0;
  }

  /**
   * @param {string} question
   * @returns {Typed | undefined}
   */
  draft(question) {
    return /** @type {Typed | undefined} */ (this.#get(`draft.${question}`));
  }

  /**
   * @param {string} question
   * @param {Typed | null} value
   */
  setDraft(question, value) {
    this.#set(`draft.${question}`, value);
  }

  /** @returns {Submission[]} The oldest first. */
  get queue() {
    const stored = deviceStore.names(this.#prefix).map((name) => name.slice(this.#prefix.length));
    return [...stored, ...this.#inMemory.keys()]
      .filter((name) => name.startsWith("submission."))
      .flatMap((name) => /** @type {Submission | undefined} */ (this.#get(name)) ?? [])
      .sort((a, b) => a.order - b.order || a.once.localeCompare(b.once));
  }

  /** @param {Submission} submission */
  add(submission) {
    this.#set(`submission.${submission.once}`, submission);
  }

  /** @param {Submission} submission */
  remove({ once }) {
    this.#set(`submission.${once}`, null);
  }

  /** @param {string} name */
  #get(name) {
    return this.#inMemory.get(name) ?? deviceStore.get(this.#prefix + name, undefined);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  #set(name, value) {
    this.#inMemory.delete(name);
    if (value !== null && deviceStore.keep(this.#prefix + name, value)) return;
    deviceStore.set(this.#prefix + name, null);
    if (value !== null) this.#inMemory.set(name, value);
  }
}
