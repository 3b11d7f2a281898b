// A room that a script has joined. docs/javascript.md describes each public member.

import { oncePerPaint } from "../common/once-per-paint.js";
import { Room } from "../room/room.js";
import { SpringroomError } from "./error.js";
import { PlainScene } from "./plain-scene.js";

/** @import { ClientMessage, Command, Event, Id } from "../protocol/types.js" */
/** @import { RoomClient } from "../room/client.js" */
/** @import { PlainMass, PlainSpring } from "./plain-scene.js" */

export class LiveRoom {
  #client;
  #room;
  #scene;
  /** Unlike a `Signal`, it keeps one listener's exception from the others, and from the connection. */
  #listeners = new EventTarget();

  /**
   * @param {RoomClient} client
   * @param {Extract<Event, { type: "welcome" }>} welcome
   */
  constructor(client, welcome) {
    this.#client = client;
    this.#room = new Room(client, welcome);
    this.#scene = new PlainScene(this.#room);
    const paint = oncePerPaint((now) => {
      if (this.#show(now)) paint();
      this.#emit("draw", this);
    });
    // A hidden tab has no animation frames.
    const update = () => (document.hidden ? this.#show(performance.now()) : paint());
    client.frames.on(update);
    let last = client.state;
    client.changed.on(() => {
      if (client.state === last) return;
      last = client.state;
      this.#emit("connection", this.connection);
    });
    let revision = -1;
    this.#room.applied.on((event) => {
      if (revision !== this.#room.scene.revision || event.type === "status") update();
      revision = this.#room.scene.revision;
      this.#emit(event.type, event);
    });
  }

  get masses() {
    return /** @type {PlainMass[]} */ (this.#scene.list("mass"));
  }

  get springs() {
    return /** @type {PlainSpring[]} */ (this.#scene.list("spring"));
  }

  get settings() {
    return { ...this.#room.scene.settings };
  }

  get time() {
    return this.#room.motion.shownTime;
  }

  get running() {
    return this.#room.status.running;
  }

  get role() {
    return this.#room.role;
  }

  get token() {
    return this.#client.token;
  }

  get members() {
    const { members, myId } = this.#room;
    return [...members.values()].map(({ id, name, role, cursor }) => ({ id, name, role, cursor, you: id === myId }));
  }

  /** @returns {"online" | "offline" | "closed"} */
  get connection() {
    return this.#client.online ? "online" : this.#client.state === "refused" ? "closed" : "offline";
  }

  get error() {
    const { state, refusal } = this.#client;
    return state === "refused" && refusal ? new SpringroomError(refusal) : null;
  }

  /** @param {Id | string} target An id or a name. */
  find(target) {
    return this.#scene.find(target);
  }

  /**
   * @param {Command} command
   * @param {{ gesture?: number }} [options]
   */
  async command(command, { gesture } = {}) {
    const answer = await this.#client.command(command, gesture);
    if ("result" in answer) return answer.result;
    throw new SpringroomError(answer);
  }

  /** @param {Exclude<ClientMessage, { type: "hello" | "command" }>} message */
  send(message) {
    if (["hello", "command"].includes(message.type))
      throw new SpringroomError({ code: "bad_request", message: "use `join` for hello, and `command` for a command" });
    this.#client.send(message);
  }

  /**
   * @param {"draw" | "connection" | Event["type"]} type
   * @param {(value: unknown) => void} listener
   * @returns {() => void} Stops listening.
   */
  on(type, listener) {
    const stopping = new AbortController();
    const call = (/** @type {globalThis.Event} */ event) => listener(/** @type {CustomEvent} */ (event).detail);
    this.#listeners.addEventListener(type, call, { signal: stopping.signal });
    return () => stopping.abort();
  }

  leave() {
    this.#client.close({ code: "unavailable", message: "this script has left the room" });
  }

  /** @param {number} now */
  #show(now) {
    const more = this.#room.show(now);
    this.#scene.move();
    return more;
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.#listeners.dispatchEvent(new CustomEvent(type, { detail }));
  }
}
