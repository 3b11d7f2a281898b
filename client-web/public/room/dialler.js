// Keeps a line to a room open: it finds the kind that the network lets through, notices a dead one, and dials again.

import { tabStore } from "../common/storage.js";
import { socketLine } from "./socket-line.js";
import { streamLine } from "./stream-line.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage } from "../protocol/types.js" */
/** @typedef {"socket" | "stream"} Kind */

/**
 * One connection's worth of messages, in order both ways.
 * @typedef {object} Line
 * @property {(message: ClientMessage) => void} send
 * @property {() => void} close After this, the listener hears nothing more.
 */

/**
 * @typedef {object} Listener
 * @property {() => void} alive The other end is there, though no whole message may have come.
 * @property {(data: string | Uint8Array) => void} message An event as JSON, or a frame.
 * @property {() => void} closed
 */

/**
 * @typedef {object} Caller
 * @property {() => ClientMessage} hello What opens each new line.
 * @property {Listener["message"]} message
 * @property {(closed: boolean) => boolean} lost The other end closed the line, or else it was given up. Gives whether
 * to dial again.
 */

const BEAT_MS = 2000;
/** Beats of silence after which the line is dead. A welcome may be megabytes long, so it gets more. */
const PATIENCE = { online: 3, joining: 12 };
/** How long a line may show no life before the other kind is tried. A filter may swallow one without a word. */
const TRIAL_MS = { short: 3000, long: 8000 };
const RETRY_MS = { first: 250, longest: 5000 };

export class Dialler {
  /** @type {Kind} The kind of line in use, or being tried. */
  kind = "socket";

  #address;
  #caller;
  /** @type {Line | null} */
  #line = null;
  /** @type {Set<Kind>} The kinds that have brought a message to this page. */
  #proven = new Set();
  #heard = false;
  #joined = false;
  /** Whether this line is the second choice, tried because the first brought nothing. */
  #isSecond = false;
  #stopped = false;
  #trial = 0;
  #failures = 0;
  #silentBeats = 0;
  #retry = 0;

  /**
   * @param {Address} address
   * @param {Caller} caller
   */
  constructor(address, caller) {
    this.#address = address;
    this.#caller = caller;
    setInterval(() => this.#beat(), BEAT_MS);
    addEventListener("offline", () => this.#line && this.drop());
    addEventListener("online", () => this.open());
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
  }

  open() {
    if (!this.#line && !this.#stopped) this.#dial(false);
  }

  /** @param {ClientMessage} message */
  send(message) {
    this.#line?.send(message);
  }

  /** The room has let this line in. */
  welcomed() {
    this.#joined = true;
    this.#failures = 0;
  }

  /** Ends this line, and tries for another. */
  drop(closed = false) {
    clearTimeout(this.#trial);
    this.#line?.close();
    this.#line = null;
    if (!this.#heard && !this.#isSecond) return this.#dial(true);
    this.#stopped = !this.#caller.lost(closed);
    // The random part keeps a whole class from coming back in the same instant.
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.open(), wait);
  }

  /** @param {boolean} isSecond */
  #dial(isSecond) {
    clearTimeout(this.#retry);
    this.#isSecond = isSecond;
    this.#heard = this.#joined = false;
    this.#silentBeats = 0;
    const first = tabStore.get("line", /** @type {Kind} */ ("socket"));
    this.kind = isSecond === (first === "socket") ? "stream" : "socket";
    const isProven = this.#proven.has(this.kind);
    const giveUp = () => this.drop();
    this.#trial = setTimeout(giveUp, this.kind === "socket" && !isProven ? TRIAL_MS.short : TRIAL_MS.long);
    this.#line = (this.kind === "socket" ? socketLine : streamLine)(this.#address, this.#caller.hello(), {
      alive: () => {
        this.#silentBeats = 0;
        clearTimeout(this.#trial);
        if (!isProven && !this.#heard) this.#trial = setTimeout(giveUp, TRIAL_MS.long);
      },
      message: (data) => this.#hear(data),
      closed: () => this.drop(true),
    });
  }

  /** @param {string | Uint8Array} data */
  #hear(data) {
    if (!this.#heard) {
      clearTimeout(this.#trial);
      this.#heard = true;
      this.#proven.add(this.kind);
      // Neither the next attempt nor this tab's next room need wait for a socket that has never worked.
      tabStore.set("line", this.#proven.has("socket") ? "socket" : "stream");
    }
    this.#silentBeats = 0;
    this.#caller.message(data);
  }

  /** Counts beats rather than time, so that a tab whose timers are slowed does not take that for silence. */
  #beat() {
    if (!this.#line) return;
    if (++this.#silentBeats > PATIENCE[this.#joined ? "online" : "joining"]) this.drop();
    else if (this.#joined) this.send({ type: "ping" });
  }
}
