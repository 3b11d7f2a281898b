// Links, with a look for each kind and style.

import { sortInto } from "../common/groups.js";
import { clamp } from "../common/numbers.js";
import { preferences } from "../common/preferences.js";
import { SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { restLengthOf, waveAt } from "../scene/wave.js";
import { along, coil, curve, lengthOf } from "./figures.js";
import { blend } from "./palette.js";
import { DASH } from "./pen.js";
import { byStrain } from "./tints.js";

/** @import { Link, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{ pen: Pen, scene: SceneMirror, palette: Palette, width: number, pixel: number }} Easel */

/** Among more links than this a rope is too small for its twist to show, and dashes are slow to paint. */
const CROWD = 1500;

/** @satisfies {Record<string, (easel: Easel, links: Link[], colour: string) => void>} */
const LOOKS = {
  spring: ({ pen, width }, links, stroke) => pen.lines(links, { stroke, width }),
  stick: ({ pen, width }, links, stroke) => pen.lines(links, { stroke, width: 2.2 * width, round: true }),
  seek: ({ pen, width }, links, stroke) => pen.lines(links, { stroke, width, dash: [0.1, 3 * width], round: true }),

  /** A hollow tube. */
  strut({ pen, width, palette }, links, stroke) {
    pen.lines(links, { stroke, width: 3 * width });
    pen.lines(links, { stroke: palette.paper, width: 1.4 * width });
  },

  /** Twisted, and sagging while it is slack. */
  rope({ pen, scene, width }, links, stroke) {
    if (scene.springsWithParts.size > CROWD) return pen.lines(links, { stroke, width });
    const ropes = links.map((link) => {
      const [at, length] = [along(link), lengthOf(link)];
      // A parabola of this depth is about as long as the rope.
      const sag = Math.sqrt((3 / 8) * length * Math.max(restLengthOf(scene, link) - length, 0));
      const down = link.to.shownX > link.from.shownX ? -sag : sag;
      return curve(sag > 0.5 ? 10 : 1, (t) => at(t, 4 * t * (1 - t) * down));
    });
    pen.paths(ropes, { stroke, width: 0.6 * width });
    pen.paths(ropes, { stroke, width: 1.5 * width, dash: [2.5 * width, 1.2 * width] });
  },

  coil({ pen, width, pixel }, links, stroke) {
    // The turns go by the rest length, so that they spread as it stretches.
    const coils = links.map((link) => {
      return coil(link, 3.5 * width * pixel, 2 * clamp(Math.round((link.rest_length || 80) / 14), 3, 14));
    });
    pen.paths(coils, { stroke, width: 0.85 * width, round: true });
  },

  /** A stub on each mass. */
  broken({ pen, width }, links, stroke) {
    const stubs = links.flatMap((link) => {
      const [at, reach] = [along(link), Math.min(link.rest_length, lengthOf(link)) / 3];
      return [0, 1].map((end) => {
        const stub = end ? -reach : reach;
        return [at(end), at(end, 0, 0.7 * stub), at(end, 0.25 * stub, stub)];
      });
    });
    pen.paths(stubs, { stroke, width, alpha: 0.55 });
  },
};

/**
 * @param {Pen} pen
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {number} width Of a plain spring, in pixels.
 * @param {boolean} revealing Whether hidden links show faintly.
 */
export function drawLinks(pen, scene, palette, width, revealing) {
  const { show_springs, colouring } = scene.settings;
  if (!show_springs) return;
  const tinted = colouring === "tension" || preferences.tension;
  const shades = tinted ? byStrain(scene) : [[...scene.springs.values()]];
  /** @type {Map<string, Link[]>} By look and colour. */
  const batches = new Map();
  for (const [index, links] of shades.entries()) {
    const stroke = tinted ? palette.strains[index] : palette.spring;
    const plain = scene.springsWithParts.size > 0 ? links.filter(({ parts }) => parts === SPRING_PART_DEFAULTS) : links;
    pen.lines(plain, { stroke, width });
    if (plain.length === links.length) continue;
    for (const link of links) {
      const { style, broken, kind, colour } = link.parts;
      if (link.parts === SPRING_PART_DEFAULTS || style === "hidden" || (style === "body" && !broken)) continue;
      const look = broken ? "broken" : style === "coil" ? style : kind;
      sortInto(batches, `${look} ${colour && colouring !== "tension" ? `#${colour}` : stroke}`, link);
    }
  }

  const easel = { pen, scene, palette, width, pixel: 1 / pen.camera.scale };
  for (const [name, links] of batches) {
    const [look, colour] = name.split(" ");
    LOOKS[/** @type {keyof typeof LOOKS} */ (look)](easel, links, colour);
    if (look !== "broken") drawArrows(easel, links, colour);
  }
  const special = [...scene.springsWithParts];
  const whole = special.filter(({ parts }) => !parts.broken && parts.style !== "hidden");
  drawMuscles(
    easel,
    whole.filter(({ parts }) => parts.muscle > 0 && parts.style !== "body"),
  );
  drawBodies(
    easel,
    whole.filter(({ parts }) => parts.style === "body"),
  );
  const hidden = revealing ? special.filter(({ parts }) => parts.style === "hidden") : [];
  pen.lines(hidden, { stroke: palette.spring, alpha: 0.45, dash: DASH });
}

/**
 * An arrowhead from the leader to the follower, on each link that moves only one end.
 * @param {Easel} easel
 * @param {Link[]} links
 * @param {string} fill
 */
function drawArrows({ pen, width, pixel }, links, fill) {
  const heads = links
    .filter(({ parts }) => parts.one_way || parts.kind === "seek")
    .map((link) => {
      const [at, size] = [along(link), Math.min((2 + 1.5 * width) * pixel, lengthOf(link) / 5)];
      // A muscle's belly has the middle.
      const share = link.parts.muscle > 0 ? 0.8 : 0.5;
      return [at(share, size, -size), at(share, 0, 1.2 * size), at(share, -size, -size)];
    });
  pen.paths(heads, { fill });
}

/**
 * A belly that swells as the muscle shortens.
 * @param {Easel} easel
 * @param {Link[]} links
 */
function drawMuscles({ pen, scene, palette, width, pixel }, links) {
  const bellies = links.map((link) => {
    const at = along(link);
    const usual = Math.min((1.5 + 1.4 * width) * pixel, link.rest_length / 18);
    const girth = usual * (1 - 0.8 * link.parts.muscle * waveAt(scene, link.parts.muscle_phase));
    return curve(16, (t) =>
      at(
        0.5 - 0.2 * Math.cos(2 * Math.PI * t),
        girth * Math.sin(2 * Math.PI * t) * Math.abs(Math.sin(2 * Math.PI * t)),
      ),
    );
  });
  pen.paths(bellies, { fill: palette.muscle });
}

/**
 * Each link is a cone between the discs at its ends. All the edges go down before any flesh, so no joint shows.
 * @param {Easel} easel
 * @param {Link[]} links
 */
function drawBodies({ pen, palette, pixel }, links) {
  /** @type {Map<string, Link[]>} */
  const byColour = new Map();
  for (const link of links) {
    const colour = link.parts.colour ?? link.to.parts.colour ?? link.from.parts.colour;
    sortInto(byColour, colour ? `#${colour}` : palette.mass, link);
  }
  for (const grow of [1.5, 0]) {
    for (const [colour, batch] of byColour) {
      const fill = grow ? blend(colour, "#000000", 0.35) : colour;
      const cones = batch.map((link) => {
        const at = along(link);
        const [a, b] = [link.from, link.to].map(({ radius }) => radius + grow * pixel);
        const sin = clamp((a - b) / lengthOf(link) || 0, -1, 1);
        const cos = Math.sqrt(1 - sin * sin);
        return [at(0, a * cos, a * sin), at(1, b * cos, b * sin), at(1, -b * cos, b * sin), at(0, -a * cos, a * sin)];
      });
      pen.paths(cones, { fill });
      pen.balls([...new Set(batch.flatMap(({ from, to }) => [from, to]))], { fill }, { grow, exact: true });
    }
  }
}
