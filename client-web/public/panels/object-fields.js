// How the inspector lays out the properties of each kind of object: in groups, each shown only where it applies.

import { MASS_PART_DEFAULTS } from "../protocol/tables.js";
import { MOST_SAMPLES, samplesOf } from "../scene/derived.js";
import { propertiesOf } from "../scene/kinds.js";
import { givenName } from "../scene/names.js";
import { hasKeys } from "../scene/parts.js";
import { isSolid } from "../scene/solids.js";
import { el } from "../ui/dom.js";
import { aboutParts, objectBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection } from "./sections.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Driver, MassPatch, ObjectKind, Settings, SpringPatch } from "../protocol/types.js" */
/** @import { Mass, ObjectOf, Spring } from "../scene/scene.js" */
/** @import { PropertyName } from "./bindings.js" */

/**
 * A property, or a note on why something does nothing. With a test, it shows while any selected object passes. The test of a
 * mass or a spring may go only by its parts, and by whether it is fixed.
 * @template Name, T
 * @typedef {Name | (({ name: Name } | { note: string }) & { when: (object: T, settings: Settings) => unknown })} Row
 */

/** @type {(...drivers: Driver[]) => (mass: Mass) => boolean} */
const driven =
  (...drivers) =>
  ({ parts }) =>
    drivers.includes(parts.driver);
const isPlaced = driven("pointer", "sine", "pulse");
/** @param {Mass} mass */
const isAnchored = (mass) => mass.fixed || isPlaced(mass);
/** @param {Mass} mass */
const isPushed = ({ parts }) => parts.push_x !== 0 || parts.push_y !== 0;

/** @type {(object: unknown, settings: Settings) => boolean} */
const inSolid = (_, settings) => isSolid(settings);
/** @param {Spring} spring */
const isRod = ({ parts }) => parts.kind === "rod";
/** @param {Spring} spring */
const isPulled = ({ parts }) => parts.pull_key !== "none";
/** @param {Spring} spring */
const isElastic = ({ parts }) => parts.kind !== "stick" && parts.kind !== "rod";
/** @type {(spring: Spring, settings: Settings) => boolean} */
const actsAsStick = (spring, settings) => !isElastic(spring) && (!isSolid(settings) || spring.parts.one_way);

/** The group that only a host is shown. */
const LESSON = "Lock and hide";

/** @type {Record<string, Row<keyof MassPatch, Mass>[]>} The group with no title is always open. */
const MASS_GROUPS = {
  "": ["mass", "elasticity", { name: "friction", when: inSolid }, "fixed"],
  "Position and velocity": ["x", "y", "vx", "vy"],
  Motion: [
    { note: "Drag does nothing to a nail, or to a mass that its driver places.", when: isAnchored },
    "velocity_kept",
    "rail",
    { name: "push_x", when: isPushed },
    { name: "push_y", when: isPushed },
  ],
  Walls: [
    { note: "Walls do nothing to a nail, or to a mass that its driver places.", when: isAnchored },
    "soft_wall",
    { name: "clings", when: ({ parts }) => parts.soft_wall !== null },
    {
      note: "A soft wall has no bounce, so grip and kicks do not apply.",
      when: ({ parts }) => parts.soft_wall !== null,
    },
    { note: "Under solid contacts, friction takes the place of wall grip.", when: inSolid },
    {
      note: "Friction needs solid contacts.",
      when: ({ parts }, settings) => parts.friction !== MASS_PART_DEFAULTS.friction && !isSolid(settings),
    },
    { name: "wall_grip", when: ({ parts }) => parts.soft_wall === null },
    { name: "kick_x", when: ({ parts }) => parts.soft_wall === null },
    { name: "kick_y", when: ({ parts }) => parts.soft_wall === null },
  ],
  Hover: [
    "hover_kick",
    {
      note: "A nail cannot be kicked, nor a mass that its driver places.",
      when: (mass) => mass.parts.hover_kick && isAnchored(mass),
    },
    { name: "hover_vx", when: ({ parts }) => parts.hover_kick },
    { name: "hover_vy", when: ({ parts }) => parts.hover_kick },
  ],
  "Driver and food": [
    "driver",
    {
      note: "This driver does nothing to a nail. Turn Fixed off.",
      when: (mass) => mass.fixed && driven("wander", "forage", "load")(mass),
    },
    { note: "While the room runs, it goes where someone's pointer or finger goes.", when: driven("pointer") },
    {
      note: "Its body is the chain of one-way links that starts here. It eats and grows in food mode.",
      when: driven("forage"),
    },
    { name: "sine_x", when: driven("sine", "pulse") },
    { name: "sine_y", when: driven("sine", "pulse") },
    { name: "sine_frequency", when: driven("sine", "pulse") },
    { name: "load_rate", when: driven("load") },
    { name: "wander_speed", when: driven("wander", "forage") },
    { name: "patience", when: driven("hop", "forage") },
    { name: "shortest", when: driven("forage") },
    { name: "longest", when: driven("forage") },
    "food",
  ],
  "Size and looks": ["radius", "colour", "shape", "outline"],
  [LESSON]: ["locked", "hide_mass"],
};

