// How each of a readout's quantities follows from what the room can measure.

/** @import { Id, Point, Quantity, ReadoutQuantity } from "../protocol/types.js" */
/** @import { Mass, SceneObject, Spring } from "../scene/scene.js" */

/**
 * Where a formula gets its values, each of which is NaN if there is none. A formula is also run on sensors that only
 * note what it asks for, so what it asks must not depend on the answers.
 * @typedef {object} Sensors
 * @property {() => number} time
 * @property {(quantity: Quantity, id: Id, drawn?: number) => number} probe `drawn` is the value on the canvas, if that
 *   will do in place of a probe.
 * @property {(mass: Mass) => number[]} velocity It takes no probe.
 */
/** @typedef {{ first: SceneObject, masses: Mass[], links: Spring[] }} Subjects A readout's objects. */
/**
 * `noise` is the quantity whose noise it has.
 * @typedef {{ noise?: Quantity | "momentum", of: (sensors: Sensors, subjects: Subjects) => number }} Formula
 */
/** @typedef {Exclude<ReadoutQuantity, "period" | "frequency" | "amplitude">} Instantaneous */

const DEGREES = 180 / Math.PI;

/** @type {<T>(items: T[], of: (item: T) => number) => number} */
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** @type {(mass: Mass, axis: "x" | "y") => number} As the frames have it. Where it is drawn may be a prediction. */
const framed = ({ packed, index }, axis) => packed.to[2 * index + (axis === "x" ? 0 : 1)];

/** @type {(sensors: Sensors, mass: Mass, axis: "x" | "y") => number} */
function coordinate({ probe }, mass, axis) {
  const drawn = axis === "x" ? mass.shownX : mass.shownY;
  return mass.fixed && mass.parts.driver === "none" ? drawn : probe(axis, mass.id, framed(mass, axis));
}

/** @type {(sensors: Sensors, link: Spring) => Point} From its fixed end, if it has one, to the other. */
function span(sensors, { from, to }) {
  const [start, end] = to.fixed && !from.fixed ? [to, from] : [from, to];
  const [x, y] = /** @type {const} */ (["x", "y"]).map(
    (axis) => coordinate(sensors, end, axis) - coordinate(sensors, start, axis),
  );
  return { x, y };
}

/** @type {(sensors: Sensors, link: Spring) => number} */
const lengthOf = ({ probe }, { id, from, to }) =>
  probe("length", id, Math.hypot(framed(to, "x") - framed(from, "x"), framed(to, "y") - framed(from, "y")));

/** @type {Record<Instantaneous, Formula>} */
export const FORMULAS = {
  time: { of: ({ time }) => time() },
  x: { noise: "x", of: (sensors, { masses: [mass] }) => coordinate(sensors, mass, "x") },
  y: { noise: "y", of: (sensors, { masses: [mass] }) => coordinate(sensors, mass, "y") },
  vx: { noise: "vx", of: ({ velocity }, { masses: [mass] }) => velocity(mass)[0] },
  vy: { noise: "vy", of: ({ velocity }, { masses: [mass] }) => velocity(mass)[1] },
  speed: { noise: "vx", of: ({ velocity }, { masses: [mass] }) => Math.hypot(...velocity(mass)) },
  acceleration: { noise: "ax", of: ({ probe }, { first: { id } }) => Math.hypot(probe("ax", id), probe("ay", id)) },
  momentum: {
    noise: "momentum",
    of: ({ velocity }, { masses }) => sum(masses, (mass) => mass.mass * velocity(mass)[0]),
  },
  kinetic: {
    noise: "kinetic",
    of: ({ velocity }, { masses }) => sum(masses, (mass) => (mass.mass * Math.hypot(...velocity(mass)) ** 2) / 2),
  },
  length: { noise: "length", of: (sensors, { links }) => sum(links, (link) => lengthOf(sensors, link)) },
  extension: {
    noise: "length",
    of: (sensors, { links }) => sum(links, (link) => lengthOf(sensors, link) - link.rest_length),
  },
  force: {
    noise: "force",
    of: ({ probe }, { first: { objectKind, id } }) =>
      objectKind === "mass" ? Math.hypot(probe("fx", id), probe("fy", id)) : probe("force", id),
  },
  angle: {
    noise: "angle",
    of(sensors, { first: object }) {
      if (object.objectKind !== "spring") return sensors.probe("angle", object.id);
      const { x, y } = span(sensors, object);
      return Math.atan2(x, -y) * DEGREES;
    },
  },
  incline: {
    noise: "angle",
    of(sensors, { links: [link] }) {
      const { x, y } = span(sensors, link);
      return Math.atan2(Math.abs(y), Math.abs(x)) * DEGREES;
    },
  },
  area: { noise: "area", of: ({ probe }, { first: { id } }) => probe("area", id) },
  pressure: { noise: "pressure", of: ({ probe }, { first: { id } }) => probe("pressure", id) },
};

/**
 * What a formula needs from the room.
 * @param {Formula} formula
 * @param {Subjects} subjects
 */
export function needsOf(formula, subjects) {
  /** @type {{ probes: { quantity: Quantity, id: Id }[], arrows: Id[], canDoWithout: boolean }} */
  const needs = { probes: [], arrows: [], canDoWithout: true };
  formula.of(
    {
      time: () => 0,
      probe(quantity, id, drawn) {
        needs.probes.push({ quantity, id });
        needs.canDoWithout &&= drawn !== undefined;
        return 0;
      },
      velocity({ id }) {
        needs.arrows.push(id);
        return [0, 0];
      },
    },
    subjects,
  );
  return needs;
}
