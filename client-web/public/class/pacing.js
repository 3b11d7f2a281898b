// Which page the teacher is on, and how that holds the pupils back.

import { Signal } from "../common/signal.js";
import { tabStore } from "../common/storage.js";

/** @import { OpenPages } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/** @typedef {"free" | "up_to" | "together"} Pace */

export class Pacing {
  /** The teacher has chosen something that the dashboard's details may not show. */
  changed = new Signal();

  #dashboard;
  #key;
  /** @type {{ pace: Pace, page: number }} What the teacher last chose on this tab. */
  #chosen;
  /** Whether the server has yet to answer that. */
  #isSending = false;

  /** @param {Dashboard} dashboard */
  constructor(dashboard) {
    this.#dashboard = dashboard;
    this.#key = `pace.${dashboard.address.id}`;
    this.#chosen = tabStore.get(this.#key, { pace: /** @type {Pace} */ ("free"), page: 0 });
  }

  /** @returns {OpenPages | null} */
  get open() {
    return this.#isSending ? openPages(this.#chosen) : (this.#dashboard.details.lesson?.open ?? null);
  }

  /** @returns {Pace} */
  get pace() {
    const { open } = this;
    if (!open) return "free";
    // On the first page the two come to the same.
    return open.first < open.last || (open.last === 0 && this.#chosen.pace === "up_to") ? "up_to" : "together";
  }

  /** The last open page, or the one that the teacher is looking at while pupils go on by themselves. */
  get page() {
    return this.open?.last ?? this.#chosen.page;
  }

  /** @param {number} page */
  goTo(page) {
    if (page < 0 || page >= (this.#dashboard.details.lesson?.page_count ?? 0)) return;
    this.#choose({ pace: this.pace, page }, this.pace !== "free");
  }

  /** @param {Pace} pace */
  setPace(pace) {
    this.#choose({ pace, page: this.page }, true);
  }

  /** @type {(chosen: { pace: Pace, page: number }, isForPupils: boolean) => void} */
  #choose = (chosen, isForPupils) => {
    this.#chosen = chosen;
    tabStore.set(this.#key, chosen);
    if (isForPupils && !this.#isSending) this.#send();
    this.changed.emit();
  };

  /** One request at a time, so that quick presses cannot overtake each other. */
  async #send() {
    const dashboard = this.#dashboard;
    this.#isSending = true;
    try {
      for (let sent; sent !== this.#chosen; ) {
        sent = this.#chosen;
        await dashboard.apply(dashboard.routes.setPace(openPages(sent)));
      }
    } catch (error) {
      dashboard.reportError(error);
    }
    this.#isSending = false;
    this.changed.emit();
  }
}

/** @param {{ pace: Pace, page: number }} chosen */
function openPages({ pace, page }) {
  return pace === "free" ? null : { first: pace === "together" ? page : 0, last: page };
}
