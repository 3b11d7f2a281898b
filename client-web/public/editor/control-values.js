// A control's numbers: its unit, its range and its options, what they start as, and how they are converted.

import { roundStep } from "../common/axis.js";
import { PLANETS } from "../common/planets.js";
import { roundNumber } from "../common/round-number.js";
import { capitalised } from "../common/text.js";
import { convert } from "../common/unit-conversion.js";
import { rangeIn, unitOf } from "../common/units.js";
import { KINDS } from "../protocol/tables.js";
import { KIND_NAMES, propertiesOf, readProperty } from "../scene/kinds.js";
import { objectsOf, optionsOf } from "../scene/scene-controls.js";
import { inTimeUnit } from "../scene/time-unit.js";

/** @import { ControlPatch, ControlStyle, ObjectKind, Property, Range, Settings } from "../protocol/types.js" */
/** @import { Control, SceneMirror, SceneObject } from "../scene/scene.js" */
/** @typedef {{ kind?: ObjectKind, property: Property, objects: SceneObject[] }} Subject With no kind, a setting. */
/** @typedef {{ label: string, word: string }} Option */
/** @typedef {Pick<Control, "unit" | "factor">} ControlUnit */

export const MOST_OPTIONS = 20;

/** @type {Record<string, string[] | undefined>} What a school lab uses besides each SI unit. */
const OTHER_UNITS = {
  kg: ["g"],
  m: ["cm", "mm"],
  "m²": ["cm²"],
  "m/s": ["cm/s", "km/h"],
  "m/s²": ["cm/s²", "N/kg"],
  s: ["ms"],
  N: ["mN", "kN"],
  "N/m": ["N/cm", "N/mm"],
  N·m: ["N·cm"],
  J: ["mJ"],
  "kg·m/s": ["g·m/s"],
  "°": ["rad"],
  "°/s": ["rad/s"],
};

/** These say how the scene is opened, or are kept by the simulation. */
const NOT_OFFERED = [
  "scale",
  "tool",
  "instrument",
  "autoplay",
  "winding",
  "wave_wall",
  "own_wall",
  "food_clock",
  "draws",
];

/** @param {Property} property */
export function isControllable({ name, kind, host_only, template_for }) {
  return ["number", "flag", "choice"].includes(kind.type) && !(host_only || template_for || NOT_OFFERED.includes(name));
}

/** @param {string} symbol */
export const unitsLike = (symbol) => OTHER_UNITS[symbol] ?? [];

/** @param {number} value */
const tidy = (value) => Number(value.toPrecision(10));

/**
 * Objects as the lists of a new control or readout.
 * @param {SceneObject[]} objects
 * @returns {Record<string, number[]>}
 */
export function listsOf(objects) {
  const lists = KIND_NAMES.map((kind) => [
    KINDS[kind].list,
    objects.flatMap(({ id, objectKind }) => (objectKind === kind ? id : [])),
  ]);
  return Object.fromEntries(lists.filter(([, ids]) => ids.length > 0));
}

/**
 * @param {SceneMirror} scene
 * @param {Control} control
 * @returns {Subject}
 */
export function subjectOf(scene, control) {
  const objects = objectsOf(scene, control);
  const kind = objects.at(0)?.objectKind;
  return { kind, property: propertiesOf(kind)[control.property], objects };
}

/**
 * The unit that a control has when it names none.
 * @param {Pick<Settings, "scale">} settings
 * @param {Property} property
 */
export function ownUnit(settings, { kind }) {
  if (kind.type !== "number") return { symbol: "", factor: 1 };
  return kind.si ? unitOf(settings, kind.si) : { symbol: kind.unit ?? "", factor: 1 };
}

/** @type {(settings: Pick<Settings, "scale">, property: Property, unit: ControlUnit) => number} */
const factorOf = (settings, property, { factor }) => factor ?? ownUnit(settings, property).factor;

