/** @import { Presence } from "../protocol/types.js" */
/** @import { Connection } from "./connection.js" */

/** The server passes presence on once a frame, so more often would be wasted. */
const INTERVAL_MS = 33;

/**
 * Shows the others this member's cursor, selection, half-made spring and view. The cursor also leads and kicks masses,
 * so it goes even with nobody else here. Only what has changed is sent.
 */
export class PresenceSender {
  #connection;
  /** @type {Presence} */
  #wanted = {};
  /** @type {Presence} The fields that have been set since the last flush. */
  #pending = {};
  /** @type {Map<string, string>} Each field's JSON as last sent. */
  #sent = new Map();
  #timer = 0;

  /** @param {Connection} connection */
  constructor(connection) {
    this.#connection = connection;
    connection.events.on((event) => {
      if (event.type !== "welcome") return;
      this.#sent.clear();
      this.show(this.#wanted);
    });
  }

  /** @param {Presence} patch */
  show(patch) {
    Object.assign(this.#wanted, patch);
    Object.assign(this.#pending, patch);
    this.#timer ||= setTimeout(() => this.flush(), INTERVAL_MS);
  }

  /** Sends the pending changes now, without waiting for the timer. */
  flush() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    const news = Object.entries(this.#pending).filter(([name, value]) => {
      const json = JSON.stringify(value);
      return this.#sent.get(name) !== json && this.#sent.set(name, json);
    });
    this.#pending = {};
    if (news.length > 0) this.#connection.send({ type: "presence", ...Object.fromEntries(news) });
  }
}
