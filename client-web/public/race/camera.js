// Points the camera at the leader, at this member's machine, or at any entrant that they choose.

import { followerOf } from "../editor/follow.js";
import { entrantsOf } from "../scene/race.js";

/** @import { Id } from "../protocol/types.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */
/** @typedef {"leader" | "own" | "track" | Id} Shot */

/** A world that is this many times as wide as it is high is too small to see as a whole. */
const LONG = 4;

export class RaceCamera {
  /** @type {Shot | undefined} What this person last asked for. It holds for later races too. */
  #chosen;
  #editor;
  #race;
  #follower;
  #subject = () => this.#machine()?.body ?? [];

  /**
   * @param {RaceContext} editor
   * @param {RaceState} race
   */
  constructor(editor, race) {
    this.#editor = editor;
    this.#race = race;
    this.#follower = followerOf(editor);
    let before = "";
    const update = () => {
      const { width, height } = editor.scene.settings;
      const hasEntrants = race.course && editor.scene.objects.entrant.size > 0;
      const stage = !hasEntrants ? "none" : race.isOn ? "racing" : race.isLinedUp ? "lined up" : "over";
      if (stage === before) return;
      before = stage;
      // Between races on a short track, people build, and need all of it.
      if (stage === "none" || (stage === "lined up" && width < LONG * height)) this.#follower.stop(this.#subject);
      else if (this.#chosen !== "track" && !editor.viewpoint.following) this.#follower.follow(this.#subject);
    };
    editor.changed.on(update);
    update();
  }

  /** @returns {Shot} */
  get shot() {
    if (this.#follower.subject !== this.#subject) return "track";
    const wanted = this.#chosen === "track" ? "own" : (this.#chosen ?? "own");
    const isThere = wanted === "own" ? this.#race.own : typeof wanted === "number" && this.#editor.scene.has(wanted);
    return isThere ? wanted : "leader";
  }

  /** @param {Shot} shot */
  choose(shot) {
    this.#chosen = shot;
    if (shot === "track") this.#editor.viewpoint.fit();
    else this.#follower.follow(this.#subject);
  }

  #machine() {
    const { shot } = this;
    if (shot === "own") return this.#race.own;
    if (shot === "leader") return leaderOf(this.#race.order);
    return entrantsOf(this.#editor.scene).find(({ entrant }) => entrant.id === shot);
  }
}

/**
 * The first of those who are still racing or, once all have finished, the last to come in.
 * @param {RaceState["order"]} order
 */
export function leaderOf(order) {
  return order.find(({ time }) => time === null) ?? order.at(-1);
}