/**
 * The units that fit a property, its own first.
 * @param {Settings} settings
 * @param {Property} property
 * @returns {ControlUnit[]}
 */
export function unitsFor(settings, property) {
  const { symbol, factor } = ownUnit(settings, property);
  const others = unitsLike(symbol).map((unit) => ({ unit, factor: tidy(Number(convert(factor, unit, symbol))) }));
  const isShare = property.kind.type === "number" && !property.kind.si && property.kind.usual?.[1] === 1;
  return [{ unit: "", factor: null }, ...others, ...(isShare ? [{ unit: "%", factor: 0.01 }] : [])];
}

/** @type {(options: Option[]) => string} */
export const writeOptions = (options) =>
  options.map(({ label, word }) => `${label.replaceAll(";", ",")}=${word}`).join(";");

/**
 * A control's numbers, each put through a function.
 * @param {Pick<Control, "min" | "max" | "step" | "options" | "style">} control
 * @param {(shown: number) => number} change
 * @returns {ControlPatch}
 */
function withNumbers({ min, max, step, options, style }, change) {
  const ends = [min, max].map((end) => tidy(change(end)));
  // A unit may count the other way.
  if (style === "slider") ends.sort((a, b) => a - b);
  return {
    min: ends[0],
    max: ends[1],
    step: (step && tidy((step * Math.abs(ends[1] - ends[0])) / Math.abs(max - min))) || null,
    options: writeOptions(
      optionsOf({ options }).map(({ label, word }) => ({ label, word: String(tidy(change(Number(word)))) })),
    ),
  };
}

/**
 * The same control in another unit.
 * @param {Settings} settings
 * @param {Property} property
 * @param {Pick<Control, "min" | "max" | "step" | "options" | "style"> & ControlUnit} control
 * @param {ControlUnit} unit
 * @returns {ControlPatch}
 */
export function inUnit(settings, property, control, unit) {
  const ratio = factorOf(settings, property, control) / factorOf(settings, property, unit);
  return { ...withNumbers(control, (shown) => shown * ratio), ...unit };
}

/**
 * What keeps a control doing the same when its scene gets another unit of time and another scale.
 * @param {SceneMirror} scene
 * @param {Control} control
 * @param {number} second The new unit of time, in the present one.
 * @param {number | null} scale
 * @returns {ControlPatch}
 */
export function convertedControl(scene, control, second, scale) {
  const { settings } = scene;
  const { property } = subjectOf(scene, control);
  if (property.kind.type !== "number") return {};
  // Centimetres go with the scale. A unit of the author's own stays, with its numbers.
  const isOfScale = property.kind.si && unitsLike(ownUnit(settings, property).symbol).includes(control.unit);
  const before = factorOf(settings, property, control);
  if (control.factor !== null && !isOfScale && property.kind.si)
    return { factor: inTimeUnit(property, before, second) };
  const unit = isOfScale ? { unit: "", factor: null } : { unit: control.unit, factor: control.factor };
  const after = factorOf({ scale }, property, unit);
  const numbers = withNumbers(control, (shown) => inTimeUnit(property, shown * before, second) / after);
  return Object.fromEntries(
    Object.entries({ ...numbers, ...unit }).filter(([name, it]) => it !== Reflect.get(control, name)),
  );
}

/**
 * A slider's range around a property's present value, in the property's own unit.
 * @param {Settings} settings
 * @param {Subject} subject
 */
