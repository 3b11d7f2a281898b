// The client's side of the room protocol. It keeps its state across reconnects: see "Reconnecting" in docs/protocol.md.

import { Signal } from "../common/signal.js";
import { KIND, readCompactEvent } from "../protocol/compact.js";
import { FrameDecoder } from "../protocol/frames.js";
import { PresenceDecoder } from "../protocol/presence.js";
import { PROTOCOL } from "../protocol/tables.js";
import { randomText } from "./identity.js";
import { Reconnector } from "./reconnect.js";
import { staleTest } from "./stale-edits.js";

/** @import { CompactEvent } from "../protocol/compact.js" */
/** @import { Frame } from "../protocol/frames.js" */
/** @import { ClientMessage, Code, Command, Event, Target } from "../protocol/types.js" */
/** @import { Answer, Outbox, Refusal } from "./outbox.js" */
/** @import { TabAddress } from "./reconnect.js" */
/** @import { Seen } from "./stale-edits.js" */
/** @typedef {Pick<Outbox, "size" | "add" | "holdBack" | "rewind" | "take" | "answer" | "abandon">} Queue */

/** @type {Code[]} Errors after which reconnecting is pointless, since it would fail in the same way. */
const FINAL = ["bad_key", "bad_protocol", "bad_request", "not_found", "limit", "moved"];
/** Bytes to allow for the message that wraps a command. */
const ENVELOPE_BYTES = 140;

/** @template {Queue} [O=Queue] */
export class RoomClient {
  /** @type {"connecting" | "online" | "offline" | "refused"} */
  state = "connecting";
  /** @type {Refusal | null} The last error with no `seq`, which is the reason if the connection closes next. */
  refusal = null;
  token;
  /** Commands that were waiting when the room turned this page away. */
  abandoned = 0;
  /** How many welcomes there have been. */
  joins = 0;
  /** @type {Seen | undefined} The room as this page last saw it. */
  seen;

  /** @type {Signal<Event>} */
  events = new Signal();
  /** @type {Signal<Frame>} */
  frames = new Signal();
  /** @type {Signal<Refusal>} A `measure` asked for too much. The connection stays open. */
  declined = new Signal();
  /** The state, or the number of unanswered commands. */
  changed = new Signal();

  /** @protected */
  address;
  /** @protected */
  outbox;
  #name;
  #decoder = new FrameDecoder();
  #presence = new PresenceDecoder();
  /** Whether the server has agreed to the compact messages. One from before those has not. */
  #compact = false;
  /** @type {Uint8Array[]} What has come so far of a compact event. */
  #pieces = [];
  /** @type {Extract<Event, { type: "welcome" | "snapshot" }> | undefined} One whose scene is still to come. */
  #withoutScene;
  #reconnector;
  #messageBytes = Number.POSITIVE_INFINITY;

  /**
   * @param {TabAddress} address
   * @param {{ token: string, name?: string }} member
   * @param {O} outbox
   */
  constructor(address, { token, name }, outbox) {
    this.address = address;
    this.token = token;
    this.#name = name;
    this.outbox = outbox;
    this.#reconnector = new Reconnector(address, {
      hello: () => this.hello(),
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
    return this.outbox.size;
  }

  /** Connects now, unless it is connected, on its way, or refused for good. */
  open() {
    this.#reconnector.open();
  }

  /** @param {boolean} suspended Whether to close the connection and keep it closed, or to open it. */
  suspend(suspended) {
    this.#reconnector.suspended = suspended;
    if (suspended) this.#reconnector.drop();
    else this.open();
  }

  /**
   * Closes the connection for good.
   * @param {Refusal} reason The answer to each command that has none yet.
   */
  close(reason) {
    this.#reconnector.stop();
    this.#refuse(reason);
    this.notify();
  }

