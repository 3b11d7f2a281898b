// Links as lab kit: steel poles, planks, cords and wire coils.

import { addToGroup } from "../common/group-by.js";
import { clamp } from "../common/numbers.js";
import { discOf, lengthOf } from "../scene/geometry.js";
import { restLengthOf } from "../scene/wave.js";
import { benchDepth, drawBases, drawSteel } from "./lab-bench.js";
import { along, curve } from "./outlines.js";
import { blend } from "./palette.js";
import { byStrain } from "./tints.js";

/** @import { Point } from "../protocol/types.js" */
/** @import { Mass, SceneMirror, Spring } from "../scene/scene.js" */
/** @import { Materials } from "./lab-palette.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{ pen: Pen, scene: SceneMirror, materials: Materials }} Drawing */

/** A coil's radius and a beam's width, for each unit of the link's `thickness`. */
const COIL = 2.8;
const BEAM = 2;

/** @param {Spring} link */
const endsOf = ({ from, to }) => [from, to].map(discOf);

/**
 * From the back to the front. Each is given links of one colour and thickness.
 * @satisfies {Record<string, (drawing: Drawing, links: Spring[], colour: string, thickness: number) => void>}
 */
export const LINK_LOOKS = {
  pole({ pen, scene, materials }, links, colour, thickness) {
    drawSteel(pen, links.map(endsOf), thickness, colour ? tinted(materials, colour) : materials);
    const feet = links.flatMap(({ from, to }) => {
      const low = from.shownY < to.shownY ? from : to;
      const isUpright = Math.abs(from.shownX - to.shownX) < Math.abs(from.shownY - to.shownY);
      return isUpright && low.fixed && low.shownY <= benchDepth(scene.settings) ? [discOf(low)] : [];
    });
    drawBases(pen, feet, thickness, materials);
  },

  /** A plain link that can break is a beam of a model truss. */
  line({ pen, materials }, links, colour, thickness) {
    drawSteel(pen, links.map(endsOf), BEAM * thickness, colour ? tinted(materials, colour) : materials);
  },

  plank({ pen, materials }, links, colour, thickness) {
    const [fill, half] = [colour || materials.plank, Math.max(thickness / 2, 1 / pen.camera.scale)];
    const edge = blend(fill, "#000000", 0.35);
    const lines = links.map(along);
    const boards = lines.map((at) =>
      [0, 1, 2, 3, 0, 1].map((i) => (i % 3 ? at(1, i < 2 ? half : -half, half) : at(0, i < 2 ? half : -half, -half))),
    );
    pen.paths(boards, { fill, stroke: edge, round: true });
    const grain = lines.flatMap((at) =>
      [
        [0.04, 0.34, 0.35],
        [0.26, 0.66, -0.35],
        [0.58, 0.95, 0.25],
      ].map(([from, to, aside]) => [at(from, aside * half), at(to, aside * half)]),
    );
    pen.paths(grain, { stroke: edge, alpha: 0.4, round: true });
  },

  cord({ pen, scene, materials }, links, colour, thickness) {
    const cords = links.map((link) => {
      const [at, length] = [along(link), lengthOf(link)];
      // A slack rope hangs as a parabola that is about as long as it is.
      const slack = link.parts.kind === "rope" ? Math.max(restLengthOf(scene, link) - length, 0) : 0;
      const sag = Math.sqrt((3 / 8) * length * slack) * (link.to.shownX > link.from.shownX ? -1 : 1);
      return curve(slack > 0 ? 10 : 1, (t) => at(t, 4 * t * (1 - t) * sag));
    });
    const width = Math.max(0.6 * thickness * pen.camera.scale, 1.5);
    pen.paths(cords, { stroke: colour || materials.cord, width, round: true });
  },

  coil({ pen, materials }, links, colour, thickness) {
    const { steel, steelShade, steelGleam } = colour ? tinted(materials, colour) : materials;
    const radius = Math.max(COIL * thickness, 3 / pen.camera.scale);
    const width = Math.max(0.26 * radius * pen.camera.scale, 1.4);
    const wires = links.map((link) => wireOf(link, radius));
    const [back, front] = [0, 1].map((side) => wires.flatMap((wire) => wire.filter((_, i) => i % 2 !== side)));
    pen.paths(back, { stroke: steelShade, width: 0.85 * width, round: true, alpha: 0.75 });
    pen.paths(front, { stroke: steelShade, width, round: true });
    pen.paths(front, { stroke: blend(steel, steelGleam, 0.4), width: 0.42 * width, round: true });
  },
};

/**
 * Steel that has been painted.
 * @param {Materials} materials
 * @param {string} colour
 */
function tinted(materials, colour) {
  return {
    ...materials,
    steel: colour,
    steelShade: blend(colour, "#000000", 0.3),
    steelGleam: blend(colour, "#ffffff", 0.5),
  };
}

/**
 * A helix between the rims of a link's masses, in pieces that are in front and behind by turns. The turns go by the rest
 * length, so that they spread as it stretches.
 * @param {Spring} link
 * @param {number} radius
 * @returns {Point[][]}
 */
function wireOf(link, radius) {
  const [at, length] = [along(link), lengthOf(link)];
  const [first, last] = [link.from, link.to].map((mass) => mass.radius + 0.7 * radius);
  const turns = clamp(Math.round((link.rest_length - first - last) / (0.8 * radius)), 6, 16);
  const squeeze = Math.min((0.8 * length) / (first + last), 1);
  const [start, span] = [first * squeeze, length - (first + last) * squeeze];
  /** @param {number} turn */
  const point = (turn) => {
    const angle = 2 * Math.PI * turn;
    return at(0, radius * Math.cos(angle), start + (span * turn) / turns + 0.22 * radius * Math.sin(angle));
  };
  const halves = Array.from({ length: 2 * turns }, (_, half) => curve(6, (t) => point((half + t) / 2)));
  /** @param {Mass} mass A weight hangs by its hook, and the rest are joined at their middles. */
  const inset = (mass) => (mass.parts.shape === "weight" ? 0.85 * mass.radius * squeeze : 0);
  const lead = [at(0, 0, inset(link.from)), at(0, 0, start - 0.3 * radius), point(0)];
  const tail = [point(turns), at(0, 0, start + span + 0.3 * radius), at(1, 0, -inset(link.to))];
  return [lead, ...halves, [], tail];
}

/**
 * @param {Drawing} drawing
 * @param {Spring[]} links Each has one of the styles in `LINK_LOOKS`.
 * @param {Palette} palette
 */
export function drawLinks(drawing, links, palette) {
  const { scene } = drawing;
  /** @type {Map<Spring, string>} */
  const tints = new Map();
  // Kit keeps the colour of its material unless the scene itself asks for strain to be shown.
  if (links.length > 0 && scene.settings.colouring === "tension") {
    for (const [shade, alike] of byStrain(scene).entries()) {
      for (const link of alike) if (palette.strains[shade] !== palette.spring) tints.set(link, palette.strains[shade]);
    }
  }
  for (const [style, draw] of Object.entries(LINK_LOOKS)) {
    /** @type {Map<string, Spring[]>} */
    const batches = new Map();
    for (const link of links.filter(({ parts }) => parts.style === style)) {
      const { colour, thickness } = link.parts;
      addToGroup(batches, `${tints.get(link) ?? (colour ? `#${colour}` : "")} ${thickness}`, link);
    }
    for (const [name, batch] of batches) draw(drawing, batch, name.split(" ")[0], batch[0].parts.thickness);
  }
}
