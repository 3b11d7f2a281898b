// Makes masses and springs. They show at once as outlines, and can be built on before the server has answered.

import { SPRING_PROPERTIES } from "../protocol/tables.js";
import { radiusOf } from "../scene/geometry.js";
import { isLocked } from "../scene/locks.js";
import { massAt } from "../scene/picking.js";
import { placeInside } from "../scene/walls.js";

/** @import { Command, Id, Point } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Commands, RoomState, Selecting } from "./interfaces.js" */

/**
 * A mass that the room does not have yet.
 * @typedef {object} PendingMass
 * @property {number} shownX
 * @property {number} shownY
 * @property {number} radius
 * @property {boolean} fixed
 * @property {Id} [id] Set once the room has it.
 * @property {Promise<unknown>} [answered] Set once it has been asked for.
 */
/** @typedef {Mass | PendingMass} SpringEnd */
/** @typedef {{ masses: PendingMass[], springs: { from: SpringEnd, to: SpringEnd, stiffness?: number }[] }} BuildPlan */

export class Builder {
  /** @type {Set<BuildPlan>} */
  unconfirmed = new Set();
  /** Plans that cannot be sent until an earlier one is answered. */
  waiting = 0;
  #editor;

  /** @param {RoomState & Commands & Selecting} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /** The new masses that the server has not confirmed yet. */
  get pendingMasses() {
    return [...this.unconfirmed].flatMap((plan) => plan.masses);
  }

  /**
   * A new mass exactly at a point.
   * @param {Point} point
   * @param {boolean} [nail] Fixed, whatever the panel says.
   * @returns {PendingMass}
   */
  pendingMass({ x, y }, nail) {
    const { new_mass, new_fixed, new_radius } = this.#editor.scene.settings;
    const fixed = nail || new_fixed;
    return { shownX: x, shownY: y, fixed, radius: new_radius ?? radiusOf({ mass: new_mass, fixed }) };
  }

  /**
   * A new mass near a point: snapped to the grid, and kept inside the walls.
   * @param {Point} point
   * @param {boolean} [nail]
   */
  pendingMassNear(point, nail) {
    return this.pendingMass(
      placeInside(this.#editor.scene.settings, point, this.pendingMass(point, nail).radius),
      nail,
    );
  }

  /**
   * The mass at a point, whether the room has it yet or not.
   * @param {Point & { reach: number }} pointer
   * @param {SpringEnd} [except]
   * @returns {SpringEnd | undefined}
   */
  endAt(pointer, except) {
    return (
      massAt(this.#editor.scene.masses.values(), pointer, pointer.reach, { except }) ??
      massAt(this.pendingMasses, pointer, pointer.reach, { except })
    );
  }

  /**
   * What an end is now: the real mass once there is one, and nothing if it was deleted or refused.
   * @param {SpringEnd} end
   */
  follow(end) {
    if (end.id !== undefined) return this.#editor.scene.masses.get(end.id);
    return [...this.unconfirmed].some((plan) => plan.masses.includes(end)) ? end : undefined;
  }

  /**
   * Asks for all of a plan or none of it, as one edit.
   * @param {BuildPlan} plan
   * @returns {Promise<Id[]>} What was made.
   */
  build(plan) {
    this.unconfirmed.add(plan);
    this.#editor.refresh();
    const answered = this.#send(plan).finally(() => {
      this.unconfirmed.delete(plan);
      this.#editor.refresh();
    });
    for (const mass of plan.masses) mass.answered = answered;
    return answered;
  }

  /**
   * @param {BuildPlan} plan
   * @returns {Promise<Id[]>}
   */
  async #send({ masses, springs }) {
    // A spring to an unconfirmed mass has to wait for that mass's id.
    const ends = springs.flatMap(({ from, to }) => [from, to]);
    const earlier = ends.flatMap((end) => (end.id === undefined && "answered" in end ? [end.answered] : []));
    if (earlier.length > 0) {
      this.waiting++;
      await Promise.all(earlier);
      this.waiting--;
    }

    /** @type {Map<SpringEnd, string>} */
    const refs = new Map(masses.map((mass, index) => [mass, `m${index}`]));
    /** @type {Command[]} */
    const commands = masses.map((mass) => {
      return { type: "add_mass", ref: refs.get(mass), x: mass.shownX, y: mass.shownY, fixed: mass.fixed };
    });
    const mayStiffen =
      this.#editor.may("host") || !isLocked(this.#editor.scene.settings, SPRING_PROPERTIES.stiffness, []);
    for (const { from, to, stiffness } of springs) {
      const [a, b] = [from, to].map((end) => end.id ?? refs.get(end));
      // An end with no id and no ref is a mass that was refused. That error has been shown already.
      if (a === undefined || b === undefined) return [];
      commands.push({ type: "add_spring", a, b, stiffness: mayStiffen ? stiffness : undefined });
    }
    const result = await this.#editor.runAll(commands);
    const ids = (result ? (result.results ?? [result]) : []).flatMap(({ id }) => id ?? []);
    for (const [index, mass] of masses.entries()) mass.id = ids[index];
    return ids;
  }

  /**
   * Builds a plan and selects it, unless something else has been selected in the meantime.
   * @param {BuildPlan} plan
   */
  async buildAndSelect(plan) {
    const editor = this.#editor;
    editor.select([]);
    const ids = await this.build(plan);
    if (editor.selection.size === 0) editor.select(ids);
  }
}
