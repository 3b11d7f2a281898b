// What can be graphed.

import { METRE, NEWTON } from "../common/units.js";
import { isSolid } from "../scene/solids.js";

/** @import { ObjectKind, Quantity, Settings, Si } from "../protocol/types.js" */
/** @typedef {{ quantity: Quantity, label: string, si: Si }} Column */
/** @typedef {{ label: string, y: number, x?: number }} View Places in a row of the log. With no `x`, it is against time. */
/** @typedef {{ columns: Column[], views: View[] }} Subject */

export const SPEED = { symbol: "m/s", lengths: 1 };
export const ACCELERATION = { symbol: "m/s²", lengths: 1 };
export const JOULE = { symbol: "J", lengths: 2 };
export const HERTZ = { symbol: "Hz", lengths: 0 };
export const DEGREE = { symbol: "°", lengths: 0 };
export const AREA = { symbol: "m²", lengths: 2 };
export const PRESSURE = { symbol: "N/m", lengths: 0 };

/**
 * All of an object's columns are recorded together, so that choosing another view loses nothing.
 * @param {[Quantity, string, Si][]} columns
 * @param {View[]} more
 * @returns {Subject}
 */
function subject(columns, ...more) {
  return {
    columns: columns.map(([quantity, label, si]) => ({ quantity, label, si })),
    views: [...columns.map(([, label], index) => ({ label, y: index + 1 })), ...more],
  };
}

/** @type {[Quantity, string, Si][]} */
const MOTION = [
  ["x", "X position", METRE],
  ["y", "Y position", METRE],
  ["vx", "X velocity", SPEED],
  ["vy", "Y velocity", SPEED],
  ["ax", "X acceleration", ACCELERATION],
  ["ay", "Y acceleration", ACCELERATION],
];
const ORBITS = [
  { label: "X phase space", x: 1, y: 3 },
  { label: "Y phase space", x: 2, y: 4 },
  { label: "Path", x: 1, y: 2 },
];

export const OF_MASS = subject(MOTION, ...ORBITS);

const OF_SOLID_MASS = subject(
  [
    ...MOTION,
    ["normal_x", "X normal force", NEWTON],
    ["normal_y", "Y normal force", NEWTON],
    ["friction_x", "X friction", NEWTON],
    ["friction_y", "Y friction", NEWTON],
  ],
  ...ORBITS,
);

const OF_SPRING = subject(
  [
    ["length", "Length", METRE],
    ["force", "Force", NEWTON],
  ],
  { label: "Force against length", x: 1, y: 2 },
);

const OF_HINGE = subject(
  [
    ["angle", "Angle", DEGREE],
    ["torque", "Torque", { symbol: "N·m", lengths: 2 }],
  ],
  { label: "Torque against angle", x: 1, y: 2 },
);

const OF_SKIN = subject(
  [
    ["area", "Area", AREA],
    ["pressure", "Pressure", PRESSURE],
  ],
  { label: "Pressure against area", x: 1, y: 2 },
);

/**
 * @param {Settings} settings
 * @param {ObjectKind} kind
 */
export function subjectFor(settings, kind) {
  /** @type {{ [K in ObjectKind]?: Subject }} */
  const subjects = {
    mass: isSolid(settings) ? OF_SOLID_MASS : OF_MASS,
    spring: OF_SPRING,
    hinge: OF_HINGE,
    skin: OF_SKIN,
  };
  return subjects[kind];
}
