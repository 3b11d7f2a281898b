// Draws springs, with a look for each kind and style.

import { addToGroup } from "../common/group-by.js";
import { clamp } from "../common/numbers.js";
import { preferences } from "../common/preferences.js";
import { SPRING_PART_DEFAULTS } from "../protocol/tables.js";
import { lengthOf } from "../scene/geometry.js";
import { restLengthOf, waveAt } from "../scene/wave.js";
import { along, coil, curve } from "./outlines.js";
import { blend } from "./palette.js";
import { DASH } from "./pen.js";
import { byStrain } from "./tints.js";

/** @import { Mass, Spring, SceneMirror } from "../scene/scene.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {{ pen: Pen, scene: SceneMirror, palette: Palette, width: number, pixel: number }} DrawContext */

/** Among more springs than this a rope is too small for its twist to show, and dashes are slow to paint. */
const CROWD = 1500;
/** The width in pixels from which a bar has a darker edge. */
const EDGED = 5;

/** @satisfies {Record<string, (drawing: DrawContext, springs: Spring[], colour: string) => void>} */
const LOOKS = {
  spring: ({ pen, width }, springs, stroke) => pen.lines(springs, { stroke, width }),
  stick: ({ pen, width }, springs, stroke) => pen.lines(springs, { stroke, width: 2.2 * width, round: true }),
  /** A rod, ground or a solid spring. It is given its true width, and a darker edge if there is room for one. */
  rod({ pen, scene, width }, springs, stroke) {
    const isEdged = width >= EDGED && scene.springsWithParts.size <= CROWD / 3;
    if (isEdged) pen.lines(springs, { stroke: blend(stroke, "#000000", 0.25), width, round: true });
    pen.lines(springs, { stroke, width: isEdged ? width - 2.5 : width, round: true });
  },
  /** The true width of a solid link whose own look is thinner. */
  sheath: ({ pen, width }, springs, stroke) => pen.lines(springs, { stroke, width, round: true, alpha: 0.3 }),
  seek: ({ pen, width }, springs, stroke) => pen.lines(springs, { stroke, width, dash: [0.1, 3 * width], round: true }),

  /** A hollow tube. */
  strut({ pen, width, palette }, springs, stroke) {
    pen.lines(springs, { stroke, width: 3 * width });
    pen.lines(springs, { stroke: palette.paper, width: 1.4 * width });
  },

  /** Twisted, and sagging while it is slack. */
  rope({ pen, scene, width }, springs, stroke) {
    if (scene.springsWithParts.size > CROWD) return pen.lines(springs, { stroke, width });
    const ropes = springs.map((spring) => {
      const [at, length] = [along(spring), lengthOf(spring)];
      // A parabola of this depth is about as long as the rope.
      const sag = Math.sqrt((3 / 8) * length * Math.max(restLengthOf(scene, spring) - length, 0));
      const down = spring.to.shownX > spring.from.shownX ? -sag : sag;
      return curve(sag > 0.5 ? 10 : 1, (t) => at(t, 4 * t * (1 - t) * down));
    });
    pen.paths(ropes, { stroke, width: 0.6 * width });
    pen.paths(ropes, { stroke, width: 1.5 * width, dash: [2.5 * width, 1.2 * width] });
  },

  coil({ pen, width, pixel }, springs, stroke) {
    // The turns go by the rest length, so that they spread as it stretches.
    const coils = springs.map((spring) => {
      return coil(spring, 3.5 * width * pixel, 2 * clamp(Math.round((spring.rest_length || 80) / 14), 3, 14));
    });
    pen.paths(coils, { stroke, width: 0.85 * width, round: true });
  },

  /** A stub on each mass. */
  broken({ pen, width }, springs, stroke) {
    const stubs = springs.flatMap((spring) => {
      const [at, reach] = [along(spring), Math.min(spring.rest_length, lengthOf(spring)) / 3];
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
 * @param {object} options
 * @param {number} options.width Of a plain spring, in pixels.
 * @param {boolean} options.revealing Whether hidden springs show faintly.
 * @param {Map<Mass, string>} options.rims The colours that masses take from their skins.
 * @param {Set<object>} [options.faint] Plain springs that stand back.
 * @param {Set<object>} [options.drawn] The objects that have been drawn as lab kit.
 */
export function drawSprings(pen, scene, palette, { width, revealing, rims, faint, drawn }) {
  const { show_springs, colouring } = scene.settings;
  if (!show_springs) return;
  const tinted = colouring === "tension" || preferences.tension;
  const shades = tinted ? byStrain(scene) : [[...scene.springs.values()]];
  /** @type {Map<string, Spring[]>} By look, colour and, for some looks, thickness. */
  const batches = new Map();
  for (const [index, springs] of shades.entries()) {
    const stroke = tinted ? palette.strains[index] : palette.spring;
    const plain =
      scene.springsWithParts.size > 0 ? springs.filter(({ parts }) => parts === SPRING_PART_DEFAULTS) : springs;
    // The bracing of a filled shape is faint, so that the shape shows as one body.
    /** @param {Spring} spring */
    const isBracing = ({ from, to }) => colouring !== "tension" && rims.has(from) && rims.has(to);
    const bare = rims.size > 0 ? plain.filter((spring) => !isBracing(spring)) : plain;
    pen.lines(faint ? bare.filter((spring) => !faint.has(spring)) : bare, { stroke, width });
    if (faint)
      pen.lines(
        bare.filter((spring) => faint.has(spring)),
        { stroke, width: 0.7 * width, alpha: 0.5 },
      );
    if (rims.size > 0) pen.lines(plain.filter(isBracing), { stroke: palette.paper, width: 0.75 * width, alpha: 0.5 });
    if (plain.length === springs.length) continue;
    for (const spring of springs) {
      const { style, broken, kind, colour, solid, thickness } = spring.parts;
      if (spring.parts === SPRING_PART_DEFAULTS || style === "hidden" || (style === "body" && !broken)) continue;
      if (drawn?.has(spring)) continue;
      const look = broken ? "broken" : style === "coil" ? style : kind;
      const rim =
        (solid || kind === "rod") && colouring !== "tension" && rims.has(spring.to) ? rims.get(spring.from) : undefined;
      const usual = style === "ground" ? palette.grass : (rim ?? (kind === "rod" ? palette.wall : stroke));
      const ink = colour && (colouring !== "tension" || kind === "rod") ? `#${colour}` : usual;
      const isBar = look === "rod" || (solid && (look === "spring" || look === "stick"));
      if (isBar || (solid && !broken)) addToGroup(batches, `${isBar ? "rod" : "sheath"} ${ink} ${thickness}`, spring);
      if (!isBar) addToGroup(batches, `${look} ${ink}`, spring);
    }
  }

  const drawing = { pen, scene, palette, width, pixel: 1 / pen.camera.scale };
  for (const [name, springs] of batches) {
    const [look, colour, thickness] = name.split(" ");
    const sized = thickness ? { ...drawing, width: Math.max(Number(thickness) * pen.camera.scale, 1) } : drawing;
    LOOKS[/** @type {keyof typeof LOOKS} */ (look)](sized, springs, colour);
    if (look !== "broken") drawArrows(drawing, springs, colour);
  }
  const special = [...scene.springsWithParts];
  const whole = special.filter(({ parts }) => !parts.broken && parts.style !== "hidden");
  drawMuscles(
    drawing,
    whole.filter(({ parts }) => parts.muscle > 0 && parts.style !== "body"),
  );
  drawThickBodies(
    drawing,
    whole.filter(({ parts }) => parts.style === "body"),
  );
  const hidden = revealing ? special.filter(({ parts }) => parts.style === "hidden") : [];
  pen.lines(hidden, { stroke: palette.spring, alpha: 0.45, dash: DASH });
}

/**
 * An arrowhead from the leader to the follower, on each spring that moves only one end.
 * @param {DrawContext} drawing
 * @param {Spring[]} springs
 * @param {string} fill
 */
function drawArrows({ pen, width, pixel }, springs, fill) {
  const heads = springs
    .filter(({ parts }) => parts.one_way || parts.kind === "seek")
    .map((spring) => {
      const [at, size] = [along(spring), Math.min((2 + 1.5 * width) * pixel, lengthOf(spring) / 5)];
      // A muscle's belly has the middle.
      const share = spring.parts.muscle > 0 ? 0.8 : 0.5;
      return [at(share, size, -size), at(share, 0, 1.2 * size), at(share, -size, -size)];
    });
  pen.paths(heads, { fill });
}

/**
 * A belly that swells as the muscle shortens.
 * @param {DrawContext} drawing
 * @param {Spring[]} springs
 */
function drawMuscles({ pen, scene, palette, width, pixel }, springs) {
  const bellies = springs.map((spring) => {
    const at = along(spring);
    const usual = Math.min((1.5 + 1.4 * width) * pixel, spring.rest_length / 18);
    const girth = usual * (1 - 0.8 * spring.parts.muscle * waveAt(scene, spring.parts.muscle_phase, spring));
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
 * Each spring is a cone between the discs at its ends. All the edges go down before any flesh, so no joint shows.
 * @param {DrawContext} drawing
 * @param {Spring[]} springs
 */
function drawThickBodies({ pen, palette, pixel }, springs) {
  /** @type {Map<string, Spring[]>} */
  const byColour = new Map();
  for (const spring of springs) {
    const colour = spring.parts.colour ?? spring.to.parts.colour ?? spring.from.parts.colour;
    addToGroup(byColour, colour ? `#${colour}` : palette.mass, spring);
  }
  for (const grow of [1.5, 0]) {
    for (const [colour, batch] of byColour) {
      const fill = grow ? blend(colour, "#000000", 0.35) : colour;
      const cones = batch.map((spring) => {
        const at = along(spring);
        const [a, b] = [spring.from, spring.to].map(({ radius }) => radius + grow * pixel);
        const sin = clamp((a - b) / lengthOf(spring) || 0, -1, 1);
        const cos = Math.sqrt(1 - sin * sin);
        return [at(0, a * cos, a * sin), at(1, b * cos, b * sin), at(1, -b * cos, b * sin), at(0, -a * cos, a * sin)];
      });
      pen.paths(cones, { fill });
      pen.circles([...new Set(batch.flatMap(({ from, to }) => [from, to]))], { fill }, { grow, exact: true });
    }
  }
}
