// Points the camera at a machine: at one's own from the moment of taking it, and at anyone's on request.

import { followerOf } from "../editor/follow.js";
import { courseOf } from "../scene/race.js";

/** @import { Canvas, RoomState, Selecting, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { Id } from "../protocol/types.js" */
/** @import { Driving } from "./driving.js" */

export class MachineCamera {
  #driving;
  #follower;
  #scene;
  /** @type {Id} A mass of the machine that is followed. */
  #followed = 0;
  #subject = () => {
    const mass = this.#scene.masses.get(this.#followed);
    return this.#driving.machines.find(({ masses }) => mass && masses.has(mass))?.body ?? [];
  };

  /**
   * @param {Ui<Canvas & RoomState & Selecting & ToolState>} ui
   * @param {Driving} driving
   */
  constructor(ui, driving) {
    const { editor } = ui;
    this.#driving = driving;
    this.#scene = editor.scene;
    this.#follower = followerOf(editor);
    /** @type {Id | undefined} */
    let driven;
    ui.watch(() => {
      const { mine } = driving;
      const before = driven;
      driven = mine?.body[0].id;
      // Something else, such as a teacher's view, may have the camera already.
      const isFree = this.isFollowing || !(this.#follower.subject || editor.viewpoint.following);
      if (driven !== before && isFree) {
        if (mine && mine === this.#likeliest) this.#follow(mine.body[0].id);
        else this.#follower.stop(this.#subject);
      }
      if (this.isFollowing && this.#subject().length === 0) this.#follower.stop(this.#subject);
    });
  }

  get isFollowing() {
    return this.#follower.subject === this.#subject;
  }

  get canFollow() {
    return Boolean(this.#likeliest);
  }

  toggle() {
    const machine = this.#likeliest;
    if (this.isFollowing) this.#follower.stop(this.#subject);
    else if (machine) this.#follow(machine.body[0].id);
  }

  get #likeliest() {
    // A race has a camera of its own.
    if (courseOf(this.#scene)) return undefined;
    const driving = this.#driving;
    const driven = driving.machines.filter((machine) => driving.driverOf(machine));
    return [driving.mine, driving.selected, ...driven, ...driving.machines].find((one) => one && !one.isAnchored);
  }

  /** @param {Id} mass */
  #follow(mass) {
    this.#followed = mass;
    this.#follower.follow(this.#subject);
  }
}
