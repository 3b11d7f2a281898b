// Draws a large scene. While much of it is in view, the bulk goes straight into pixels, and only what stands out is
// drawn as paths. Zoomed in, all that is in view is. Loading this module adds that to the drawing of every scene.

import { addToGroup } from "../../common/group-by.js";
import { preferences } from "../../common/preferences.js";
import { MASS_PART_DEFAULTS } from "../../protocol/tables.js";
import { drawRings } from "../draw-masses.js";
import { lateLooks } from "../draw-scene.js";
import { shadingOfParts } from "../tints.js";
import { Fabric } from "./fabric.js";
import { inkOf, NO_INK } from "./ink.js";
import { Looks } from "./looks.js";
import { paintLinks } from "./paint-links.js";
import { paintMasses } from "./paint-masses.js";
import { Raster, SUBPIXELS } from "./raster.js";
import { displacementOf, findForces, firstLinksOf } from "./shades.js";
import { View } from "./view.js";

/** @import { PackedScene } from "../../scene/packed.js" */
/** @import { Mass, SceneMirror } from "../../scene/scene.js" */
/** @import { Camera } from "../camera.js" */
/** @import { Highlight } from "../draw-scene.js" */
/** @import { Palette } from "../palette.js" */
/** @import { Pen } from "../pen.js" */

/**
 * What the painters are given. Its arrays go by the objects' indices.
 * @typedef {object} Drawing
 * @property {SceneMirror} scene
 * @property {Palette} palette
 * @property {Raster} raster
 * @property {Looks} looks
 * @property {View} view
 * @property {Fabric} fabric
 * @property {boolean} revealing Whether hidden objects show faintly.
 * @property {number} scale The raster's pixels for each unit of the world.
 * @property {number} pixel The same for each of the camera's pixels.
 * @property {number} width That of a plain link, as the raster takes it.
 * @property {number} leastRadius In the camera's pixels.
 * @property {Float32Array | undefined} forces If links are shaded by them.
 * @property {number} usual The usual force.
 * @property {Int32Array | undefined} firstLinks If masses are shaded by their displacement.
 * @property {Int32Array} tints Room for the ink of each link.
 * @property {Int32Array} rims The inks that masses take from skins and thick bodies.
 * @property {Uint8Array} massMarks Which of `markInks` each is highlighted in, or 0.
 * @property {Uint8Array} linkMarks
 * @property {Int32Array} markInks
 */

/**
 * A view is crowded once it would cost more than the first as paths, counted in plain links, and until it would cost
 * less than the second. The gap keeps a scene that moves from switching back and forth.
 */
const CROWDED = { from: 2400, until: 1800 };

/** @type {WeakMap<PackedScene, Workspace>} */
const workspaces = new WeakMap();
/** @type {WeakMap<CanvasRenderingContext2D, Raster>} */
const rasters = new WeakMap();
/** @type {WeakMap<object[], { revision: number, indices: Int32Array }>} A selection lasts for many frames. */
const indexLists = new WeakMap();

/** What is kept from one frame of a scene to the next, so that a frame allocates nothing as large as the scene. */
class Workspace {
  view = new View();
  fabric = new Fabric();
  /** @type {WeakSet<Camera>} */
  crowded = new WeakSet();
  forces = new Float32Array(0);
  tints = new Int32Array(0);
  rims = new Int32Array(0);
  massMarks = new Uint8Array(0);
  linkMarks = new Uint8Array(0);
  /** @type {Int32Array | undefined} */
  firstLinks;
  #revision = -1;

  /** @param {PackedScene} packed */
  constructor(packed) {
    this.looks = new Looks(packed);
  }

  /** @param {SceneMirror} scene */
  update(scene) {
    const { masses, springs, revision } = scene.packed;
    this.looks.update(scene);
    if (revision !== this.#revision) {
      this.#revision = revision;
      [this.forces, this.linkMarks] = [new Float32Array(springs.length), new Uint8Array(springs.length)];
      [this.rims, this.massMarks] = [new Int32Array(masses.length), new Uint8Array(masses.length)];
      this.tints = new Int32Array(springs.length);
      this.firstLinks = undefined;
    }
    this.firstLinks =
      scene.settings.colouring === "displacement" ? (this.firstLinks ?? firstLinksOf(scene)) : undefined;
  }

  /**
   * @param {Highlight[]} highlights
   * @returns {string[]} The colour of each mark, but for 0.
   */
  mark(highlights) {
    const colours = ["", ...new Set(highlights.map(({ colour }) => colour))];
    this.massMarks.fill(0);
    this.linkMarks.fill(0);
    for (const { masses, springs, colour } of highlights) {
      this.#markAll(this.massMarks, masses, colours.indexOf(colour));
      this.#markAll(this.linkMarks, springs, colours.indexOf(colour));
    }
    return colours;
  }

