// The looks of lab apparatus. Loading this module adds them to the drawing of every scene, and until then such objects
// are drawn as plain ones.

import "./still-background.js";
import { BACKDROPS, lateLooks, usesLabKit } from "./draw-scene.js";
import { drawLab, drawRails, drawStand } from "./lab-bench.js";
import { drawLinks, LINK_LOOKS } from "./lab-links.js";
import { drawMass, MASS_LOOKS } from "./lab-masses.js";
import { materialsFor } from "./lab-palette.js";
import { spotAt } from "./pen.js";

/** A figure is painted in many strokes, so more masses or coils than this stay plain. */
const CROWD = 200;
/** A ball of fewer pixels' radius has no highlight. */
const SMALLEST_GLEAM = 5;

BACKDROPS.lab = drawLab;

lateLooks.draw = (pen, scene, palette) => {
  if (!usesLabKit(scene)) return undefined;
  const { settings } = scene;
  const [materials, isLab] = [materialsFor(palette), settings.backdrop === "lab"];
  const [masses, whole] = [
    [...scene.massesWithParts],
    [...scene.springsWithParts].filter(({ parts }) => !parts.broken),
  ];
  /** @type {<T>(objects: T[]) => T[]} */
  const unlessCrowded = (objects) => (objects.length > CROWD ? [] : objects);
  const figures = unlessCrowded(masses.filter(({ parts }) => parts.shape in MASS_LOOKS));
  const styled = whole.filter(({ parts }) => settings.show_springs && parts.style in LINK_LOOKS && !parts.one_way);
  const bare = styled.filter(({ parts }) => !parts.solid && parts.muscle === 0);
  const links = [
    ...styled.filter(({ parts }) => parts.style !== "coil" && parts.style !== "line"),
    ...unlessCrowded(bare.filter(({ parts }) => parts.style === "coil")),
    ...bare.filter(
      ({ parts }) => isLab && parts.style === "line" && parts.kind === "spring" && parts.breaks_at !== null,
    ),
  ];

  const railed = masses.filter(({ parts }) => parts.rail !== "none" && (isLab || parts.shape === "cart"));
  drawRails(pen, settings, unlessCrowded(railed.filter(({ parts }) => parts.shape !== "hidden")), materials);
  const poles = whole.filter(({ from, to, parts }) => parts.style === "pole" && from.fixed && to.fixed);
  const onPoles = new Set(poles.flatMap(({ from, to }) => [from, to]));
  for (const mass of isLab ? figures : []) {
    if (mass.parts.shape === "clamp" && mass.fixed && !onPoles.has(mass)) drawStand(pen, settings, mass, materials);
  }
  drawLinks({ pen, scene, materials }, links, palette);

  return {
    objects: new Set([...links, ...figures]),
    finish() {
      const surfaces = whole.filter(({ parts }) => parts.solid);
      for (const mass of figures) drawMass(pen, mass, surfaces, materials);
      const gleams = masses
        .filter(({ fixed, parts }) => !fixed && parts.shape === "ball" && !parts.outline && parts.soft_wall === null)
        .filter(({ radius }) => radius * pen.camera.scale >= SMALLEST_GLEAM)
        .map(({ shownX, shownY, radius }) =>
          spotAt({ x: shownX - 0.33 * radius, y: shownY + 0.33 * radius }, 0.27 * radius),
        );
      pen.circles(gleams, { fill: "#ffffff", alpha: 0.5 }, { exact: true });
    },
  };
};
