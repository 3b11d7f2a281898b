// What the dashboard knows of its class. It asks the server again and again for as long as the page is in sight.

import { Signal } from "../common/signal.js";
import { sentence } from "../common/words.js";
import { classRoutes } from "../protocol/classes.js";
import { hasStatus, messageOf } from "../protocol/http.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { ClassDetails, Glance, PupilDetails, RulesPatch } from "../protocol/types.js" */
/** @import { Notice } from "../ui/notices.js" */

const POLL_MS = 500;
/** An answer that takes this long is given up for lost. */
const PATIENCE_MS = 10_000;

export class Lesson {
  /** @type {Map<string, Glance>} By room. */
  glances = new Map();
  /** Why the last poll failed. */
  trouble = "";
  /** @type {Signal<Notice>} */
  notices = new Signal();
  /** @type {Signal<unknown>} The class is gone, or the key no longer opens it. */
  ended = new Signal();

  #changed = new Signal();
  /** Changes on their way, and those ever answered. A poll that overlaps one may bring what was there before it. */
  #changes = { pending: 0, answered: 0 };

  /**
   * @param {Address} address
   * @param {ClassDetails} details
   */
  constructor(address, details) {
    this.address = address;
    this.routes = classRoutes(address);
    this.details = details;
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

  /** @param {RulesPatch} patch */
  setRules(patch) {
    return this.apply(this.routes.setRules(patch)).catch((error) => this.complain(error));
  }

  /** @param {unknown} error */
  complain(error) {
    this.notices.emit({ text: sentence(messageOf(error)), alarm: true });
  }

  async #poll() {
    const { answered } = this.#changes;
    /** @type {Promise<never>} */
    const silence = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, "the server is not answering"));
    try {
      const [details, glances] = await Promise.race([
        Promise.all([this.routes.details(), this.routes.glances()]),
        silence,
      ]);
      if (!this.busy && answered === this.#changes.answered) this.details = details;
      this.glances = new Map(glances.map((glance) => [glance.id, glance]));
      this.trouble = "";
    } catch (error) {
      if (hasStatus(error, 401, 403, 404)) return this.ended.emit(error);
      this.trouble = messageOf(error);
    }
    this.#changed.emit();
    // A hidden page gets no animation frames, and so asks nothing.
    setTimeout(() => requestAnimationFrame(() => this.#poll()), POLL_MS);
  }
}