  /**
   * @param {Uint8Array} marks
   * @param {{ index: number }[]} objects
   * @param {number} mark
   */
  #markAll(marks, objects, mark) {
    let known = indexLists.get(objects);
    if (known?.revision !== this.#revision) {
      known = { revision: this.#revision, indices: new Int32Array(objects.length) };
      for (let i = 0; i < objects.length; i++) known.indices[i] = objects[i].index;
      indexLists.set(objects, known);
    }
    const { indices } = known;
    for (let i = 0; i < indices.length; i++) marks[indices[i]] = mark;
  }
}

/** @param {CanvasRenderingContext2D} context */
function rasterFor(context) {
  const { width, height } = context.canvas;
  let raster = rasters.get(context);
  if (raster?.width !== width || raster.height !== height) raster = new Raster(width, height);
  rasters.set(context, raster);
  return raster;
}

/**
 * Recolours the highlighted objects among those that were drawn as paths.
 * @param {Pen} pen
 * @param {SceneMirror} part
 * @param {Workspace} workspace
 * @param {string[]} colours
 * @param {number} width
 */
function drawMarked(pen, part, { massMarks, linkMarks }, colours, width) {
  /** @type {<T extends { index: number }>(objects: Iterable<T>, marks: Uint8Array) => Map<string, T[]>} */
  const byColour = (objects, marks) => {
    const groups = new Map();
    for (const object of objects) if (marks[object.index]) addToGroup(groups, colours[marks[object.index]], object);
    return groups;
  };
  for (const [stroke, links] of byColour(part.springs.values(), linkMarks)) pen.lines(links, { stroke, width });
  for (const [colour, masses] of byColour(part.masses.values(), massMarks)) {
    const plain = masses.filter(({ parts }) => parts === MASS_PART_DEFAULTS);
    pen.circles(plain, { fill: colour });
    drawRings(pen, masses, colour);
  }
}

lateLooks.large = (pen, scene, palette, { width, revealing, highlights }) => {
  const { packed, settings } = scene;
  const { camera, context } = pen;
  const workspace = workspaces.get(packed) ?? new Workspace(packed);
  workspaces.set(packed, workspace);
  workspace.update(scene);
  const { looks, view, crowded, firstLinks } = workspace;
  const density = context?.getTransform() ?? { a: 1, d: 1 };
  view.project(scene, camera, density, looks.reach);

  // An SVG has no pixels.
  const most = !context ? Infinity : crowded.has(camera) ? CROWDED.until : CROWDED.from;
  const everything = view.everything(scene, looks, most);
  crowded[everything ? "delete" : "add"](camera);
  const part = everything ?? view.exceptions(scene, looks);
  // A part may lack the ground that its nails are corners of, or the reverse.
  if (!revealing) for (const { id } of looks.groundNails) part.masses.delete(id);

  const isTinted = settings.show_springs && (settings.colouring === "tension" || preferences.tension);
  const usual = isTinted ? findForces(scene, looks, workspace.forces) : 1;
  const displacements = new Map();
  for (const mass of firstLinks ? part.masses.values() : []) {
    const link = firstLinks?.[mass.index] ?? -1;
    if (link >= 0) displacements.set(mass, displacementOf(scene, looks, mass.index, link));
  }
  shadingOfParts.set(part, { usual, displacements });
  const colours = workspace.mark(highlights);
  const dots = pen.faded(1);
  dots.mostRadius = (mass) => ("index" in mass && looks.mostRadii[/** @type {Mass} */ (mass).index]) || Infinity;

  return {
    part,
    pen: dots,
    drawBulk(rims) {
      if (everything || !context?.canvas.width || !context.canvas.height) return;
      workspace.rims.fill(NO_INK);
      for (const [{ index }, colour] of rims) workspace.rims[index] = inkOf(colour);
      /** @type {Drawing} */
      const drawing = {
        ...workspace,
        scene,
        palette,
        raster: rasterFor(context),
        revealing,
        scale: camera.scale * density.a,
        pixel: density.a,
        width: Math.round(width * density.a * SUBPIXELS),
        leastRadius: pen.leastRadius,
        forces: isTinted ? workspace.forces : undefined,
        usual,
        markInks: Int32Array.from(colours, inkOf),
      };
      workspace.fabric.start(view.points, looks.mostRadii, drawing.scale, drawing.raster);
      if (settings.show_springs) paintLinks(drawing);
      paintMasses(drawing);
      drawing.raster.paint(context, pen.opacity, view.box);
    },
    finish: () => drawMarked(dots, part, workspace, colours, width),
  };
};
