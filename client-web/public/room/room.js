// The client's copy of a room's state. Only the server's events change it.

import { Signal } from "../common/signal.js";
import { discOf } from "../scene/geometry.js";
import { Motion } from "../scene/motion.js";
import { SceneMirror } from "../scene/scene.js";
import { Wave } from "../scene/wave.js";

/** @import { ClassNews, Event, Id, Limits, Member, MemberId, Presence, Snapshot, Status, Undoable } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { RoomClient } from "./client.js" */
/** @typedef {Member & Presence & { holding: Id[], tug: boolean }} PresentMember A member, with what they show and hold. */

export class Room {
  scene;
  motion;
  wave;
  /** @type {Map<MemberId, PresentMember>} */
  members = new Map();
  /** @type {import("../protocol/types.js").TakenMachine[]} */
  taken = [];
  /** @type {import("../protocol/types.js").Race | null} */
  race = null;
  /** @type {Status} */
  status;
  /** @type {Undoable} */
  undoable = { undo: null, redo: null };
  /** @type {MemberId} */
  myId;
  /** @type {Limits} */
  limits;
  role;
  /** @type {ClassNews | null} */
  class = null;
  /** @type {import("../protocol/types.js").LessonNews | null} */
  lesson = null;
  /** @type {import("../protocol/types.js").AnswerNews | null} */
  answers = null;
  /** Whether a teacher has asked to see hidden values. Their screen may be on the projector. */
  uncovered = false;
  /** Whether a builder has asked to see the scene as a player would. */
  previewing = false;

  /**
   * An event has been applied.
   * @type {Signal<Event>}
   */
  applied = new Signal();

  /**
   * @param {RoomClient} connection
   * @param {Extract<Event, { type: "welcome" }>} welcome
   */
  constructor(connection, welcome) {
    this.scene = new SceneMirror(welcome.scene.settings);
    this.motion = new Motion(this.scene);
    this.wave = new Wave(this.scene);
    this.status = welcome.status;
    this.myId = welcome.you.id;
    this.limits = welcome.limits;
    this.role = welcome.you.role;
    this.#replace(welcome);
    connection.seen = this;
    connection.frames.on((frame) => {
      this.motion.receive(frame, performance.now());
      this.wave.advance(frame.time, this.status.running);
    });
    connection.events.on((event) => {
      this.#apply(event);
      this.wave.handleEvent(event);
      this.applied.emit(event);
    });
  }

  /**
   * Sets where the masses and the wave are shown at this instant.
   * @param {number} now
   * @returns {boolean} Whether there is more to play.
   */
  show(now) {
    const more = this.motion.show(now);
    this.wave.show(this.motion.shownTime, this.status.running);
    return more;
  }

  get isPupil() {
    return Boolean(this.class?.home);
  }

  get showsHidden() {
    return this.role === "host" && !this.previewing && (this.uncovered || !this.class);
  }

  get others() {
    return [...this.members.values()].filter((member) => member.id !== this.myId);
  }

  /** @param {MemberId | null} id */
  nameOf(id) {
    return (id && this.members.get(id)?.name) || "Someone";
  }

  /**
   * A mass as it is now. The mirror is exact while the room is paused; while it runs, frames are all there is.
   * @param {Mass} object
   */
  stateOf(object) {
    const { objectKind, id, mass, elasticity, fixed, parts } = object;
    const { vx, vy } = this.status.running ? this.motion.velocityOf(object) : object;
    const { x, y } = this.status.running ? this.motion.positionOf(object) : discOf(object);
    return { objectKind, id, x, y, vx, vy, mass, elasticity, fixed, parts };
  }

  /** @param {Event} event */
  #apply(event) {
    switch (event.type) {
      case "welcome":
        this.myId = event.you.id;
        this.role = event.you.role;
        this.limits = event.limits;
        this.members.clear();
        this.#replace(event);
        break;
      case "snapshot":
        this.#replace(event);
        break;
      case "changed":
      case "objects_changed":
        for (const change of event.changes) this.motion.settle(this.scene.apply(change));
        break;
      case "status":
        this.status = event;
        break;
      case "member":
        this.members.set(event.member.id, this.#personOf(event.member));
        if (event.member.id === this.myId) this.role = event.member.role;
        break;
      case "left":
        this.members.delete(event.member);
        break;
      case "holding":
        this.#update(event.member, { holding: event.ids, tug: event.tug });
        break;
      case "presence":
        for (const { member, ...presence } of event.members) this.#update(member, presence);
        break;
      case "class":
        this.class = event;
        break;
      case "lesson":
        this.lesson = event;
        break;
      case "answers":
        this.answers = event;
        break;
      case "race":
        this.race = event.race;
        break;
      case "machines":
        this.taken = event.taken;
        break;
      case "undoable":
        this.undoable = event;
        break;
    }
  }

  /** @param {Snapshot} snapshot */
  #replace({ scene, status, members, holdings }) {
    this.motion.settle(this.scene.replace(scene));
    this.status = status;
    this.taken = [];
    this.members = new Map(members.map((member) => [member.id, { ...this.#personOf(member), holding: [] }]));
    for (const { member, ids, tug } of holdings) this.#update(member, { holding: ids, tug });
  }

  /**
   * @param {Member} member
   * @returns {PresentMember}
   */
  #personOf(member) {
    return { holding: [], tug: false, ...this.members.get(member.id), ...member };
  }

  /**
   * @param {MemberId} id
   * @param {Partial<PresentMember>} patch
   */
  #update(id, patch) {
    const member = this.members.get(id);
    if (member) Object.assign(member, patch);
  }
}
