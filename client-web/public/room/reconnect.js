// Keeps a connection to a room open. It picks the transport that the network allows (a WebSocket, or server-sent
// events), detects a dead connection by a heartbeat, and reconnects with exponential backoff.

import { tabStore } from "../common/storage.js";
import { webSocketTransport } from "./websocket-transport.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage } from "../protocol/types.js" */
/** @import { EarlySocket } from "./early-socket.js" */
/** @typedef {Address & { tab: string, early?: EarlySocket }} TabAddress `tab` tells this page from the same member's others. */
/** @typedef {"socket" | "stream"} Kind */

/**
 * One WebSocket or event stream. It delivers messages in order, in both directions.
 * @typedef {object} Transport
 * @property {(message: ClientMessage) => void} send
 * @property {() => void} close After this, the listener is not called again.
 */

/**
 * @typedef {object} TransportListener
 * @property {() => void} alive The other end is there, though no whole message may have come.
 * @property {(data: string | Uint8Array) => void} message An event as JSON, or a frame.
 * @property {() => void} closed
 */

/**
 * @typedef {object} ReconnectorHooks
 * @property {() => ClientMessage} hello The first message on each new transport.
 * @property {TransportListener["message"]} message
 * @property {(closed: boolean) => boolean} lost `closed` is true if the server closed it, and false after a timeout.
 *   Returns whether to reconnect.
 */

const HEARTBEAT_MS = 2000;
/**
 * Heartbeats with no data after which the connection counts as dead. A welcome may be megabytes long, so it gets more.
 */
const MAX_SILENT_BEATS = { online: 3, joining: 12 };
/** How long to wait for a first response before trying the other transport. A web filter may drop one silently. */
const CONNECT_TIMEOUT_MS = { short: 3000, long: 8000 };
const RETRY_MS = { first: 250, longest: 5000 };

/**
 * Few networks need the fallback, so its code is fetched when it is tried. Nothing is sent before its first message.
 * @type {typeof webSocketTransport}
 */
function sseTransport(address, hello, listener) {
  /** @type {Transport | undefined} */
  let transport;
  let isClosed = false;
  import("./sse-transport.js").then(
    (module) => {
      if (!isClosed) transport = module.sseTransport(address, hello, listener);
    },
    () => isClosed || listener.closed(),
  );
  return {
    send: (message) => transport?.send(message),
    close() {
      isClosed = true;
      transport?.close();
    },
  };
}

export class Reconnector {
  /** @type {Kind} The transport in use, or being tried. */
  kind = "socket";
  /** While this is set, no connection is opened. */
  suspended = false;

  #address;
  #hooks;
  /** @type {Transport | null} */
  #transport = null;
  /** @type {Set<Kind>} The kinds that have brought a message to this page. */
  #proven = new Set();
  #received = false;
  #joined = false;
  /** Whether this transport is the fallback, tried because the preferred one delivered nothing. */
  #isFallback = false;
  #connectTimer = 0;
  #failures = 0;
  #silentBeats = 0;
  #retry = 0;
  #stopping = new AbortController();

  /**
   * @param {TabAddress} address
   * @param {ReconnectorHooks} hooks
   */
  constructor(address, hooks) {
    this.#address = address;
    this.#hooks = hooks;
    const { signal } = this.#stopping;
    const beat = setInterval(() => this.#heartbeat(), HEARTBEAT_MS);
    signal.addEventListener("abort", () => clearInterval(beat));
    addEventListener("offline", () => this.#transport && this.drop(), { signal });
    addEventListener("online", () => this.open(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || this.open(), { signal });
  }

  open() {
    if (!this.#transport) this.#connect(false);
  }

  /** @param {ClientMessage} message */
  send(message) {
    this.#transport?.send(message);
  }

  /** Call this when the room's `welcome` arrives. */
  welcomed() {
    this.#joined = true;
    this.#failures = 0;
  }

  /** Closes the current transport, and schedules a reconnect. */
  drop(closed = false) {
    this.#close();
    if (!this.#received && !this.#isFallback) return this.#connect(true);
    if (!this.#hooks.lost(closed)) return this.stop();
    // Jitter keeps a whole class from reconnecting in the same instant.
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest) * (0.5 + Math.random() / 2);
    this.#retry = setTimeout(() => this.open(), wait);
  }

  /** Closes the current transport, and never opens another. */
  stop() {
    this.#close();
    this.#stopping.abort();
  }

  #close() {
    clearTimeout(this.#connectTimer);
    this.#transport?.close();
    this.#transport = null;
  }

  /** @param {boolean} isFallback */
  #connect(isFallback) {
    clearTimeout(this.#retry);
    if (this.suspended || this.#stopping.signal.aborted) return;
    this.#isFallback = isFallback;
    this.#received = this.#joined = false;
    this.#silentBeats = 0;
    const first = tabStore.get("line", /** @type {Kind} */ ("socket"));
    this.kind = isFallback === (first === "socket") ? "stream" : "socket";
    const isProven = this.#proven.has(this.kind);
    const giveUp = () => this.drop();
    this.#connectTimer = setTimeout(
      giveUp,
      this.kind === "socket" && !isProven ? CONNECT_TIMEOUT_MS.short : CONNECT_TIMEOUT_MS.long,
    );
    this.#transport = (this.kind === "socket" ? webSocketTransport : sseTransport)(this.#address, this.#hooks.hello(), {
      alive: () => {
        this.#silentBeats = 0;
        clearTimeout(this.#connectTimer);
        if (!isProven && !this.#received) this.#connectTimer = setTimeout(giveUp, CONNECT_TIMEOUT_MS.long);
      },
      message: (data) => this.#receive(data),
      closed: () => this.drop(true),
    });
  }

  /** @param {string | Uint8Array} data */
  #receive(data) {
    if (!this.#received) {
      clearTimeout(this.#connectTimer);
      this.#received = true;
      this.#proven.add(this.kind);
      // Neither the next attempt nor this tab's next room need wait for a socket that has never worked.
      tabStore.set("line", this.#proven.has("socket") ? "socket" : "stream");
    }
    this.#silentBeats = 0;
    this.#hooks.message(data);
  }

  /**
   * Counts heartbeats rather than elapsed time, so that throttled timers in a background tab do not cause a timeout.
   */
  #heartbeat() {
    if (!this.#transport) return;
    if (++this.#silentBeats > MAX_SILENT_BEATS[this.#joined ? "online" : "joining"]) this.drop();
    else if (this.#joined) this.send({ type: "ping" });
  }
}
