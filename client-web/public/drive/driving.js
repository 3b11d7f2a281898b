// This member's part in driving: which machine is theirs, and which keys they hold. The room says who has what.

import { sentence } from "../common/text.js";
import { editsIn } from "../scene/kinds.js";
import { machinesOf } from "../scene/machines.js";
import { courseOf, entrantsOf } from "../scene/race.js";
import { isEdit, isSnapshot } from "../scene/scene.js";

/** @import { Commands, Network, Notifier, RoomState, Selecting } from "../editor/interfaces.js" */
/** @import { Delta, Id } from "../protocol/types.js" */
/** @import { Key, Machine } from "../scene/machines.js" */

/** The properties that decide what the machines are. Most edits set none, and need no new search of the scene. */
const DECISIVE = /^(fixed|name|broken|motor_speed|contacts|a|b|pivot|masses)$|_key$/;

/** @param {Delta} change */
function mayChangeMachines(change) {
  const patches = change.type === "set_settings" ? [change.settings] : editsIn(change)?.edits;
  return !patches || patches.some((patch) => Object.keys(patch).some((name) => DECISIVE.test(name)));
}

export class Driving {
  #editor;
  /** @type {Machine[] | undefined} */
  #machines;
  /** @type {Map<string | number, Key>} By the keyboard's key or the pointer that holds it, as several may hold one. */
  #held = new Map();
  #sent = "";
  /** @type {Machine | undefined} The one that the room has been asked for. */
  #asked;
  /** @type {Id | undefined} The mass by which the last machine was taken. */
  #last;
  /** Whether this member was driving when the room last said. */
  #wasDriving = false;

  /** @param {RoomState & Commands & Notifier & Selecting & Network} editor */
  constructor(editor) {
    this.#editor = editor;
    const { room } = editor;
    const noteTaken = () => {
      const taken = room.taken.find(({ member }) => member === room.myId);
      this.#wasDriving = Boolean(taken);
      this.#last = taken?.id ?? this.#last;
    };
    noteTaken();
    room.applied.on((event) => {
      if (isSnapshot(event) || (isEdit(event) && event.changes.some(mayChangeMachines))) this.#machines = undefined;
      if (event.type === "machines") noteTaken();
      if (event.type === "welcome") this.#resume();
      // The room lets go of the keys of a member whose rights change.
      if (event.type === "member" && event.member.id === room.myId) this.#resend();
    });
    addEventListener("blur", () => this.releaseAll());
    document.addEventListener("visibilitychange", () => this.releaseAll());
  }

  get machines() {
    this.#machines ??= machinesOf(this.#editor.scene);
    return this.#machines;
  }

  /** The machine that this member drives, or has just asked for. */
  get mine() {
    const { room } = this.#editor;
    return this.#asked ?? this.#machineAt(room.taken.find(({ member }) => member === room.myId)?.id);
  }

  get selected() {
    const { involvedMasses } = this.#editor;
    return this.machines.find(({ masses }) => involvedMasses.some((mass) => masses.has(mass)));
  }

  /** The machines that this member could take, the likeliest first. */
  get free() {
    if (!this.#editor.may("play")) return [];
    const free = this.machines.filter((machine) => !this.driverOf(machine));
    const [selected, last] = [this.selected, this.#machineAt(this.#last)];
    /** @param {Machine} machine */
    const rank = (machine) => {
      const member = this.entrantOf(machine)?.member;
      return [machine === selected, machine === last, member === this.#editor.room.myId, !member, true].indexOf(true);
    };
    const ranked = free.map((machine) => ({ machine, rank: rank(machine) }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ machine }) => machine);
  }

  /**
   * The entrant of a race that a machine is, if it is one.
   * @param {Machine} machine
   */
  entrantOf(machine) {
    return entrantsOf(this.#editor.scene).find(({ body }) => machine.masses.has(body[0]))?.entrant;
  }

  /** @param {Machine} machine */
  driverOf({ masses }) {
    const { room, scene } = this.#editor;
    const taken = room.taken.find(({ id }) => [scene.masses.get(id)].some((mass) => mass && masses.has(mass)));
    return taken && room.members.get(taken.member);
  }

  /** @param {Key} key */
  isHeld(key) {
    return [...this.#held.values()].includes(key);
  }

  /**
   * Takes the first of some machines that nobody else has got to first.
   * @param {Machine[]} machines
   */
  async take([machine, ...others]) {
    const editor = this.#editor;
    // A command would wait for the connection, and take the machine long after it was wanted.
    if (!machine || !editor.connection.online) return;
    this.#asked = machine;
    editor.refresh();
    const answer = await editor.connection.command({ type: "take", id: machine.body[0].id });
    if (this.#asked !== machine) return;
    this.#asked = undefined;
    if (!("result" in answer)) {
      if (answer.code === "held" && others.length > 0) this.take(others);
      else editor.notify(sentence(answer.message));
    }
    editor.refresh();
  }

  /** Takes the selected machine if that is free, or else the next free one after this member's. */
  takeAnother() {
    const { machines, free, selected, mine } = this;
    const after = mine ? machines.indexOf(mine) + 1 : 0;
    const next = [selected, ...machines.slice(after), ...machines.slice(0, after)];
    this.take(next.flatMap((machine) => (machine && free.includes(machine) ? machine : [])));
  }

  giveUp() {
    this.releaseAll();
    this.#asked = undefined;
    this.#wasDriving = false;
    this.#editor.run({ type: "take", id: null });
  }

  /** Sets a paused room running, unless someone else may have paused it part of the way through. */
  start() {
    const { room, scene, connection } = this.#editor;
    const { running, at_start } = room.status;
    if (running || !connection.online) return;
    const [isAlone, phase] = [room.others.length === 0, room.race?.phase ?? "ready"];
    // Play starts a race, for which others may not be ready. At its finish, people are still pressing keys.
    const suitsRace = isAlone && phase !== "countdown" && (at_start || phase === "ready" || phase === "running");
    if (courseOf(scene) ? suitsRace : at_start || isAlone) this.#editor.run({ type: "play" });
  }

  /**
   * Holds a key, and first takes a machine that has it if this member has none.
   * @param {string | number} source
   * @param {Key} key
   */
  press(source, key) {
    if (!this.mine) this.take(this.free.filter(({ keys }) => keys.has(key)));
    if (this.mine?.keys.has(key)) this.start();
    this.#held.set(source, key);
    this.#send();
  }

  /**
   * @param {string | number} source
   * @returns {boolean} Whether it held a key.
   */
  release(source) {
    const held = this.#held.delete(source);
    this.#send();
    return held;
  }

  releaseAll() {
    this.#held.clear();
    this.#send();
  }

  /** @param {Id | undefined} id */
  #machineAt(id) {
    const mass = id === undefined ? id : this.#editor.scene.masses.get(id);
    return mass && this.machines.find(({ masses }) => masses.has(mass));
  }

  #send() {
    const held = [...new Set(this.#held.values())].sort();
    if (String(held) === this.#sent) return;
    this.#sent = String(held);
    this.#editor.connection.send({ type: "keys", held });
    this.#editor.changed.emit();
  }

  #resend() {
    this.#sent = "";
    this.#send();
  }

  /** The room freed the machine and let go of the keys when the connection was lost. */
  #resume() {
    const machine = this.#wasDriving && this.#machineAt(this.#last);
    if (machine && this.#editor.may("play")) this.take([machine]);
    this.#wasDriving = false;
    this.#resend();
  }
}
