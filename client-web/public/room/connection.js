// The connection to a room. It comes back by itself, as docs/protocol.md says under "Reconnecting", over whichever
// kind of line the network lets through.

import { Signal } from "../common/signal.js";
import { deviceStore, tabStore } from "../common/storage.js";
import { FrameDecoder } from "../protocol/frames.js";
import { PROTOCOL } from "../protocol/tables.js";
import { Outbox } from "./outbox.js";
import { socketLine } from "./socket-line.js";
import { streamLine } from "./stream-line.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage, Code, Command, Event } from "../protocol/types.js" */
/** @import { Answer, Refusal } from "./outbox.js" */
/** @import { Line, Listener } from "./socket-line.js" */
/** @typedef {"socket" | "stream"} Kind */

/** @type {Code[]} Errors before a close that trying again would only repeat. */
const FINAL = ["bad_key", "bad_protocol", "bad_request", "not_found", "limit", "moved"];
const BEAT_MS = 2000;
/** Beats of silence after which the line is dead. A welcome may be megabytes long, so it gets more. */
const PATIENCE = { online: 3, joining: 12 };
/** How long a line may show no life before the other kind is tried. A filter may swallow one without a word. */
const TRIAL_MS = { short: 3000, long: 8000 };
const RETRY_MS = { first: 250, longest: 5000 };
/** Room for what goes around a command in its message. */
const ENVELOPE_BYTES = 100;

export class Connection {
  /** @type {"connecting" | "online" | "offline" | "refused"} */
  state = "connecting";
  /** @type {Refusal | null} The last error with no `seq`, which is the reason if the socket closes next. */
  refusal = null;
  token;
  /** Commands that were waiting when the room turned this page away. */
  abandoned = 0;
  /** How many welcomes there have been. */
  joins = 0;
  /** @type {Kind} The kind of line in use, or being tried. */
  kind = "socket";
  /**
   * On coming back, picks the waiting commands that must not be sent after all.
   * @type {(welcome: Extract<Event, { type: "welcome" }>, applied: Command[]) => (command: Command) => boolean}
   */
  findStale = () => () => false;

  /** @type {Signal<Event>} */
  events = new Signal();
  /** @type {Signal<Frame>} */
  frames = new Signal();
  /** The state, or the number of unanswered commands. */
  changed = new Signal();

