// The little of `.xsp` that the clipboard and a new room need. Reading a file properly is the server's job.

import { KINDS, XSP_HEADER } from "../protocol/tables.js";
import { KIND_NAMES, propertiesOf, referencesOf } from "./kinds.js";
import { differences } from "./parts.js";

/** @import { Id, ObjectKind, Mass as WireMass } from "../protocol/types.js" */
/** @import { Mass, SceneObject } from "./scene.js" */

/**
 * An empty room. With the defaults a first try would seem to do nothing: there is no gravity, nothing collides, springs
 * are limp, and a muscle takes half a minute over one beat. A mass of 3 has a radius of 5. These springs carry a
 * hand-drawn truss, bend visibly under a jelly, and stop ringing within seconds.
 */
export const STARTER = [
  XSP_HEADER,
  ...["frce 0 1 10 0", "frce 4 1 0 0", "cmas 3", "elas 0.4", "kspr 600", "kdmp 20"],
  ...["+format 2", "+scene contacts solid", "+scene wall_friction 1", "+scene wave_speed 0.2", ""],
].join("\n");

/** A line that the first format lacks. Text without one can be pasted into a room of the first release too. */
const SECOND_FORMAT = /^\+(hinge|skin) | (contacts|kind rod|style ground|solid|thickness|friction)\b/;
/** The same for the second format. */
const THIRD_FORMAT =
  /^\+(note|control|readout) | (name "|own_|\w+_key |driver pulse|shape (weight|cart|block|clamp|ring)|style (pole|plank|cord))/;

/** These keep lines short, since the reader limits the words on a line. */
const PAIRS_ON_A_LINE = 5;
const IDS_ON_A_LINE = 16;

/**
 * @param {string} start The keyword, and the object's number.
 * @param {string[]} words
 * @param {number} perLine
 */
function wrap(start, words, perLine) {
  const lines = [];
  for (let at = 0; at < words.length; at += perLine) lines.push([start, ...words.slice(at, at + perLine)].join(" "));
  return lines;
}

/**
 * @param {ObjectKind} kind
 * @param {[string, unknown]} entry A property's name and its value.
 */
function pairOf(kind, [name, value]) {
  // An annotation's table may not have been loaded. Quotes around a choice or a colour do no harm.
  const isText = typeof value === "string" && (propertiesOf(kind)[name]?.kind.type ?? "text") === "text";
  if (isText) return `${name} ${JSON.stringify(value).replaceAll("\u2028", "\\u2028")}`;
  return `${name} ${typeof value === "boolean" ? Number(value) : value}`;
}

/**
 * The lines for the parts of a mass or a spring.
 * @param {string} start
 * @param {Pick<SceneObject, "objectKind" | "parts">} object
 */
function partLines(start, { objectKind, parts }) {
  const pairs = differences(parts, KINDS[objectKind].defaults).map((entry) => pairOf(objectKind, entry));
  return wrap(start, pairs, PAIRS_ON_A_LINE);
}

/**
 * The lines for an object of a kind that XSpringies lacks, as in `+hinge 1 a 4 pivot 5 b 6 stiffness 20`. A list of
 * ids has lines of its own.
 * @param {SceneObject} object
 * @param {(id: Id) => string} numberOf
 */
function ownLines({ objectKind, id, parts, ...values }, numberOf) {
  const start = `+${objectKind} ${numberOf(id)}`;
  /** @type {readonly string[]} */
  const references = KINDS[objectKind].references;
  const [lines, pairs] = /** @type {string[][]} */ ([[], []]);
  for (const [name, value] of Object.entries(values)) {
    if (Array.isArray(value)) lines.push(...wrap(`${start} ${name}`, value.map(numberOf), IDS_ON_A_LINE));
    else if (references.includes(name)) pairs.push(`${name} ${numberOf(Number(value))}`);
    else if (value !== null && value !== "") pairs.push(pairOf(objectKind, [name, value]));
  }
  return [...lines, ...wrap(start, pairs, PAIRS_ON_A_LINE)];
}

/**
 * The settings that a creature's gait depends on, from which the server fits it to another room.
 * @param {import("../protocol/types.js").Settings} settings
 */
export function worldLines(settings) {
  const { gravity, gravity_strength, viscosity } = settings;
  const used = Object.entries(settings).filter(([name]) =>
    /^(wave_[ars]|speed|scale|contacts|wall_f|hide_)/.test(name),
  );
  const lines = used.flatMap(([name, value]) => (value === null ? [] : `+scene ${pairOf("mass", [name, value])}`));
  return [`frce 0 ${Number(gravity)} ${gravity_strength ?? 0} 0`, `visc ${viscosity ?? 0}`, ...lines].join("\n");
}

/**
 * Writes masses and other objects. Each kind is numbered from 1. An object is left out if anything
 * that it refers to is.
 * @param {(WireMass & Pick<Mass, "objectKind" | "parts">)[]} masses
 * @param {SceneObject[]} others
 * @param {import("../protocol/types.js").Settings} [settings] Their world's, which go with them if they are a creature.
 */
export function writeXsp(masses, others, settings) {
  const numbers = new Map(masses.map((mass, index) => [mass.id, index + 1]));
  /** @param {Id} id */
  const numberOf = (id) => String(numbers.get(id));
  /** @type {(object: (typeof masses)[number], index: number) => string[]} */
  const massLines = (object, index) => {
    const { x, y, vx, vy, mass, elasticity, fixed } = object;
    const fields = [x, y, vx, vy, fixed ? -mass : mass, elasticity];
    return [`mass ${index + 1} ${fields.join(" ")}`, ...partLines(`+mass ${index + 1}`, object)];
  };
  /** @type {(object: SceneObject, index: number) => string[]} */
  const otherLines = (object, index) => {
    if (!referencesOf(object.objectKind, object).every((id) => numbers.has(id))) return [];
    numbers.set(object.id, index + 1);
    if (object.objectKind !== "spring") return ownLines(object, numberOf);
    const fields = [numberOf(object.a), numberOf(object.b), object.stiffness, object.damping, object.rest_length];
    return [`spng ${index + 1} ${fields.join(" ")}`, ...partLines(`+spng ${index + 1}`, object)];
  };
  const lines = [
    ...masses.flatMap(massLines),
    ...KIND_NAMES.flatMap((kind) => others.filter(({ objectKind }) => objectKind === kind).flatMap(otherLines)),
  ];
  if (settings && lines.some((line) => / (muscle|motor_speed) /.test(line))) lines.push(worldLines(settings));
  const version = 2 + [SECOND_FORMAT, THIRD_FORMAT].findLastIndex((format) => lines.some((line) => format.test(line)));
  const format = lines.some((line) => line.startsWith("+")) ? [`+format ${version}`] : [];
  return `${[XSP_HEADER, ...format, ...lines].join("\n")}\n`;
}

/**
 * The masses that can be made out in some text: enough to know how much room it will take.
 * @param {string} text
 */
export function skimMasses(text) {
  const sized = text.matchAll(/^[ \t]*\+mass[ \t]+(\d+).*[ \t]radius[ \t]+(\d\S*)/gim);
  const radii = new Map([...sized].map(([, number, radius]) => [Number(number), Number(radius) || 0]));
  return [...text.matchAll(/^[ \t]*mass[ \t]+(.*)/gim)]
    .map(([, fields]) => fields.replaceAll(",", ".").split(/\s+/).map(Number))
    .map(([number, x, y, , , mass]) => ({
      x,
      y,
      mass: Math.abs(mass) || 1,
      fixed: mass < 0,
      radius: radii.get(number),
    }))
    .filter(({ x, y }) => Number.isFinite(x + y));
}

/**
 * The corners of the notes that can be made out in some text.
 * @param {string} text
 */
export function skimNotes(text) {
  const bare = text.replace(/"(\\.|[^"\\\n])*"/g, "");
  const [xs, ys] = ["x", "y"].map((axis) => [...bare.matchAll(RegExp(`^\\+note .* ${axis} (\\S+)`, "gm"))]);
  return xs.map(([, x], index) => ({ x: Number(x) || 0, y: Number(ys[index]?.[1]) || 0, radius: 0 }));
}
