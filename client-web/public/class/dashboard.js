// The dashboard's state. It polls the server for as long as the page is visible.

import { Signal } from "../common/signal.js";
import { tabStore } from "../common/storage.js";
import { explain, messageOf } from "../common/text.js";
import { classRoutes } from "../protocol/classes.js";
import { hasStatus } from "../protocol/http.js";

/** @import { Address, Source } from "../protocol/http.js" */
/** @import { ClassReport, GlanceReport, HiddenChange, Lesson, PupilDetails, RulesPatch } from "../protocol/types.js" */
/** @import { Notice } from "../ui/notices.js" */

const POLL_MS = 500;
/** A poll is aborted after this long. */
const TIMEOUT_MS = 10_000;

export class Dashboard {
  /** @type {Map<string, GlanceReport>} By room. */
  glances = new Map();
  /** @type {Lesson | undefined} With its answers and without its scenes. It is replaced only when it is corrected. */
  lesson;
  /** @type {Map<number, string>} Why each pupil who is stuck is so. The Answers view keeps it up to date. */
  stuck = new Map();
  /** Why the last poll failed. */
  trouble = "";
  /** @type {Signal<Notice>} */
  notices = new Signal();
  /** @type {Signal<unknown>} The class is gone, or the key no longer opens it. */
  ended = new Signal();

  #changed = new Signal();
  /** Counts of pending and answered changes. A poll that overlaps a change may be stale, and is ignored. */
  #changes = { pending: 0, answered: 0 };
  /** The revision at which the lesson was last fetched. */
  #revision = 0;

  /**
   * @param {Address} address
   * @param {ClassReport} details
   */
  constructor(address, details) {
    this.address = address;
    this.routes = classRoutes(address);
    this.details = details;
    this.#poll();
  }

  /** @param {(details: ClassReport) => void} update Runs now, and whenever anything may have changed. */
  watch(update) {
    update(this.details);
    return this.#changed.on(() => update(this.details));
  }

  /** Whether a change is on its way, so that a control should keep what it was set to. */
  get busy() {
    return this.#changes.pending > 0;
  }

  /**
   * Whether a pupil is connected, to their own room or to the one on show. No two have the same name.
   * @param {PupilDetails} pupil
   */
  isHere({ name, room }) {
    const members = [room, this.details.rules.showing ?? ""].flatMap((id) => this.glances.get(id)?.members ?? []);
    return members.some((member) => member.name === name && member.role !== "host");
  }

  /** @param {Promise<ClassReport>} answer To a request that changes the class. */
  async apply(answer) {
    this.#changes.pending++;
    try {
      this.details = await answer;
      return this.details;
    } finally {
      this.#changes.pending--;
      this.#changes.answered++;
      this.#changed.emit();
    }
  }

  /** Whether to offer new hidden values. Once results are coming in, that would spoil them. */
  get offersDraw() {
    const { hidden_are_original, has_results } = this.details;
    return hidden_are_original && !has_results && !tabStore.get(`kept.${this.address.id}`, false);
  }

  /** Declines that offer, until the next hand-out. */
  keepHidden() {
    tabStore.set(`kept.${this.address.id}`, true);
    this.#changed.emit();
  }

  /** @param {Source} source */
  handOut(source) {
    return this.apply(this.routes.handOut(source).finally(() => tabStore.set(`kept.${this.address.id}`, null)));
  }

  /**
   * @param {HiddenChange} change
   * @param {boolean} [newTable] Whether to put the results so far, if there are any, aside in a table of their own.
   */
  changeHidden(change, newTable) {
    return this.apply(this.routes.changeHidden(change, newTable));
  }

  /** @param {RulesPatch} patch */
  setRules(patch) {
    return this.apply(this.routes.setRules(patch)).catch((error) => this.reportError(error));
  }

  /** @param {unknown} error */
  reportError(error) {
    this.notices.emit({ text: explain(error), alarm: true });
  }

  /**
   * @param {ClassReport} details
   * @param {AbortSignal} signal
   */
  async #followLesson({ lesson: status }, signal) {
    if (!status || status.revision === this.#revision) return;
    const lesson = await this.routes.lessonWords(signal);
    if (JSON.stringify(lesson) !== JSON.stringify(this.lesson)) this.lesson = lesson;
    this.#revision = status.revision;
  }

  async #poll() {
    const { answered } = this.#changes;
    // Left open, a few would take all of the browser's connections to the server, and Freeze would wait behind them.
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const [details, glances] = await Promise.all([this.routes.details(signal), this.routes.glances(signal)]);
      if (!this.busy && answered === this.#changes.answered) this.details = details;
      // A change that is on its way may take a while to reach every room.
      else if (this.busy) this.details.waiting = details.waiting;
      this.glances = new Map(glances.map((glance) => [glance.id, glance]));
      await this.#followLesson(details, signal);
      this.trouble = "";
    } catch (error) {
      if (hasStatus(error, 401, 403, 404)) return this.ended.emit(error);
      this.trouble = signal.aborted ? "the server is not answering" : messageOf(error);
    }
    this.#changed.emit();
    // A hidden page gets no animation frames, so polling pauses there.
    setTimeout(() => requestAnimationFrame(() => this.#poll()), POLL_MS);
  }
}
