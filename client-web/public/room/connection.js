// A page's connection to a room. It is this device's member, and keeps its unanswered edits in case the page is closed.

import { deviceStore } from "../common/storage.js";
import { RoomClient } from "./client.js";
import { claimEarlySocket } from "./early-socket.js";
import { randomText, tokenFor } from "./identity.js";
import { Outbox } from "./outbox.js";
import { UnsentEdits } from "./unsent-edits.js";

/** @import { Address } from "../protocol/http.js" */
/** @import { Command } from "../protocol/types.js" */
/** @import { Answer } from "./outbox.js" */

/** @extends {RoomClient<Outbox>} */
export class Connection extends RoomClient {
  /** @type {[Command, Promise<Answer>][]} The edits that a closed page left unanswered, which this one sends. */
  inherited = [];

  #unsent;

  /** @param {Address} address */
  constructor(address) {
    const unsent = new UnsentEdits(address);
    const left = unsent.take();
    const early = claimEarlySocket();
    const tab = left?.tab ?? early?.tab ?? randomText();
    super({ ...address, tab, early }, { token: tokenFor(address) }, new Outbox());
    this.#unsent = unsent;
    this.seen = left?.seen;
    if (left) this.inherited = this.outbox.restore(left.outbox);
    document.addEventListener("visibilitychange", () => this.#keepUnsent());
    addEventListener("pagehide", () => this.#keepUnsent(true));
    this.#keepUnsent();
  }

  /** The unanswered commands that have been undone since. */
  get undone() {
    return this.outbox.undone;
  }

  /**
   * Whether an unanswered command has left something to undo, or to redo.
   * @param {"undo" | "redo"} type
   */
  mayStep(type) {
    return this.outbox.pendingUndo[type].some((edit) => edit > 0 || type === "redo");
  }

  /**
   * Whether a command that is still unanswered had failed to reach the room by the time of a welcome.
   * @param {Command} command
   * @param {{ last_seq: number }} welcome
   */
  missed(command, welcome) {
    return this.outbox.isAfter(command, welcome.last_seq);
  }

  /**
   * @override
   * @type {RoomClient["command"]}
   */
  command(command, gesture) {
    this.#yieldIfTaken();
    return super.command(command, gesture);
  }

  /**
   * @protected
   * @override
   */
  hello() {
    this.#yieldIfTaken();
    return { ...super.hello(), name: deviceStore.get("name", "") || undefined };
  }

  /**
   * @protected
   * @override
   */
  flush() {
    this.#yieldIfTaken();
    super.flush();
  }

  /**
   * @protected
   * @override
   */
  notify() {
    this.#keepUnsent();
    super.notify();
  }

  /** Stores the unanswered edits if they are at risk, unless another page has taken them over. */
  #keepUnsent(atRisk = !this.online || document.hidden) {
    this.#yieldIfTaken();
    if (atRisk && this.seen && !this.address.copy) this.#unsent.keep(this.address.tab, this.outbox.save(), this.seen);
    else this.#unsent.forget();
  }

  #yieldIfTaken() {
    if (!this.#unsent.wasTaken) return;
    this.#unsent.forget();
    this.outbox.abandon({ code: "nothing_to_do", message: "Another tab is saving the edits that were waiting here." });
    this.address.tab = randomText();
    if (this.online) this.reconnect();
  }
}
