// Makes objects. They show at once as outlines, and can be built on before the server has answered.

import { radiusOf } from "../scene/geometry.js";
import { propertiesOf } from "../scene/kinds.js";
import { isLocked } from "../scene/locks.js";
import { massAt, nearestMass } from "../scene/picking.js";
import { isSolid } from "../scene/solids.js";
import { springsOn } from "../scene/structure.js";
import { placeInside } from "../scene/walls.js";

/** @import { Command, HingePatch, Id, MassPatch, Move, ObjectKind, Point, SkinPatch, SpringPatch, Target } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Commands, Network, Notifier, RoomState, Selecting } from "./interfaces.js" */

/**
 * A mass that the room does not have yet.
 * @typedef {object} PendingMass
 * @property {number} shownX
 * @property {number} shownY
 * @property {number} radius
 * @property {boolean} fixed
 * @property {MassPatch} [values] Where it differs from the scene's values for a new mass.
 * @property {Id} [id] Set once the room has it.
 * @property {string} [ref] What commands call it until then. Set once it has been asked for.
 */
/** @typedef {Mass | PendingMass} SpringEnd */

/**
 * @typedef {object} BuildPlan
 * @property {PendingMass[]} masses
 * @property {{ from: SpringEnd, to: SpringEnd, values?: SpringPatch }[]} springs With no `values`, a link is drawn by
 *   hand, and is solid if the scene's contacts are.
 * @property {{ a: SpringEnd, pivot: SpringEnd, b: SpringEnd, values: HingePatch }[]} [hinges]
 * @property {{ masses: SpringEnd[], values: SkinPatch }[]} [skins]
 * @property {Move} [lift] Moves what is there already, to make room.
 * @property {boolean} [stacks] It may join masses that are joined already.
 * @property {boolean} [rods] Its hand-drawn links are rods.
 */

/** @param {SpringEnd} end */
const target = (end) => end.id ?? String(/** @type {PendingMass} */ (end).ref);

export class Builder {
  /** @type {Id | undefined} The last link of the latest plan, if that was drawn by hand. It may have closed a loop. */
  lastLink;
  #editor;
  /** Of several builds that await their answers, only the last selects what it made. */
  #selecting = 0;
  /** @type {Map<BuildPlan, Command>} */
  #unanswered = new Map();
  #refs = 0;

  /** @param {RoomState & Commands & Notifier & Selecting & Network} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /** The plans that the server has not confirmed yet, and that have not been undone. */
  get unconfirmed() {
    const { undone } = this.#editor.connection;
    return new Set([...this.#unanswered].flatMap(([plan, command]) => (undone.has(command) ? [] : [plan])));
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
      massAt(this.#editor.scene, pointer, pointer.reach, { skips: (mass) => mass === except }) ??
      nearestMass(
        this.pendingMasses.filter((mass) => mass !== except),
        pointer,
        pointer.reach,
      )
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
   * Asks for a plan, as one edit. A link to a mass that turns out to be gone is left out.
   * @param {BuildPlan} plan
   * @returns {Promise<Id[]>} What was made.
   */
  async build(plan) {
    const editor = this.#editor;
    const { masses, hinges, skins } = plan;
    if (!plan.stacks) plan.springs = this.#withoutStacked(plan);
    const { springs } = plan;
    if (masses.length + springs.length === 0 && !hinges && !skins) return [];
    for (const mass of masses) mass.ref = `m${this.#refs++}`;
    const command = this.#commandFor(plan);
    this.#unanswered.set(plan, command);
    editor.refresh();
    const result = await editor.run(command);
    const ids = (result ? (result.results ?? [result]) : []).flatMap(({ id }) => id ?? []);
    for (const [index, mass] of masses.entries()) mass.id = ids[index];
    this.lastLink = springs.some(({ values }) => !values) ? ids.at(-1) : undefined;
    this.#unanswered.delete(plan);
    editor.refresh();
    return ids;
  }

  /**
   * A plan's links, except those between masses that are joined already. A second link would be hidden by the first, so
   * it is only offered.
   * @param {BuildPlan} plan
   */
  #withoutStacked({ masses, springs, rods }) {
    /** @type {(a: Target, b: Target) => string} */
    const pair = (a, b) => String([a, b].sort());
    /** @param {BuildPlan["springs"][number]} spring */
    const pairOf = ({ from, to }) => pair(target(from), target(to));
    const fresh = new Set(masses);
    const between = springs.filter(({ from, to }) => !fresh.has(from) && !fresh.has(to));
    if (between.length === 0) return springs;
    const joined = new Set([...this.unconfirmed].flatMap((plan) => plan.springs.map(pairOf)));
    const { scene } = this.#editor;
    const starts = between.flatMap(({ from }) => scene.masses.get(from.id ?? 0) ?? []);
    for (const { a, b, parts } of springsOn(scene, starts)) if (!parts.broken) joined.add(pair(a, b));
    const stacked = between.filter((spring) => joined.has(pairOf(spring)));
    if (stacked.length === 0) return springs;
    const run = () => this.buildAndSelect({ masses: [], springs: stacked, rods, stacks: true });
    this.#editor.notify("Those masses are joined already.", { action: { label: "Add another link", run } });
    return springs.filter((spring) => !stacked.includes(spring));
  }

  /**
   * @param {BuildPlan} plan
   * @returns {Command}
   */
  #commandFor({ masses, springs, hinges = [], skins = [], lift, rods }) {
    /** @type {SpringPatch} */
    const byHand = rods ? { kind: "rod", solid: true } : isSolid(this.#editor.scene.settings) ? { solid: true } : {};
    /** @type {Command[]} */
    const commands = [];
    for (const { shownX: x, shownY: y, fixed, ref, values = {} } of masses)
      commands.push({ type: "add_mass", ...this.#unlocked("mass", values), ref, x, y, fixed });
    if (lift) commands.push({ type: "move", ...lift });
    for (const { from, to, values = byHand } of springs)
      commands.push({ type: "add_spring", a: target(from), b: target(to), ...this.#unlocked("spring", values) });
    for (const { a, pivot, b, values } of hinges)
      commands.push({
        type: "add_hinge",
        a: target(a),
        pivot: target(pivot),
        b: target(b),
        ...this.#unlocked("hinge", values),
      });
    for (const { masses, values } of skins)
      commands.push({ type: "add_skin", masses: masses.map(target), ...this.#unlocked("skin", values) });
    return commands.length === 1 ? commands[0] : { type: "batch", commands };
  }

  /**
   * The values that this member may set. A lesson's locks leave the others as the scene has them for new objects.
   * @template {object} T
   * @param {ObjectKind} kind
   * @param {T} values
   */
  #unlocked(kind, values) {
    const editor = this.#editor;
    /** @param {[string, unknown]} entry */
    const isFree = ([name]) => editor.may("host") || !isLocked(editor.scene.settings, propertiesOf(kind)[name], []);
    return /** @type {T} */ (Object.fromEntries(Object.entries(values).filter(isFree)));
  }

  /**
   * Builds a plan and selects it, unless something else has been selected in the meantime.
   * @param {BuildPlan} plan
   */
  async buildAndSelect(plan) {
    const editor = this.#editor;
    editor.select([]);
    const turn = ++this.#selecting;
    const ids = await this.build(plan);
    if (turn === this.#selecting && editor.selection.size === 0) editor.select(ids);
  }
}
