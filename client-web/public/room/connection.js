// The client's side of the room protocol. It keeps its state across reconnects: see "Reconnecting" in docs/protocol.md.

import { Signal } from "../common/signal.js";
import { deviceStore, tabStore } from "../common/storage.js";
import { FrameDecoder } from "../protocol/frames.js";
import { PROTOCOL } from "../protocol/tables.js";
import { Outbox } from "./outbox.js";
import { Reconnector } from "./reconnect.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage, Code, Command, Event, Target } from "../protocol/types.js" */
/** @import { Answer, Refusal } from "./outbox.js" */

/** @type {Code[]} Errors after which reconnecting is pointless, since it would fail in the same way. */
const FINAL = ["bad_key", "bad_protocol", "bad_request", "not_found", "limit", "moved"];
/** Bytes to allow for the message that wraps a command. */
const ENVELOPE_BYTES = 100;

export class Connection {
  /** @type {"connecting" | "online" | "offline" | "refused"} */
  state = "connecting";
  /** @type {Refusal | null} The last error with no `seq`, which is the reason if the connection closes next. */
  refusal = null;
  token;
  /** Commands that were waiting when the room turned this page away. */
  abandoned = 0;
  /** How many welcomes there have been. */
  joins = 0;
  /**
   * After a reconnect, picks the queued commands that would overwrite newer edits, so that they are not sent.
   * @type {(welcome: Extract<Event, { type: "welcome" }>, applied: Command[]) => (command: Command) => boolean}
   */
  findStale = () => () => false;
  /** @type {(target: Target) => boolean} Whether the room still has an object. */
  exists = () => true;

  /** @type {Signal<Event>} */
  events = new Signal();
  /** @type {Signal<Frame>} */
  frames = new Signal();
  /** @type {Signal<Refusal>} A `measure` asked for too much. The connection stays open. */
  declined = new Signal();
  /** The state, or the number of unanswered commands. */
  changed = new Signal();

  #address;
  #tokenName;
  #outbox = new Outbox();
  #decoder = new FrameDecoder();
  #reconnector;
  #messageBytes = Number.POSITIVE_INFINITY;

  /** @param {Address} address */
  constructor(address) {
    this.#address = address;
    this.#tokenName = `token.${address.id}.${address.key}`;
    this.token = tabStore.get(this.#tokenName, "");
    this.#reconnector = new Reconnector(address, {
      hello: () => this.#hello(),
      message: (data) => this.#receive(data),
      lost: (closed) => this.#lose(closed ? this.refusal : null),
    });
  }

  /** The transport in use, or being tried. */
  get kind() {
    return this.#reconnector.kind;
  }

  get online() {
    return this.state === "online";
  }

  get unanswered() {
    return this.#outbox.size;
  }

  /** The unanswered commands that have been undone since. */
  get undone() {
    return this.#outbox.undone;
  }

  /**
   * Whether an unanswered command has left something to undo, or to redo.
   * @param {"undo" | "redo"} type
   */
  mayStep(type) {
    return this.#outbox.pendingUndo[type].some((edit) => edit > 0 || type === "redo");
  }

  /** Connects now, unless it is connected, on its way, or refused for good. */
  open() {
    this.#reconnector.open();
  }

  /** @returns {ClientMessage} */
  #hello() {
    this.refusal = null;
    const name = deviceStore.get("name", "") || undefined;
    return { type: "hello", protocol: PROTOCOL, key: this.#address.key, name, token: this.token || undefined };
  }

  /**
   * Sends a command now or after reconnecting. The answer may be a refusal; the promise never rejects.
   * @param {Command} command
   * @param {number} [gesture]
   * @returns {Promise<Answer>}
   */
  async command(command, gesture) {
    if (this.state === "refused" && this.refusal) return this.refusal;
    // The server would close the connection on it, and then again each time that it was resent.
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
   * Sends a message that gets no answer, such as a cursor. While offline it is dropped, not queued.
   * @param {ClientMessage} message
   */
  send(message) {
    if (this.online && !(message.type === "drag" && this.#outbox.holdBack(message))) this.#reconnector.send(message);
  }

  #flush() {
    if (this.online) for (const message of this.#outbox.take()) this.#reconnector.send(message);
    this.changed.emit();
  }

  /** @param {string | Uint8Array} data */
  #receive(data) {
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
      // Only a key frame resets the decoder, and the server sends one after a reconnect.
      this.#reconnector.drop();
      return;
    }
    this.frames.emit(frame);
  }

  /** @param {Event} event */
  #receiveEvent(event) {
    if (event.type === "welcome") {
      this.state = "online";
      this.joins++;
      this.#reconnector.welcomed();
      this.#messageBytes = event.limits.message_bytes;
      this.#keepToken(event.token);
      this.#outbox.rewind(event.last_seq, (applied) => this.findStale(event, applied));
    } else if (event.type === "ack") {
      this.#outbox.answer(event.seq, { result: event.result }, this.exists);
    } else if (event.type === "error") {
      if (event.seq !== undefined) this.#outbox.answer(event.seq, event, this.exists);
      // Before the welcome, `limit` is a full room. After it, the room has only turned a `measure` down.
      else if (event.code === "limit" && this.online) this.declined.emit(event);
      else this.refusal = event;
    }
    this.events.emit(event);
    if (["welcome", "ack", "error"].includes(event.type)) this.#flush();
  }

  /** @param {string} token */
  #keepToken(token) {
    this.token = token;
    tabStore.set(this.#tokenName, token);
  }

  /**
   * @param {Refusal | null} reason
   * @returns {boolean} Whether to reconnect.
   */
  #lose(reason) {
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
    }
    this.changed.emit();
    return this.state === "offline";
  }
}