function rangeAround(settings, { property, objects }) {
  const { name } = property;
  const unit = ownUnit(settings, property);
  const range = rangeIn(/** @type {Range} */ (property.kind), unit);
  const value = Number(readProperty(objects[0] ?? settings, name)) / unit.factor || 0;
  const size = value && roundStep(2 * Math.abs(value));
  const across = settings.width / unit.factor;
  let [min, max] = range.usual ?? [0, size || 1];
  const isUsual = min <= value && value <= max;
  if (name === "x" || name === "y") [min, max] = [0, name === "x" ? across : settings.height / unit.factor];
  // Fast enough to cross the world in two seconds.
  else if (name === "vx" || name === "vy")
    [min, max] = [-1, 1].map((sign) => sign * Math.max(size, roundStep(across / 2 / settings.speed)));
  else if (value < 0 || min < 0) [min, max] = size && !(isUsual && unit.symbol === "°") ? [-size, size] : [min, max];
  // A share or an angle has a span of its own. Anything else is known only by its present size.
  else if (size && !(isUsual && !range.si))
    [min, max] = [min > 0 || property.placement ? roundNumber(value / 5) : 0, size];
  [min, max] = [Math.max(min, range.min ?? min), Math.min(max, range.max ?? max)];
  const step = Math.max(10 ** Math.floor(Math.log10((max - min) / 40)), range.whole ? 1 : 0);
  return { min: tidy(Math.ceil(tidy(min / step)) * step), max: tidy(max), step: tidy(step), value };
}

/**
 * @param {Property} property
 * @returns {ControlStyle[]} The styles that can set it, the usual one first.
 */
export function stylesFor({ kind }) {
  if (kind.type === "number") return ["slider", "switch", "choice", "button"];
  return kind.type === "flag" ? ["switch", "choice", "button"] : ["choice"];
}

/**
 * What a control needs in order to take a style, where it does not have that already.
 * @param {Settings} settings
 * @param {Subject} subject
 * @param {Pick<Control, "min" | "max" | "step" | "options"> & ControlUnit} control
 * @param {ControlStyle} style
 * @returns {ControlPatch}
 */
export function inStyle(settings, subject, control, style) {
  const { property } = subject;
  const { kind } = property;
  const { min, max, step } = control;
  const ratio = ownUnit(settings, property).factor / factorOf(settings, property, control);
  if (style === "slider" && !(min < max && (step ?? 0) <= max - min)) {
    const range = { ...rangeAround(settings, subject), options: "", style };
    return { ...withNumbers(range, (own) => own * ratio), options: control.options, style };
  }
  if (style === "button" && kind.type === "flag") return { style, min: 1 };
  if (style !== "choice" || control.options) return { style };
  /** @type {[string, unknown][]} */
  let options = Object.entries({ Low: min, High: max });
  if (kind.type === "choice") options = kind.options.map((word) => [capitalised(word), word]);
  else if (kind.type === "flag") options = Object.entries({ Off: false, On: true });
  else if (property.name === "gravity_strength" && settings.scale)
    options = Object.entries(PLANETS).map(([planet, gravity]) => [planet, tidy(gravity * ratio)]);
  return { style, options: writeOptions(options.map(([label, value]) => ({ label, word: String(value) }))) };
}

/**
 * A new control, as it most likely should be.
 * @param {Settings} settings
 * @param {Subject} subject
 * @returns {ControlPatch}
 */
export function newControl(settings, subject) {
  const { property, objects } = subject;
  const { name, kind } = property;
  const plain = { property: name, min: 0, max: 1, step: null, options: "", unit: "", factor: null };
  if (name === "clock") return { property: name, style: "button" };
  if (kind.type !== "number") return { ...plain, ...inStyle(settings, subject, plain, stylesFor(property)[0]) };
  const { value, ...range } = rangeAround(settings, subject);
  // These say how a run begins, and to change them in the middle of one would jolt it.
  const isRigid = objects.some((object) => object.objectKind === "spring" && /rod|rope|stick/.test(object.parts.kind));
  const restarts = Boolean(property.motion || (name === "rest_length" && isRigid));
  const slider = { ...plain, ...range, restarts, style: /** @type {const} */ ("slider") };
  const smaller =
    value > 0 && value < 1 && unitsFor(settings, property).find(({ unit }) => unit === "g" || unit === "cm");
  return smaller ? { ...slider, ...inUnit(settings, property, slider, smaller) } : slider;
}
