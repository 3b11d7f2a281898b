// Sorts the objects of a large scene by how they look, so that a frame can be drawn without reading the objects.

import { MASS_PART_DEFAULTS, SPRING_PART_DEFAULTS } from "../../protocol/tables.js";
import { isSolid } from "../../scene/solids.js";
import { tensionOf } from "../../scene/tension.js";
import { nailsInGround } from "../draw-masses.js";
import { shadedLaw } from "../tints.js";
import { inkOf, NO_INK } from "./ink.js";

/** @import { PackedScene } from "../../scene/packed.js" */
/** @import { SpringParts } from "../../scene/parts.js" */
/** @import { Mass, SceneMirror, Spring } from "../../scene/scene.js" */
/** @typedef {ReturnType<typeof massLookOf>} MassLook */
/** @typedef {ReturnType<typeof linkLookOf>} LinkLook */

/** So many masses, and as many links, keep their full looks however crowded the view is. The rarest looks come first. */
const MOST_RARE = 300;
/** A mass with this many links is part of a fabric. */
const WOVEN = 3;
/** Its radius is at most this share of its shortest link, so that the links show, and at least this share of its own. */
const DOT = { ofLink: 0.2, ofRadius: 0.1 };

/** @param {Spring} link */
const mayBeGround = ({ parts }) => parts.solid || parts.style === "ground";

/** @param {Pick<Mass, "fixed" | "parts">} mass */
function massLookOf({ fixed, parts }) {
  const { shape, radius, outline, food, colour, driver, rail, locked } = parts;
  const isHidden = shape === "hidden" || (radius === 0 && outline && !food);
  return {
    isPlain: parts === MASS_PART_DEFAULTS,
    isFixed: fixed,
    isHidden,
    isNail: fixed && shape === "ball" && radius === null && !colour && !outline && !food,
    isSquare: shape === "box",
    isOutline: outline,
    isFood: food,
    hasRadius: Boolean(radius),
    /** Only paths show these, so they matter only for whether it is rare. */
    details: `${shape} ${driver} ${rail} ${locked} ${Boolean(colour)} ${parts.soft_wall === null}`,
  };
}

/** @param {SpringParts} parts */
function linkLookOf(parts) {
  const { kind, style, broken, solid, muscle, colour, one_way, locked } = parts;
  const law = shadedLaw(parts);
  return {
    kind,
    style,
    isBroken: broken,
    isSolid: solid,
    isMuscle: muscle > 0,
    pulls: tensionOf(law, 1, 2, 1) > 0,
    pushes: tensionOf(law, 1, 1, 2) < 0,
    /** Its rest length goes by more than the scene's wave. */
    hasOwnLength: parts.pull_key !== "none" || (muscle > 0 && parts.own_speed !== null),
    details: `${one_way} ${locked} ${Boolean(colour)}`,
  };
}

/**
 * Gives each different look a number.
 * @template {object} Look
 */
class LookTable {
  /** @type {Look[]} */
  all = [];
  /** @type {Map<string, number>} */
  #numbers = new Map();

  /** @param {Look} look */
  numberOf(look) {
    const key = Object.values(look).join();
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.all.push(look) - 1);
    return /** @type {number} */ (this.#numbers.get(key));
  }
}

/**
 * Which looks are rare.
 * @param {Uint16Array} looks That of each object.
 * @param {number} kinds How many different ones there are.
 * @param {number[]} never
 */
function rareAmong(looks, kinds, never) {
  const counts = new Int32Array(kinds);
  for (let i = 0; i < looks.length; i++) counts[looks[i]]++;
  const isRare = new Uint8Array(kinds);
  let room = MOST_RARE;
  for (const look of [...counts.keys()].sort((a, b) => counts[a] - counts[b])) {
    if (never.includes(look)) continue;
    room -= counts[look];
    if (room >= 0) isRare[look] = 1;
  }
  /** @type {number[]} */
  const indices = [];
  if (counts.some((count, look) => count > 0 && isRare[look]))
    for (let i = 0; i < looks.length; i++) if (isRare[looks[i]]) indices.push(i);
  return { isRare, indices };
}

/** Keeps the columns for drawing in a scene's arrays up to date. */
export class Looks {
  /** @type {LookTable<MassLook>} */
  masses = new LookTable();
  /** @type {LookTable<LinkLook>} */
  links = new LookTable();
  /** The look of a link with no parts. */
  plainLink;
  /** Each mass's largest radius as it is drawn. One that is not drawn has 0. */
  mostRadii = new Float32Array(0);
  rareMasses = rareAmong(new Uint16Array(0), 0, []);
  rareLinks = this.rareMasses;
  /** How far from a mass's middle anything is drawn, but for what has its size in pixels. */
  reach = 0;
  /** @type {Mass[]} */
  groundNails = [];

