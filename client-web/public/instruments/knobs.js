// The few values that decide how the graphed object moves. They stand under its graph, label its runs, and go with its
// results, so that an experiment needs no other panel.

import { unitOfProperty } from "../common/units.js";
import { massBinding, springBinding } from "../panels/bindings.js";
import { field } from "../panels/fields.js";
import { el } from "../ui/dom.js";

/** @import { Result } from "../common/measurement.js" */
/** @import { Controls } from "../page/controls.js" */
/** @import { Body, Link } from "../scene/scene.js" */

/**
 * @param {Controls} controls
 * @param {() => Body | Link | undefined} target
 */
export function buildKnobs(controls, target) {
  const { editor } = controls;
  const { scene } = editor;
  /** @type {{ masses: Body[], links: Link[], drivers: Body[] }} */
  let near = { masses: [], links: [], drivers: [] };
  /** @type {Body | Link | undefined | null} Null after an edit. */
  let surveyed = null;
  editor.room.applied.on(({ type }) => {
    if (type === "changed") surveyed = null;
  });

  /** A mass with its only link, or a link with its only free mass, and whichever end swings on a sine. */
  function survey() {
    const object = target();
    if (surveyed === object) return near;
    surveyed = object;
    const attached = [...scene.springs.values()].filter(
      (link) => link === object || link.from === object || link.to === object,
    );
    const links = attached.length === 1 ? attached : [];
    const ends = links.flatMap(({ from, to }) => [from, to]);
    const drivers = ends.filter(({ parts }) => parts.driver === "sine").slice(0, 1);
    const free = ends.filter((body) => !body.fixed && body.parts.driver !== "sine");
    near = { masses: object && "mass" in object ? [object] : free.length === 1 ? free : [], links, drivers };
    return near;
  }

  const [masses, links, drivers] = [() => survey().masses, () => survey().links, () => survey().drivers];
  const isUpright = () => masses()[0]?.parts.rail !== "horizontal";
  const knobs = Object.entries({
    Mass: massBinding(editor, "mass", masses),
    Stiffness: springBinding(editor, "stiffness", links),
    Damping: springBinding(editor, "damping", links),
    "Drive frequency": massBinding(editor, "sine_frequency", drivers),
    "Drive amplitude": massBinding(editor, "sine_x", () => (isUpright() ? [] : drivers())),
    "Drive height": massBinding(editor, "sine_y", () => (isUpright() ? drivers() : [])),
  }).map(([label, binding]) => ({ ...binding, property: { ...binding.property, label } }));

  /** @returns {Result[]} Those that this member is shown. */
  function values() {
    return knobs.flatMap(({ property, values, hidden }) => {
      const [[value], { symbol, factor }] = [values(), unitOfProperty(scene.settings, property)];
      const told = typeof value === "number" && (editor.room.showsHidden || !hidden?.());
      return told ? [{ name: property.label, unit: symbol, value: value / factor }] : [];
    });
  }

  return {
    values,
    fields: () =>
      el(
        "div",
        { class: "knobs", role: "group", "aria-label": "The experiment" },
        ...knobs.map((knob) => controls.when(() => knob.values().length, field(controls, knob))),
      ),
  };
}

/**
 * The selected object, or else the first mass that can move.
 * @param {import("../editor/editor.js").Editor} editor
 * @returns {Body | Link | undefined}
 */
export function likelyTarget({ selection, selectedMasses, selectedSprings, scene }) {
  if (selection.size === 1) return selectedMasses[0] ?? selectedSprings[0];
  for (const body of scene.masses.values()) if (!body.fixed) return body;
  return undefined;
}