  /**
   * @protected
   * @returns {Extract<ClientMessage, { type: "hello" }>}
   */
  hello() {
    this.refusal = null;
    this.#pieces = [];
    const { key } = this.address;
    return { type: "hello", protocol: PROTOCOL, key, name: this.#name, token: this.token, compact: true };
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
    const answer = this.outbox.add(command, gesture);
    this.flush();
    return answer;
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
    if (this.online && !(message.type === "drag" && this.outbox.holdBack(message))) this.#reconnector.send(message);
  }

  /** @protected */
  flush() {
    if (this.online) for (const message of this.outbox.take()) this.#reconnector.send(message);
    this.notify();
  }

  /** @protected */
  notify() {
    this.changed.emit();
  }

  /** @protected */
  reconnect() {
    this.#reconnector.drop();
  }

  /** @param {string | Uint8Array} data */
  #receive(data) {
    this.refusal = null;
    if (typeof data === "string") this.#assemble(JSON.parse(data));
    else if (this.#compact) this.#receiveBinary(data[0], data.subarray(1));
    else this.#receiveFrame(data);
  }

  /**
   * @param {number} kind One that is not known here is ignored.
   * @param {Uint8Array} bytes
   */
  #receiveBinary(kind, bytes) {
    if (kind === KIND.frame) this.#receiveFrame(bytes);
    else if (kind === KIND.presence) this.#receiveEvent(this.#presence.read(bytes));
    else if (kind === KIND.eventPiece) this.#pieces.push(bytes);
    else if (kind === KIND.event) this.#assemble(readCompactEvent([...this.#pieces.splice(0), bytes]));
  }

  /**
   * Holds a `welcome` or a `snapshot` back until it has its scene.
   * @param {CompactEvent} event
   */
  #assemble(event) {
    if (event.type === "welcome") this.#compact = "compact" in event;
    if (event.type === "scene") {
      const held = this.#withoutScene;
      if (held) this.#receiveEvent({ ...held, scene: event.scene });
    } else if ((event.type === "welcome" || event.type === "snapshot") && !event.scene) this.#withoutScene = event;
    else this.#receiveEvent(event);
  }

  /** @param {Uint8Array} bytes */
  #receiveFrame(bytes) {
    let frame;
    try {
      frame = this.#decoder.read(bytes);
    } catch {
      // Only a key frame resets the decoder, and the server sends one after a reconnect.
      this.reconnect();
      return;
    }
    this.frames.emit(frame);
  }

  /** @param {Event} event */
  #receiveEvent(event) {
    /** @param {Target} target */
    const exists = (target) => Boolean(this.seen?.scene.get(Number(target)));
    if (event.type === "welcome") {
      this.state = "online";
      this.joins++;
      this.#reconnector.welcomed();
      this.#messageBytes = event.limits.message_bytes;
      const seen = this.seen;
      if (seen) this.outbox.rewind(event.last_seq, (applied) => staleTest(seen, event, applied));
    } else if (event.type === "ack") {
      this.outbox.answer(event.seq, { result: event.result }, exists);
    } else if (event.type === "error") {
      if (event.seq !== undefined) this.outbox.answer(event.seq, event, exists);
      // Before the welcome, `limit` is a full room. After it, the room has only turned a `measure` down.
      else if (event.code === "limit" && this.online) this.declined.emit(event);
      else this.refusal = event;
    }
    this.#presence.note(event);
    this.events.emit(event);
    if (["welcome", "ack", "error"].includes(event.type)) this.flush();
  }

  /**
   * @param {Refusal | null} reason
   * @returns {boolean} Whether to reconnect.
   */
  #lose(reason) {
    // The server may have stopped waiting for an early socket's `hello` just as that was sent.
    const wasTooLate = this.address.early && this.joins === 0 && reason?.code === "bad_request";
    this.address.early = undefined;
    if (reason && FINAL.includes(reason.code) && !wasTooLate) {
      this.#refuse(reason);
    } else {
      // The page that took over has this one's `tab` now.
      if (reason?.code === "replaced" && this.outbox.size === 0) this.address.tab = randomText();
      this.state = "offline";
    }
    this.notify();
    return this.state === "offline";
  }

  /** @param {Refusal} reason */
  #refuse(reason) {
    this.state = "refused";
    this.refusal = reason;
    this.abandoned = this.outbox.size;
    this.outbox.abandon(reason);
  }
}
