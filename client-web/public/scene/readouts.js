// What a readout can show, and in which unit.

import { convert } from "../common/unit-conversion.js";
import { unitOf } from "../common/units.js";
import { objectsOf } from "./scene-controls.js";

/** @import { Unit } from "../common/units.js" */
/** @import { ObjectKind, ReadoutQuantity } from "../protocol/types.js" */
/** @import { Readout, SceneMirror, SceneObject } from "./scene.js" */

/** @type {ObjectKind[]} */
const ANY = ["mass", "spring", "hinge", "skin"];

/** @type {(label: string, symbol: string, lengths: number, kinds: ObjectKind[]) => { label: string, si: import("../protocol/types.js").Si, kinds: ObjectKind[] }} */
const row = (label, symbol, lengths, kinds) => ({ label, si: { symbol, lengths }, kinds });

/** @satisfies {Record<ReadoutQuantity, unknown>} Each one's label, its SI unit, and the kinds of object that have it. */
export const READOUT_QUANTITIES = {
  time: row("Time", "s", 0, []),
  x: row("X position", "m", 1, ["mass"]),
  y: row("Y position", "m", 1, ["mass"]),
  vx: row("X velocity", "m/s", 1, ["mass"]),
  vy: row("Y velocity", "m/s", 1, ["mass"]),
  speed: row("Speed", "m/s", 1, ["mass"]),
  acceleration: row("Acceleration", "m/s²", 1, ["mass"]),
  momentum: row("Momentum", "kg·m/s", 1, ["mass"]),
  kinetic: row("Kinetic energy", "J", 2, ["mass"]),
  period: row("Period", "s", 0, ANY),
  frequency: row("Frequency", "Hz", 0, ANY),
  amplitude: row("Amplitude", "m", 1, ANY),
  length: row("Length", "m", 1, ["spring"]),
  extension: row("Extension", "m", 1, ["spring"]),
  force: row("Force", "N", 1, ["spring", "mass"]),
  angle: row("Angle", "°", 0, ["spring", "hinge"]),
  incline: row("Incline", "°", 0, ["spring"]),
  area: row("Area", "m²", 2, ["skin"]),
  pressure: row("Pressure", "N/m", 0, ["skin"]),
};

/**
 * What swings when an object oscillates. Of a mass's two coordinates, the one that swings further counts.
 * @param {SceneObject | undefined} object
 * @returns {("x" | "y" | "length" | "angle" | "area")[]}
 */
export function swingingQuantities(object) {
  if (object?.objectKind === "spring")
    return ["rod", "rope", "stick"].includes(object.parts.kind) ? ["angle"] : ["length"];
  if (object?.objectKind !== "mass") return object?.objectKind === "skin" ? ["area"] : ["angle"];
  return object.parts.rail === "horizontal" ? ["x"] : object.parts.rail === "vertical" ? ["y"] : ["x", "y"];
}

/**
 * @param {ReadoutQuantity} quantity
 * @param {SceneObject | undefined} first The first of the readout's objects.
 */
export function siOfReadout(quantity, first) {
  return READOUT_QUANTITIES[quantity === "amplitude" ? swingingQuantities(first)[0] : quantity].si;
}

/**
 * The unit that its author chose, if that fits, and otherwise the SI unit. A scene with no scale has no units to
 * convert, except for angles.
 * @param {SceneMirror} scene
 * @param {Readout} readout
 * @returns {Unit}
 */
export function unitOfReadout(scene, readout) {
  const si = siOfReadout(readout.quantity, objectsOf(scene, readout)[0]);
  const own = si.symbol === "°" ? { symbol: "°", factor: 1 } : unitOf(scene.settings, si);
  if (!own.symbol) return { symbol: readout.unit, factor: 1 };
  const size = convert(1, readout.unit, own.symbol);
  return size === null ? own : { symbol: readout.unit, factor: own.factor * size };
}
