// The colours of the lab and of its kit's materials. The server's pictures use the light ones.

/** @import { Palette } from "./palette.js" */

const LIGHT = {
  wall: "#f1f5f7",
  tiles: "#e3eaee",
  bench: "#e6cba2",
  benchEdge: "#c39d68",
  cupboard: "#dbe2e8",
  steel: "#9aa5b4",
  steelShade: "#566173",
  steelGleam: "#eef2f7",
  iron: "#39425a",
  brass: "#d9a93c",
  wood: "#dda765",
  plank: "#b57c45",
  paint: "#3f78d8",
  cord: "#7a5c3a",
};

/** @type {typeof LIGHT} */
const DARK = {
  ...LIGHT,
  wall: "#1c222e",
  tiles: "#252d3b",
  bench: "#58452f",
  benchEdge: "#3f3121",
  cupboard: "#151a23",
  steel: "#a3aebe",
  steelShade: "#5d687b",
  iron: "#6d7896",
  cord: "#d8c3a0",
};

/**
 * Goes by the colour of masses, so that names and plain objects show against the wall in any theme.
 * @param {Palette} palette
 */
export function materialsFor({ mass }) {
  return Number.parseInt(mass.slice(3, 5), 16) > 0x90 ? DARK : LIGHT;
}

/** @typedef {typeof LIGHT} Materials */