  #packed;
  #plainMasses;
  /** What `update` last went by, or nothing if an edit may have changed its results. Moving a mass does not. */
  #basis = "";
  /** Neighbours nearly always share their parts. */
  #lastMass = { fixed: false, parts: {}, look: 0, ink: NO_INK };
  #lastLink = { parts: {}, look: 0, ink: NO_INK };

  /** @param {PackedScene} packed */
  constructor(packed) {
    this.#packed = packed;
    this.plainLink = this.links.numberOf(linkLookOf(SPRING_PART_DEFAULTS));
    this.#plainMasses = [false, true].map((fixed) =>
      this.masses.numberOf(massLookOf({ fixed, parts: MASS_PART_DEFAULTS })),
    );
    for (const mass of packed.masses) this.#describeMass(mass);
    for (const link of packed.springs) this.#describeLink(link);
    packed.onUpdate = (object) =>
      object.objectKind === "mass" ? this.#describeMass(object) : this.#describeLink(object);
  }

  /** @param {Mass} mass */
  #describeMass(mass) {
    const { fixed, parts, index, radius } = mass;
    const packed = this.#packed;
    if (parts !== this.#lastMass.parts || fixed !== this.#lastMass.fixed) {
      const look = this.masses.numberOf(massLookOf(mass));
      this.#lastMass = { fixed, parts, look, ink: parts.colour ? inkOf(`#${parts.colour}`) : NO_INK };
    }
    if (packed.massLooks[index] !== this.#lastMass.look || packed.radii[index] !== radius) this.#basis = "";
    packed.massLooks[index] = this.#lastMass.look;
    packed.massInks[index] = this.#lastMass.ink;
  }

  /** @param {Spring} link */
  #describeLink({ parts, index }) {
    const packed = this.#packed;
    if (parts !== this.#lastLink.parts) {
      const look = this.links.numberOf(linkLookOf(parts));
      this.#lastLink = { parts, look, ink: parts.colour ? inkOf(`#${parts.colour}`) : NO_INK };
    }
    this.#basis = "";
    packed.linkLooks[index] = this.#lastLink.look;
    packed.linkInks[index] = this.#lastLink.ink;
    packed.thicknesses[index] = parts.thickness;
    packed.muscles[2 * index] = parts.muscle && parts.muscle * Math.cos(2 * Math.PI * parts.muscle_phase);
    packed.muscles[2 * index + 1] = parts.muscle && parts.muscle * Math.sin(2 * Math.PI * parts.muscle_phase);
  }

  /**
   * Works out what depends on the scene as a whole, if that has been edited.
   * @param {SceneMirror} scene
   */
  update(scene) {
    const { masses, springs, massLooks, linkLooks, revision } = this.#packed;
    const { settings } = scene;
    const mayShrink = settings.show_springs && !settings.collisions && !isSolid(settings);
    if (this.#basis === `${revision} ${mayShrink}`) return;
    this.#basis = `${revision} ${mayShrink}`;
    this.rareMasses = rareAmong(massLooks.subarray(0, masses.length), this.masses.all.length, this.#plainMasses);
    this.rareLinks = rareAmong(linkLooks.subarray(0, springs.length), this.links.all.length, [this.plainLink]);
    this.#sizeMasses(mayShrink);
    this.groundNails = [...nailsInGround(scene.having("spring", mayBeGround))];
    for (const { index } of this.groundNails) this.mostRadii[index] = 0;
  }

  /**
   * At their usual size the masses of a fine cloth would cover it. They shrink, unless their size is set or matters.
   * @param {boolean} mayShrink
   */
  #sizeMasses(mayShrink) {
    const { masses, springs, ends, restLengths, radii, thicknesses, massLooks, linkLooks } = this.#packed;
    if (this.mostRadii.length !== masses.length) this.mostRadii = new Float32Array(masses.length);
    const shortest = this.mostRadii.fill(Infinity);
    const links = new Int32Array(masses.length);
    const isThread = Uint8Array.from(this.links.all, ({ style }) => Number(style !== "hidden" && style !== "body"));
    let reach = 0;
    for (let link = 0; link < springs.length; link++) {
      if (thicknesses[link] > reach) reach = thicknesses[link];
      if (!isThread[linkLooks[link]]) continue;
      const length = restLengths[link] || Infinity;
      for (let end = 2 * link; end < 2 * link + 2; end++) {
        links[ends[end]]++;
        if (length < shortest[ends[end]]) shortest[ends[end]] = length;
      }
    }
    const shrinks = Uint8Array.from(this.masses.all, ({ isFixed, hasRadius }, look) =>
      Number(mayShrink && !isFixed && !hasRadius && !this.rareMasses.isRare[look]),
    );
    for (let mass = 0; mass < masses.length; mass++) {
      if (2 * radii[mass] > reach) reach = 2 * radii[mass];
      const isWoven = links[mass] >= WOVEN && shrinks[massLooks[mass]];
      shortest[mass] = isWoven ? Math.max(DOT.ofLink * shortest[mass], DOT.ofRadius * radii[mass]) : Infinity;
    }
    this.reach = reach;
  }
}
