// How the inspector lays out the properties of each kind of object: in groups, each shown only where it applies.

import { propertiesOf } from "../scene/kinds.js";
import { el } from "../ui/dom.js";
import { objectBinding } from "./bindings.js";
import { field } from "./fields.js";
import { collapsibleSection } from "./sections.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Driver, MassPatch, ObjectKind, SpringPatch } from "../protocol/types.js" */
/** @import { Mass, ObjectOf, Spring } from "../scene/scene.js" */
/** @import { PropertyName } from "./bindings.js" */

/**
 * A property, or a note on why something does nothing. With a test, it shows while any selected object passes.
 * @template Name, T
 * @typedef {Name | { name: Name, when: (object: T) => unknown } | { note: string, when: (object: T) => unknown }} Row
 */

/** @type {(...drivers: Driver[]) => (mass: Mass) => boolean} */
const driven =
  (...drivers) =>
  ({ parts }) =>
    drivers.includes(parts.driver);
const isPlaced = driven("pointer", "sine");
/** @param {Mass} mass */
const isAnchored = (mass) => mass.fixed || isPlaced(mass);

/** The group that only a host is shown. */
const LESSON = "Lock and hide";

/** @type {Record<string, Row<keyof MassPatch, Mass>[]>} The group with no title is always open. */
const MASS_GROUPS = {
  "": ["mass", "elasticity", "fixed"],
  "Position and velocity": ["x", "y", "vx", "vy"],
  Motion: [
    { note: "Drag does nothing to a nail, or to a mass that its driver places.", when: isAnchored },
    "velocity_kept",
    "rail",
  ],
  Walls: [
    { note: "Walls do nothing to a nail, or to a mass that its driver places.", when: isAnchored },
    "soft_wall",
    { name: "clings", when: ({ parts }) => parts.soft_wall !== null },
    {
      note: "A soft wall has no bounce, so grip and kicks do not apply.",
      when: ({ parts }) => parts.soft_wall !== null,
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
    { name: "sine_x", when: driven("sine") },
    { name: "sine_y", when: driven("sine") },
    { name: "sine_frequency", when: driven("sine") },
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
    { name: "stiffness", when: ({ parts }) => parts.kind !== "stick" },
    { name: "damping", when: ({ parts }) => parts.kind !== "stick" && parts.kind !== "seek" },
    { name: "rigidity", when: ({ parts }) => parts.kind === "stick" },
    "rest_length",
    { name: "one_way", when: ({ parts }) => parts.kind !== "seek" },
    {
      note: "Seek moves only its follower, with a force of stiffness times rest length.",
      when: ({ parts }) => parts.kind === "seek",
    },
  ],
  Muscle: ["muscle", { name: "muscle_phase", when: ({ parts }) => parts.muscle > 0 }],
  Breaking: ["breaks_at", { name: "broken", when: ({ parts }) => parts.breaks_at !== null || parts.broken }],
  Looks: ["colour", "style"],
  [LESSON]: ["locked", "hide_stiffness", "hide_damping"],
};

/**
 * @template {ObjectKind} K
 * @typedef {Record<string, Row<PropertyName<K>, ObjectOf<K>>[]>} Layout
 */

/** @type {{ [K in ObjectKind]?: Layout<K> }} */
const LAYOUTS = { mass: MASS_GROUPS, spring: SPRING_GROUPS };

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
  const others = names.filter((name) => !placed.has(name) && !properties[name].motion);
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
 */
export function objectFields(ui, kind, objects) {
  /** @param {PropertyName<K>} name */
  const fieldFor = (name) => field(ui, objectBinding(ui.editor, kind, name, objects));
  /** @type {(row: Layout<K>[string][number]) => HTMLElement} */
  const build = (row) => {
    if (typeof row === "string") return fieldFor(row);
    const element = "note" in row ? el("p", { class: "note" }, row.note) : fieldFor(row.name);
    return ui.when(() => objects().some(row.when), element);
  };
  return Object.entries(layoutOf(kind)).flatMap(([title, rows]) => {
    if (!title) return rows.map(build);
    const group = collapsibleSection(ui, title, ...rows.map(build));
    return [title === LESSON ? ui.when(() => ui.editor.may("host"), group) : group];
  });
}
