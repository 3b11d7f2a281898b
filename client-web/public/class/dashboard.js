// The dashboard's state. It polls the server for as long as the page is visible.

import { Signal } from "../common/signal.js";
import { tabStore } from "../common/storage.js";
import { explain, messageOf } from "../common/text.js";
import { classRoutes } from "../protocol/classes.js";
import { hasStatus } from "../protocol/http.js";

/** @import { Address, Source } from "../protocol/http.js" */
/** @import { ClassDetails, Glance, HiddenChange, PupilDetails, RulesPatch } from "../protocol/types.js" */
/** @import { Notice } from "../ui/notices.js" */

const POLL_MS = 500;
/** A poll is aborted after this long. */
const TIMEOUT_MS = 10_000;

export class Dashboard {
  /** @type {Map<string, Glance>} By room. */
  glances = new Map();
  /** Why the last poll failed. */
  trouble = "";
  /** @type {Signal<Notice>} */
  notices = new Signal();
  /** @type {Signal<unknown>} The class is gone, or the key no longer opens it. */
  ended = new Signal();

  #changed = new Signal();
  /** Counts of pending and answered changes. A poll that overlaps a change may be stale, and is ignored. */
  #changes = { pending: 0, answered: 0 };
  /** The table's version when the scene arrived. */
  #unusedTable;

  /**
   * @param {Address} address
   * @param {ClassDetails} details
   */
  constructor(address, details) {
    this.address = address;
    this.routes = classRoutes(address);
    this.details = details;
    this.#unusedTable = details.table_version;
    this.#poll();
  }

  /** @param {(details: ClassDetails) => void} update Runs now, and whenever anything may have changed. */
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

  /** @param {Promise<ClassDetails>} answer To a request that changes the class. */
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

  /** Whether the hidden values are still those that the scene came with, and the teacher has yet to think about it. */
  get undrawn() {
    return this.details.hidden.length > 0 && Boolean(tabStore.get(`undrawn.${this.address.id}`, false));
  }

  set undrawn(undrawn) {
    tabStore.set(`undrawn.${this.address.id}`, undrawn);
    this.#changed.emit();
  }

  /** @param {Source} source */
  async handOut(source) {
    const details = await this.apply(this.routes.handOut(source));
    this.#unusedTable = details.table_version;
    this.undrawn = true;
    return details;
  }

  /** @param {HiddenChange} change */
  async changeHidden(change) {
    await this.apply(this.routes.changeHidden(change));
    this.undrawn = false;
  }

  /** @param {RulesPatch} patch */
  setRules(patch) {
    return this.apply(this.routes.setRules(patch)).catch((error) => this.reportError(error));
  }

  /** @param {unknown} error */
  reportError(error) {
    this.notices.emit({ text: explain(error), alarm: true });
  }

  async #poll() {
    const { answered } = this.#changes;
    // Left open, a few would take all of the browser's connections to the server, and Freeze would wait behind them.
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const [details, glances] = await Promise.all([this.routes.details(signal), this.routes.glances(signal)]);
      if (!this.busy && answered === this.#changes.answered) this.details = details;
      // Once results are coming in, a new value would spoil them.
      if (!this.busy && this.undrawn && this.details.table_version !== this.#unusedTable) this.undrawn = false;
      this.glances = new Map(glances.map((glance) => [glance.id, glance]));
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
