// The socket to a room. It comes back by itself, as docs/protocol.md says under "Reconnecting".

import { Signal } from "../common/signal.js";
import { deviceStore, tabStore } from "../common/storage.js";
import { FrameDecoder } from "../protocol/frames.js";
import { socketUrl } from "../protocol/http.js";
import { PROTOCOL } from "../protocol/tables.js";
import { Outbox } from "./outbox.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage, Code, Command, Event } from "../protocol/types.js" */
/** @import { Answer, Refusal } from "./outbox.js" */

/** @type {Code[]} Errors before a close that trying again would only repeat. */
const FINAL = ["bad_key", "bad_protocol", "bad_request", "not_found", "limit"];
const BEAT_MS = 2500;
/** Beats of silence after which the line is dead. A welcome may be megabytes long, so it gets more. */
const PATIENCE = { online: 3, joining: 12 };
const RETRY_MS = { first: 250, longest: 5000 };
/** Room for what goes around a command in its message. */
const ENVELOPE_BYTES = 100;

export class Connection {
  /** @type {"connecting" | "online" | "offline" | "refused"} */
  state = "connecting";
  /** @type {Refusal | null} The last error with no `seq`, which is the reason if the socket closes next. */
  refusal = null;
  token;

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
  /** @type {WebSocket | null} */
  #socket = null;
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
    addEventListener("offline", () => this.#socket && this.#lose(null));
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
    if (this.#socket || this.state === "refused") return;
    clearTimeout(this.#retry);
    const socket = new WebSocket(socketUrl(this.#address));
    this.#socket = socket;
    this.#silentBeats = 0;
    this.refusal = null;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const name = deviceStore.get("name", "") || undefined;
      this.#write({ type: "hello", protocol: PROTOCOL, key: this.#address.key, name, token: this.token || undefined });
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = () => this.#lose(this.refusal);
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

  /** @param {Command} command */
  fits(command) {
    return new TextEncoder().encode(JSON.stringify(command)).length + ENVELOPE_BYTES <= this.#messageBytes;
  }

  /**
   * Sends what is of no use later, or nothing when the line is down.
   * @param {ClientMessage} message
   */
  tell(message) {
    if (this.online) this.#write(message);
  }

  /** @param {ClientMessage} message */
  #write(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #flush() {
    if (this.online) for (const message of this.#outbox.take()) this.#write(message);
    this.changed.emit();
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#silentBeats = 0;
    this.refusal = null;
    if (typeof data === "string") this.#receiveEvent(JSON.parse(data));
    else this.#receiveFrame(new Uint8Array(data));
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
      this.#failures = 0;
      this.#messageBytes = event.limits.message_bytes;
      this.#keepToken(event.token);
      this.#outbox.rewind(event.last_seq);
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
    if (!this.#socket) return;
    if (++this.#silentBeats > PATIENCE[this.online ? "online" : "joining"]) this.#lose(null);
    else this.tell({ type: "ping" });
  }

  /** @param {Refusal | null} reason */
  #lose(reason) {
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
    if (reason && FINAL.includes(reason.code)) {
      this.state = "refused";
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
