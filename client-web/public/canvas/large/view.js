// Where a large scene's masses are on the screen, and which of its objects are to be drawn as paths.

/** @import { Mass, SceneMirror, SceneObject, Spring } from "../../scene/scene.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Looks } from "./looks.js" */

/** How far off the screen, in pixels, a link's ends may be while a coil or a slack rope between them shows. */
const MARGIN = 60;
/** How far beyond the masses, in pixels, a ring around one or a turn of a coil may reach. */
const OVERHANG = 32;
/** What each object costs as a path, where a plain link costs 1. */
const COST = { mass: 2, linkWithParts: 5, hinge: 6 };
/** In a crowded view, more hinges than this are left out. */
const MOST_HINGES = 300;

export class View {
  /** The x and y of each mass in turn, in the canvas's own pixels. Two more places are spare. */
  points = new Float64Array(0);
  /** A bit for each edge of the screen that a mass is well beyond. Ends that share a bit have no link on the screen. */
  outcodes = new Uint8Array(0);
  /** Whether no mass has an outcode. */
  isAllIn = false;
  /** Around all the points. */
  box = { left: 0, right: 0, bottom: 0, top: 0 };

  /**
   * @param {SceneMirror} scene
   * @param {Camera} camera
   * @param {{ a: number, d: number }} density The canvas's pixels for each of the camera's, across and down.
   * @param {number} reach How far from a mass, in the world, it may show.
   */
  project({ packed: { masses, shown } }, camera, { a, d }, reach) {
    const count = masses.length;
    if (this.outcodes.length !== count)
      [this.points, this.outcodes] = [new Float64Array(2 * count + 4), new Uint8Array(count)];
    const { points, outcodes } = this;
    const [xScale, yScale] = [camera.scale * a, -camera.scale * d];
    const [xOrigin, yOrigin] = [camera.screenX(0) * a, camera.screenY(0) * d];
    const margin = (MARGIN + reach * camera.scale) * a;
    const [xMost, yMost] = [camera.width * a + margin, camera.height * d + margin];
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let mass = 0; mass < count; mass++) {
      const x = xOrigin + shown[2 * mass] * xScale;
      const y = yOrigin + shown[2 * mass + 1] * yScale;
      points[2 * mass] = x;
      points[2 * mass + 1] = y;
      outcodes[mass] = (x < -margin ? 1 : x > xMost ? 2 : 0) | (y < -margin ? 4 : y > yMost ? 8 : 0);
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < bottom) bottom = y;
      if (y > top) top = y;
    }
    this.isAllIn = left >= -margin && right <= xMost && bottom >= -margin && top <= yMost;
    const out = (OVERHANG + reach * camera.scale) * a;
    this.box = { left: left - out, right: right + out, bottom: bottom - out, top: top + out };
  }

  /**
   * The part of the scene that is in view.
   * @param {SceneMirror} scene
   * @param {Looks} looks
   * @param {number} most What it may cost to draw.
   * @returns {SceneMirror | undefined} Nothing if it would cost more.
   */
  everything(scene, looks, most) {
    const { masses, springs, ends, linkLooks } = scene.packed;
    const { outcodes } = this;
    /** @type {(Mass | Spring)[]} */
    const seen = [];
    let cost = 0;
    for (let mass = 0; mass < masses.length && cost <= most; mass++) {
      if (outcodes[mass]) continue;
      seen.push(masses[mass]);
      cost += COST.mass;
    }
    for (let link = 0; link < springs.length && cost <= most; link++) {
      if (outcodes[ends[2 * link]] & outcodes[ends[2 * link + 1]]) continue;
      seen.push(springs[link]);
      cost += linkLooks[link] === looks.plainLink ? 1 : COST.linkWithParts;
    }
    const hinges = cost <= most ? this.#inView(scene, scene.objects.hinge.values()) : [];
    return cost + COST.hinge * hinges.length <= most ? this.#partOf(scene, looks, [...seen, ...hinges]) : undefined;
  }

  /**
   * The part of the scene that stands out in a crowd: what has a rare look, and the skins.
   * @param {SceneMirror} scene
   * @param {Looks} looks
   */
  exceptions(scene, looks) {
    const { hinge } = scene.objects;
    return this.#partOf(scene, looks, hinge.size > MOST_HINGES ? [] : [...hinge.values()]);
  }

  /**
   * @param {SceneMirror} scene
   * @param {Iterable<SceneObject>} objects
   */
  #inView(scene, objects) {
    const beyond = (/** @type {number} */ bits, /** @type {Mass} */ { index }) => bits & this.outcodes[index];
    return [...objects].filter((object) => !scene.massesOf(object).reduce(beyond, ~0));
  }

  /**
   * Some objects, with those that are always paths. It is good for one frame.
   * @param {SceneMirror} scene
   * @param {Looks} looks
   * @param {SceneObject[]} objects
   */
  #partOf(scene, { rareMasses, rareLinks }, objects) {
    const { settings, packed } = scene;
    const always = [
      rareMasses.indices.map((index) => packed.masses[index]),
      rareLinks.indices.map((index) => packed.springs[index]),
      this.#inView(scene, scene.objects.skin.values()),
      scene.masses.get(settings.centre ?? -1) ?? [],
    ];
    return scene.partWith(objects.concat(...always));
  }
}
