// The server's forces, as docs/physics.md, parts.md and contacts.md state them.

import { tensionOf } from "../scene/tension.js";
import { restLengthOf } from "../scene/wave.js";

/** @import { Point, Settings } from "../protocol/types.js" */
/** @import { Body, Link } from "./body.js" */
/** @import { Balloon, Joint, Model } from "./model.js" */

export const RADIANS = Math.PI / 180;
/** Below this share of its rest area, a skin's pressure rises no further. */
const LEAST_AREA = 0.05;

/** @type {(x: number, y: number) => number} `Math.hypot` is several times slower. */
export const norm = (x, y) => Math.sqrt(x * x + y * y);

/** @param {Link} link */
export const isRigid = ({ spring: { parts } }) => parts.kind === "rod" || parts.kind === "stick";

/**
 * Sets the acceleration of each body that is awake.
 * @param {Model} model
 */
export function accelerate(model) {
  const { settings } = model.scene;
  const gravity = settings.gravity ? settings.gravity_strength : 0;
  const direction = settings.gravity_direction * RADIANS;
  const [gx, gy] = [gravity * Math.sin(direction), -gravity * Math.cos(direction)];
  const centre = model.centre ?? { x: settings.width / 2, y: settings.height / 2 };
  for (const body of model.awake) {
    body.ax = gx - settings.viscosity * body.vx;
    body.ay = gy - settings.viscosity * body.vy;
    const { push_x, push_y, push_time, soft_wall } = body.mass.parts;
    if (push_time === null) body.addForce(push_x, push_y);
    if (settings.attraction) attract(body, settings, centre);
    if (settings.repulsion || soft_wall !== null) pushOffWalls(body, settings);
  }
  if (settings.centring) drawToCentre(model, centre);
  for (const link of model.springs) pull(link, restLengthOf(model.scene, link.spring, model.ahead));
  for (const joint of model.joints) twist(joint);
  for (const balloon of model.balloons) inflate(balloon);
}

/** @type {(body: Body, settings: Settings, centre: Point) => void} */
function attract(body, { attraction_strength, attraction_exponent }, centre) {
  const [dx, dy, core] = [centre.x - body.x, centre.y - body.y, body.mass.radius + 1];
  const distance = norm(dx, dy);
  const rate =
    (attraction_strength * Math.min(distance / core, 1)) / Math.max(distance, core) ** (attraction_exponent + 1);
  body.ax += rate * dx;
  body.ay += rate * dy;
}

/** @type {(body: Body, settings: Settings) => void} Wall repulsion, and soft walls. */
function pushOffWalls(body, settings) {
  const { radius, parts } = body.mass;
  /** @type {(isOn: boolean, gap: number, clings?: boolean) => number} */
  const push = (isOn, gap, clings) => {
    if (!isOn) return 0;
    const { repulsion, repulsion_strength, repulsion_exponent } = settings;
    const soft = gap < 0 || clings ? -gap * (parts.soft_wall ?? 0) : 0;
    return soft + (repulsion && gap >= 0 ? repulsion_strength / Math.max(gap, 1) ** repulsion_exponent : 0);
  };
  body.ax += push(settings.wall_left, body.x - radius) - push(settings.wall_right, settings.width - radius - body.x);
  body.ay += push(settings.wall_bottom, body.y - radius, parts.clings);
  body.ay -= push(settings.wall_top, settings.height - radius - body.y);
}

/** @type {(model: Model, centre: Point) => void} */
function drawToCentre({ scene: { settings }, bodies, awake }, centre) {
  const { centring_strength: strength, centring_damping: damping } = settings;
  let [total, fx, fy] = [0, 0, 0];
  for (const body of bodies.values()) {
    if (body === centre || !body.mayWake || (body.isAwake && body.mobility === 0)) continue;
    const { mass } = body.mass;
    total += mass;
    fx -= mass * (strength * (body.x - centre.x) + damping * body.vx);
    fy -= mass * (strength * (body.y - centre.y) + damping * body.vy);
  }
  for (const body of awake) {
    if (body === centre || total === 0) continue;
    body.ax += fx / total ** 2;
    body.ay += fy / total ** 2;
  }
}

/** @type {(link: Link, restLength: number) => void} */
function pull(link, restLength) {
  const { spring, a, b } = link;
  const { parts, stiffness, damping } = spring;
  const dx = b.x - a.x;
  const dy = b.y - a.y;
  const length = norm(dx, dy);
  if (length === 0 || link.hasSnapped) return;
  const elastic = tensionOf(parts, stiffness, length, restLength);
  let tension = elastic;
  if (parts.kind !== "seek") tension += (damping * ((b.vx - a.vx) * dx + (b.vy - a.vy) * dy)) / length;
  // A rope or a strut that is slack has no damping, and damping never reverses its force.
  if ((parts.kind === "rope" || parts.kind === "strut") && tension * elastic <= 0) return;
  if (parts.breaks_at !== null && Math.abs(tension) > parts.breaks_at) link.hasSnapped = true;
  const rate = tension / length;
  if (!parts.one_way && parts.kind !== "seek") a.addForce(rate * dx, rate * dy);
  b.addForce(-rate * dx, -rate * dy);
}

