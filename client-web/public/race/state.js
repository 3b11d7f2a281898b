// What the parts of the page know of the race: the server's last word on it, brought up to the instant that is drawn.

import { courseOf, entrantsOf, runningOrder } from "../scene/race.js";
import { idsOf } from "../scene/scene.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { Id, Race } from "../protocol/types.js" */
/** @import { Entrant } from "../scene/race.js" */

export class RaceState {
  #editor;
  #toldAt = performance.now();

  /** @param {RoomState} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.room.applied.on(({ type }) => {
      if (type === "race") this.#toldAt = performance.now();
    });
  }

  get course() {
    return courseOf(this.#editor.scene);
  }

  /** @returns {Race["phase"]} */
  get phase() {
    return this.#editor.room.race?.phase ?? "ready";
  }

  get isOn() {
    return this.phase === "countdown" || this.phase === "running";
  }

  /** The last race, if it has ended with places. */
  get results() {
    return this.phase === "finished" || this.phase === "stopped" ? this.#editor.room.race : null;
  }

  /** Whether the machines stand on the start line, and nothing has run. */
  get isLinedUp() {
    const { at_start, running } = this.#editor.room.status;
    return at_start && !running;
  }

  /** Real seconds until the start. */
  get countdown() {
    return Math.max((this.#editor.room.race?.countdown ?? 0) - (performance.now() - this.#toldAt) / 1000, 0);
  }

  /** Simulated seconds since the start. */
  get clock() {
    const { race, motion } = this.#editor.room;
    if (this.phase === "running") return Math.max(motion.shownTime, 0);
    return this.isLinedUp ? 0 : (race?.clock ?? 0);
  }

  get order() {
    return runningOrder(this.#editor.scene);
  }

  /** The machine that this member drives or, failing that, the last that they entered. */
  get own() {
    const { room, scene } = this.#editor;
    const machines = entrantsOf(scene);
    const driven = room.taken.find(({ member }) => member === room.myId)?.id;
    return (
      machines.find(({ masses }) => masses.some(({ id }) => id === driven)) ??
      machines.findLast(({ entrant }) => entrant.member === room.myId)
    );
  }

  /**
   * The member who drives an entrant.
   * @param {Id} id
   */
  driverOf(id) {
    const { room, scene } = this.#editor;
    const masses = new Set(idsOf(entrantsOf(scene).find(({ entrant }) => entrant.id === id)?.masses ?? []));
    return room.taken.find((taken) => masses.has(taken.id))?.member;
  }

  get mayEnter() {
    return this.#editor.may(this.course?.closed ? "host" : "play");
  }

  /** @param {Entrant} entrant */
  mayChange({ member, locked }) {
    const editor = this.#editor;
    if (locked || this.course?.closed) return editor.may("host");
    return editor.canEdit || (editor.may("play") && member === editor.room.myId);
  }
}