  #address;
  #tokenName;
  #outbox = new Outbox();
  #decoder = new FrameDecoder();
  /** @type {Line | null} */
  #line = null;
  /** @type {Set<Kind>} The kinds that have brought a message to this page. */
  #proven = new Set();
  #heard = false;
  /** Whether this line is the second choice, tried because the first brought nothing. */
  #isSecond = false;
  #trial = 0;
  #messageBytes = Number.POSITIVE_INFINITY;
  #failures = 0;
  #silentBeats = 0;
  #retry = 0;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#tokenName = `token.${address.id}.${address.key}`;
    this.token = tabStore.get(this.#tokenName, "");
    setInterval(() => this.#beat(), BEAT_MS);
    addEventListener("offline", () => this.#line && this.#lose(null));
    addEventListener("online", () => this.open());
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
  }

  get online() {
    return this.state === "online";
  }

  get unanswered() {
    return this.#outbox.size;
  }

  /** Connects now, unless it is connected, on its way, or refused for good. */
  open() {
    if (!this.#line && this.state !== "refused") this.#dial(false);
  }

  /** @param {boolean} isSecond */
  #dial(isSecond) {
    clearTimeout(this.#retry);
    this.#isSecond = isSecond;
    this.#heard = false;
    this.#silentBeats = 0;
    this.refusal = null;
    const first = tabStore.get("line", /** @type {Kind} */ ("socket"));
    this.kind = isSecond === (first === "socket") ? "stream" : "socket";
    const isProven = this.#proven.has(this.kind);
    const giveUp = () => this.#lose(null);
    this.#trial = setTimeout(giveUp, this.kind === "socket" && !isProven ? TRIAL_MS.short : TRIAL_MS.long);
    /** @type {Listener} */
    const listener = {
      alive: () => {
        this.#silentBeats = 0;
        clearTimeout(this.#trial);
        if (!isProven && !this.#heard) this.#trial = setTimeout(giveUp, TRIAL_MS.long);
      },
      message: (data) => this.#receive(data),
      closed: () => this.#lose(this.refusal),
    };
    const name = deviceStore.get("name", "") || undefined;
    /** @type {ClientMessage} */
    const hello = { type: "hello", protocol: PROTOCOL, key: this.#address.key, name, token: this.token || undefined };
    this.#line = (this.kind === "socket" ? socketLine : streamLine)(this.#address, hello, listener);
  }

  /**
   * Sends a command now or when the line is back. The answer may be a refusal; the promise never rejects.
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {Promise<Answer>}
   */
  async command(command, gesture) {
    if (this.state === "refused" && this.refusal) return this.refusal;
    // The server would close the socket on it, and then again each time that it was resent.
    if (!this.fits(command)) return { code: "limit", message: "That is too much to change at once. Select less." };
    const answer = this.#outbox.add(command, gesture);
    this.#flush();
    return answer;
  }

  /**
   * Whether a command that is still unanswered had failed to reach the room by the time of a welcome.
   * @param {Command} command
   * @param {{ last_seq: number }} welcome
   */
  missed(command, welcome) {
    return this.#outbox.isAfter(command, welcome.last_seq);
  }

  /** @param {Command} command */
  fits(command) {
    return new TextEncoder().encode(JSON.stringify(command)).length + ENVELOPE_BYTES <= this.#messageBytes;
  }

  /**
   * Sends what is of no use later, or nothing when the line is down.
   * @param {ClientMessage} message
   */
  tell(message) {
    if (this.online) this.#line?.send(message);
  }

  #flush() {
    if (this.online) for (const message of this.#outbox.take()) this.#line?.send(message);
    this.changed.emit();
  }

  /** @param {string | Uint8Array} data */
  #receive(data) {
    if (!this.#heard) {
      clearTimeout(this.#trial);
      this.#heard = true;
      this.#proven.add(this.kind);
      // Neither the next attempt nor this tab's next room need wait for a socket that has never worked.
      tabStore.set("line", this.#proven.has("socket") ? "socket" : "stream");
    }
    this.#silentBeats = 0;
    this.refusal = null;
    if (typeof data === "string") this.#receiveEvent(JSON.parse(data));
    else this.#receiveFrame(data);
  }

  /** @param {Uint8Array} bytes */
  #receiveFrame(bytes) {
    let frame;
    try {
      frame = this.#decoder.read(bytes);
    } catch {
      // Only a key frame mends the decoder, and joining again brings one.
      this.#lose(null);
      return;
    }
    this.frames.emit(frame);
  }

  /** @param {Event} event */
  #receiveEvent(event) {
    if (event.type === "welcome") {
      this.state = "online";
      this.joins++;
      this.#failures = 0;
      this.#messageBytes = event.limits.message_bytes;
      this.#keepToken(event.token);
      this.#outbox.rewind(event.last_seq);
      this.#outbox.withdraw(event.last_seq, (applied) => this.findStale(event, applied));
    } else if (event.type === "ack") {
      this.#outbox.answer(event.seq, { result: event.result });
    } else if (event.type === "error") {
      if (event.seq === undefined) this.refusal = event;
      else this.#outbox.answer(event.seq, event);
    }
    this.events.emit(event);
    if (["welcome", "ack", "error"].includes(event.type)) this.#flush();
  }

  /** @param {string} token */
  #keepToken(token) {
    this.token = token;
    tabStore.set(this.#tokenName, token);
  }

  /** Counts beats rather than time, so that a tab whose timers are slowed does not take that for silence. */
  #beat() {
    if (!this.#line) return;
    if (++this.#silentBeats > PATIENCE[this.online ? "online" : "joining"]) this.#lose(null);
    else this.tell({ type: "ping" });
  }

  /** @param {Refusal | null} reason */
  #lose(reason) {
    clearTimeout(this.#trial);
    this.#line?.close();
    this.#line = null;
    if (!this.#heard && !this.#isSecond) return this.#dial(true);
    if (reason && FINAL.includes(reason.code)) {
      this.state = "refused";
      this.abandoned = this.#outbox.size;
      this.#outbox.abandon(reason);
    } else {
      if (reason?.code === "replaced") {
        // A new member's commands are new to the room, so resending these might apply them twice.
        this.#keepToken("");
        this.#outbox.abandon({ code: "replaced", message: "Another tab took over, so your last edit may be missing." });
      }
      this.state = "offline";
      // The random part keeps a whole class from coming back in the same instant.
      const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest) * (0.5 + Math.random() / 2);
      this.#retry = setTimeout(() => this.open(), wait);
    }
    this.changed.emit();
  }
}