/** @type {Record<string, Row<keyof SpringPatch, Spring>[]>} */
const SPRING_GROUPS = {
  "": [
    "kind",
    {
      note: "Under classic contacts, a rod acts as a stick.",
      when: (spring, settings) => isRod(spring) && !isSolid(settings),
    },
    {
      note: "Under solid contacts, a two-way stick acts as a rod.",
      when: ({ parts }, settings) => parts.kind === "stick" && !parts.one_way && isSolid(settings),
    },
    { name: "stiffness", when: isElastic },
    { name: "damping", when: (spring) => isElastic(spring) && spring.parts.kind !== "seek" },
    { name: "rigidity", when: actsAsStick },
    "rest_length",
    { name: "one_way", when: ({ parts }) => parts.kind !== "seek" },
    {
      note: "Seek moves only its follower, with a force of stiffness times rest length.",
      when: ({ parts }) => parts.kind === "seek",
    },
  ],
  Contact: [
    "solid",
    {
      note: "Under classic contacts, things pass through it all the same.",
      when: ({ parts }, settings) => parts.solid && !isSolid(settings),
    },
    { name: "thickness", when: (spring) => spring.parts.solid || isRod(spring) },
    { name: "friction", when: ({ parts }) => parts.solid },
  ],
  Muscle: [
    "muscle",
    { name: "muscle_phase", when: ({ parts }) => parts.muscle > 0 },
    { name: "own_speed", when: ({ parts }) => parts.muscle > 0 },
    { name: "own_amplitude", when: ({ parts }) => parts.own_speed !== null },
    { name: "own_reverses", when: ({ parts }) => parts.own_speed !== null },
  ],
  Keys: [
    "pull_key",
    { name: "relax_key", when: isPulled },
    { name: "pull", when: isPulled },
    { name: "pull_time", when: isPulled },
    "release_key",
  ],
  Breaking: ["breaks_at", { name: "broken", when: ({ parts }) => parts.breaks_at !== null || parts.broken }],
  Looks: ["colour", "style"],
  [LESSON]: ["locked", "hide_stiffness", "hide_damping"],
};

/**
 * @template {ObjectKind} K
 * @typedef {Record<string, Row<PropertyName<K>, ObjectOf<K>>[]>} Layout
 */

/** @type {{ [K in ObjectKind]?: Layout<K> }} */
const LAYOUTS = {
  mass: MASS_GROUPS,
  spring: SPRING_GROUPS,
  hinge: {
    "": [
      "motor_speed",
      { name: "max_torque", when: ({ motor_speed }) => motor_speed !== null },
      {
        note: "A motor needs solid contacts.",
        when: ({ motor_speed }, settings) => motor_speed !== null && !isSolid(settings),
      },
    ],
    Keys: ["forwards_key", "backwards_key", { name: "idle", when: hasKeys }, { name: "runs_alone", when: hasKeys }],
  },
  skin: { "": ["pressure", { note: "With no pressure, it is only a fill.", when: ({ pressure }) => pressure === 0 }] },
};

/**
 * A kind's layout, with every property that it does not place in the open group. So a new row in a property table gets
 * a field at once. Those that only running changes get none.
 * @template {ObjectKind} K
 * @param {K} kind
 * @returns {Layout<K>}
 */
function layoutOf(kind) {
  /** @type {Layout<K>} */
  const { "": open = [], [LESSON]: forHosts = [], ...groups } = LAYOUTS[kind] ?? {};
  const rows = [open, forHosts, ...Object.values(groups)].flat();
  const placed = new Set(rows.map((row) => (typeof row === "object" && "name" in row ? row.name : row)));
  const properties = propertiesOf(kind);
  const names = /** @type {PropertyName<K>[]} */ (Object.keys(properties));
  const others = names.filter((name) => !placed.has(name) && !properties[name].motion && name !== "name");
  return {
    "": [...open, ...others.filter((name) => !properties[name].host_only)],
    ...groups,
    [LESSON]: [...forHosts, ...others.filter((name) => properties[name].host_only)],
  };
}

/**
 * The fields for some objects of one kind.
 * @template {ObjectKind} K
 * @param {Ui<FieldContext>} ui
 * @param {K} kind
 * @param {() => ObjectOf<K>[]} objects
 * @param {HTMLElement} buttons They go after the fields that are always open.
 */
export function objectFields(ui, kind, objects, buttons) {
  const { editor } = ui;
  /** @param {PropertyName<K>} name */
  const fieldFor = (name) => field(ui, objectBinding(editor, kind, name, objects));
  /** @param {(object: ObjectOf<K>) => unknown} test */
  const isAny = (test) => aboutParts(editor.scene, objects, (samples) => samples.some(test));
  const isNamed = isAny(givenName);
  /** @type {(row: Layout<K>[string][number]) => HTMLElement} */
  const build = (row) => {
    if (typeof row === "string") return fieldFor(row);
    const element = "note" in row ? el("p", { class: "note" }, row.note) : fieldFor(row.name);
    const applies = isAny((object) => row.when(object, editor.scene.settings));
    const isUnseen = () =>
      samplesOf(editor.scene, objects()).length > MOST_SAMPLES && element.closest("details:not([open])");
    return ui.when(() => !isUnseen() && applies(), element);
  };
  // Naming several at once is of use only to take their names away.
  const name =
    "name" in propertiesOf(kind) &&
    ui.when(
      () => (editor.canEdit && objects().length === 1) || isNamed(),
      fieldFor(/** @type {PropertyName<K>} */ ("name")),
    );
  if (name) name.className = "field";
  const groups = Object.entries(layoutOf(kind)).flatMap(([title, rows]) => {
    if (!title) return [...rows.map(build), buttons];
    const group = collapsibleSection(ui, title, ...rows.map(build));
    return [title === LESSON ? ui.when(() => editor.may("host"), group) : group];
  });
  return [name, ...groups];
}