/**
 * Pulls a body to the pointer, as the `tug` command does.
 * @type {(body: Body, pointer: Point, settings: Settings) => void}
 */
export function tug(body, pointer, settings) {
  const [dx, dy, { stiffness, damping }] = [pointer.x - body.x, pointer.y - body.y, tetherOf(body, settings)];
  const rate = stiffness - (damping * (body.vx * dx + body.vy * dy)) / (dx * dx + dy * dy || 1);
  body.addForce(rate * dx, rate * dy);
}

/** @type {(body: Body, settings: Settings) => { stiffness: number, damping: number }} */
function tetherOf({ mass: { mass } }, { time_step, new_stiffness, new_damping }) {
  const rate = 0.5 / time_step;
  return { stiffness: Math.min(new_stiffness, mass * rate * rate), damping: Math.min(new_damping, mass * rate) };
}

/**
 * The gradient of a hinge's angle: x and y for each of its bodies in turn.
 * @param {Body[]} bodies
 */
export function angleGradient([a, pivot, b]) {
  const [ax, ay, bx, by] = [a.x - pivot.x, a.y - pivot.y, b.x - pivot.x, b.y - pivot.y];
  const [first, second] = [ax * ax + ay * ay || 1, bx * bx + by * by || 1];
  const [gax, gay, gbx, gby] = [ay / first, -ax / first, -by / second, bx / second];
  return [gax, gay, -gax - gbx, -gay - gby, gbx, gby];
}

/** @param {Joint} joint */
function twist({ hinge, bodies }) {
  const [a, pivot, b] = bodies;
  const gradient = angleGradient(bodies);
  const angle = Math.atan2(b.y - pivot.y, b.x - pivot.x) - Math.atan2(a.y - pivot.y, a.x - pivot.x);
  const turns = (angle - hinge.rest_angle * RADIANS) / (2 * Math.PI);
  const beyond = 2 * Math.PI * (turns - Math.round(turns - hinge.winding / 2));
  const rate = bodies.reduce((sum, { vx, vy }, n) => sum + gradient[2 * n] * vx + gradient[2 * n + 1] * vy, 0);
  const torque = -hinge.stiffness * beyond - hinge.damping * rate;
  bodies.forEach((body, n) => void body.addForce(torque * gradient[2 * n], torque * gradient[2 * n + 1]));
}

/** @param {Balloon} balloon */
function inflate({ skin: { pressure, rest_area }, bodies }) {
  const after = (/** @type {number} */ n) => bodies[(n + 1) % bodies.length];
  const area = bodies.reduce((sum, { x, y }, n) => sum + x * after(n).y - y * after(n).x, 0) / 2;
  const ratio = rest_area / Math.max(Math.abs(area), LEAST_AREA * rest_area) || 0;
  const push = (pressure * (ratio - 1) * Math.sign(area)) / 2;
  bodies.forEach((body, n) => {
    const next = after(n);
    body.addForce(push * (next.y - body.y), push * (body.x - next.x));
    next.addForce(push * (next.y - body.y), push * (body.x - next.x));
  });
}

/**
 * The longest step at which these forces are stable on a body, by Gershgorin's bound. The room's own automatic step
 * will not do, since a page is told it only at a pause.
 * @param {Model} model
 * @param {Body} body
 * @param {Joint[]} joints Those that it is part of.
 * @param {Balloon[]} balloons Likewise.
 */
export function stableStep({ scene: { settings }, tugged }, body, joints, balloons) {
  let { stiffness, damping } = body === tugged ? tetherOf(body, settings) : { stiffness: 0, damping: 0 };
  for (const link of body.links.filter((link) => !isRigid(link))) {
    stiffness += 2 * link.spring.stiffness;
    damping += 2 * link.spring.damping;
  }
  for (const { hinge, bodies } of joints) {
    const leverage = 2 * Math.hypot(...angleGradient(bodies)) ** 2;
    stiffness += hinge.stiffness * leverage;
    damping += hinge.damping * leverage;
  }
  // A round skin of n masses breathes with the stiffness 4π P / n at each. This leaves room for one that is squashed.
  for (const { skin, bodies } of balloons) stiffness += skin.pressure * (2 + 50 / bodies.length);
  const { mass, parts } = body.mass;
  const centring = settings.centring ? Math.abs(settings.centring_strength) : 0;
  const vibration = Math.sqrt((stiffness + centring) / (mass || 1) + (parts.soft_wall ?? 0));
  return Math.min(1.2 / vibration, 1 / (damping / (mass || 1) + settings.viscosity));
}
