// The client's side of the room protocol. It keeps its state across reconnects: see "Reconnecting" in docs/protocol.md.

import { Signal } from "../common/signal.js";
import { deviceStore } from "../common/storage.js";
import { FrameDecoder } from "../protocol/frames.js";
import { PROTOCOL } from "../protocol/tables.js";
import { randomText, tokenFor } from "./identity.js";
import { Outbox } from "./outbox.js";
import { Reconnector } from "./reconnect.js";
import { staleTest } from "./stale-edits.js";
import { UnsentEdits } from "./unsent-edits.js";

/** @import { Frame } from "../protocol/frames.js" */
/** @import { Address } from "../protocol/http.js" */
/** @import { ClientMessage, Code, Command, Event, Target } from "../protocol/types.js" */
/** @import { Answer, Refusal } from "./outbox.js" */
/** @import { Seen } from "./stale-edits.js" */

/** @type {Code[]} Errors after which reconnecting is pointless, since it would fail in the same way. */
const FINAL = ["bad_key", "bad_protocol", "bad_request", "not_found", "limit", "moved"];
/** Bytes to allow for the message that wraps a command. */
const ENVELOPE_BYTES = 140;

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
  /** @type {Seen | undefined} The room as this page last saw it. */
  seen;
  /** @type {[Command, Promise<Answer>][]} The edits that a closed page left unanswered, which this one sends. */
  inherited = [];

  /** @type {Signal<Event>} */
  events = new Signal();
  /** @type {Signal<Frame>} */
  frames = new Signal();
  /** @type {Signal<Refusal>} A `measure` asked for too much. The connection stays open. */
  declined = new Signal();
  /** The state, or the number of unanswered commands. */
  changed = new Signal();

  #address;
  #unsent;
  #outbox = new Outbox();
  #decoder = new FrameDecoder();
  #reconnector;
  #messageBytes = Number.POSITIVE_INFINITY;

  /** @param {Address} address */
  constructor(address) {
    this.token = tokenFor(address);
    this.#unsent = new UnsentEdits(address);
    const left = this.#unsent.take();
    this.#address = { ...address, tab: left?.tab ?? randomText() };
    this.seen = left?.seen;
    if (left) this.inherited = this.#outbox.restore(left.outbox);
    this.#reconnector = new Reconnector(this.#address, {
      hello: () => this.#hello(),
      message: (data) => this.#receive(data),
      lost: (closed) => this.#lose(closed ? this.refusal : null),
    });
    document.addEventListener("visibilitychange", () => this.#keepUnsent());
    addEventListener("pagehide", () => this.#keepUnsent(true));
    this.#keepUnsent();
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

  /** @param {boolean} suspended Whether to close the connection and keep it closed, or to open it. */
  suspend(suspended) {
    this.#reconnector.suspended = suspended;
    if (suspended) this.#reconnector.drop();
    else this.open();
  }

  /** @returns {ClientMessage} */
  #hello() {
    this.#yieldIfTaken();
    this.refusal = null;
    const name = deviceStore.get("name", "") || undefined;
    return { type: "hello", protocol: PROTOCOL, key: this.#address.key, name, token: this.token };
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
    this.#yieldIfTaken();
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
    this.#yieldIfTaken();
    if (this.online) for (const message of this.#outbox.take()) this.#reconnector.send(message);
    this.#keepUnsent();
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
    /** @param {Target} target */
    const exists = (target) => Boolean(this.seen?.scene.get(Number(target)));
    if (event.type === "welcome") {
      this.state = "online";
      this.joins++;
      this.#reconnector.welcomed();
      this.#messageBytes = event.limits.message_bytes;
      const seen = this.seen;
      if (seen) this.#outbox.rewind(event.last_seq, (applied) => staleTest(seen, event, applied));
    } else if (event.type === "ack") {
      this.#outbox.answer(event.seq, { result: event.result }, exists);
    } else if (event.type === "error") {
      if (event.seq !== undefined) this.#outbox.answer(event.seq, event, exists);
      // Before the welcome, `limit` is a full room. After it, the room has only turned a `measure` down.
      else if (event.code === "limit" && this.online) this.declined.emit(event);
      else this.refusal = event;
    }
    this.events.emit(event);
    if (["welcome", "ack", "error"].includes(event.type)) this.#flush();
  }

  /** Stores the unanswered edits if they are at risk, unless another page has taken them over. */
  #keepUnsent(atRisk = !this.online || document.hidden) {
    this.#yieldIfTaken();
    if (atRisk && this.seen && !this.#address.copy)
      this.#unsent.keep(this.#address.tab, this.#outbox.save(), this.seen);
    else this.#unsent.forget();
  }

  #yieldIfTaken() {
    if (!this.#unsent.wasTaken) return;
    this.#unsent.forget();
    this.#outbox.abandon({ code: "nothing_to_do", message: "Another tab is saving the edits that were waiting here." });
    this.#address.tab = randomText();
    if (this.online) this.#reconnector.drop();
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
      // The page that took over has this one's `tab` now.
      if (reason?.code === "replaced" && this.#outbox.size === 0) this.#address.tab = randomText();
      this.state = "offline";
    }
    this.#keepUnsent();
    this.changed.emit();
    return this.state === "offline";
  }
}
