// The scene as tables: all that the canvas shows and does, for a keyboard or a screen reader.

import { clamp, parseNumber, whyNoNumber } from "../common/numbers.js";
import { capitalised } from "../common/text.js";
import { labelWithUnit, METRE, unitOf, unitOfProperty } from "../common/units.js";
import "../protocol/annotation-tables.js";
import { KINDS } from "../protocol/tables.js";
import { KIND_NAMES, referencesOf } from "../scene/kinds.js";
import { givenName, wordsFor } from "../scene/names.js";
import { describeSpring } from "../scene/parts.js";
import { inOrder, isEdit, isSnapshot } from "../scene/scene.js";
import { button, el, setText } from "../ui/dom.js";
import { objectBinding } from "./bindings.js";
import { checkbox, textInput } from "./fields.js";
import { group } from "./sections.js";

/** @import { FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { Id, ObjectKind } from "../protocol/types.js" */
/** @import { ObjectOf, SceneObject } from "../scene/scene.js" */
/** @import { Binding, PropertyName } from "./bindings.js" */

const PAGE = 8;
/**
 * More would make the tables too wide to read, and the inspector has every property of whichever rows are ticked.
 * @type {{ [K in ObjectKind]?: PropertyName<K>[] }}
 */
const COLUMNS = {
  mass: ["x", "y", "vx", "vy", "mass", "elasticity", "fixed"],
  spring: ["stiffness", "damping", "rest_length"],
  hinge: ["stiffness", "damping", "rest_angle", "motor_speed"],
  skin: ["pressure", "rest_area"],
  note: ["text", "x", "y"],
};

/**
 * What follows an object's number in its row.
 * @param {SceneObject} object
 */
function describe(object) {
  const masses = referencesOf(object.objectKind, object);
  if (masses.length > 4) return ` (${masses.length} masses, from ${masses[0]})`;
  const ends = masses.length > 0 ? ` (${masses.join(" to ")})` : "";
  if (object.objectKind !== "spring") return ends;
  const { kind, one_way, muscle, broken } = object.parts;
  return kind !== "spring" || one_way || muscle > 0 || broken ? `${ends}, ${describeSpring(object)}` : ends;
}

/** @param {Ui<FieldContext & Selecting & ToolState>} ui */
export function objectsPanel(ui) {
  const { editor } = ui;
  const { scene, builder } = editor;

  const addMass = form("Add mass", ["X", "Y"], (x, y) => {
    const { factor } = unitOf(scene.settings, METRE);
    builder.buildAndSelect({ masses: [builder.pendingMassNear({ x: x * factor, y: y * factor })], springs: [] });
  });

  const join = () => {
    const [from, to] = editor.selectedMasses;
    if (editor.selectedMasses.length === 2) builder.buildAndSelect({ masses: [], springs: [{ from, to }] });
    else editor.notify("Tick two masses first, in the table or on the canvas.");
  };
  const ends = el("span", { class: "note" });
  ui.text(ends, () => {
    const masses = editor.selectedMasses;
    return masses.length === 2
      ? `From ${wordsFor(masses[0])} to ${wordsFor(masses[1])}`
      : "Tick two masses to join them.";
  });
  const addSpring = el("div", { class: "pager" }, ends, button({ class: "text-button", onclick: join }, "Add spring"));

  /** @type {{ [K in ObjectKind]?: HTMLElement }} */
  const forms = { mass: addMass, spring: addSpring };
  // Controls and readouts have a tab of their own.
  return KIND_NAMES.filter((kind) => kind !== "control" && kind !== "readout").map((kind) => {
    const add = forms[kind];
    const element = group(
      capitalised(KINDS[kind].list),
      ...objectTable(ui, kind),
      add && ui.when(() => editor.canEdit, add),
    );
    return ui.when(() => add || scene.objects[kind].size, element);
  });
}

/**
 * A page of rows that are built once and pointed at different objects, so a scene of any size costs the same.
 * @template {ObjectKind} K
 * @param {Ui<FieldContext & Selecting>} ui
 * @param {K} kind
 */
function objectTable(ui, kind) {
  const { editor } = ui;
  /** @type {Map<Id, ObjectOf<K>>} */
  const objects = editor.scene.objects[kind];
  /** @type {PropertyName<K>[]} */
  const columns = COLUMNS[kind] ?? [];
  /** @param {() => ObjectOf<K>[]} object */
  const bindingsFor = (object) => columns.map((name) => objectBinding(editor, kind, name, object));
  const body = el("tbody");
  const position = el("span", { class: "note" });
  /** @type {ObjectOf<K>[] | undefined} */
  let sorted;
  /** @type {ObjectOf<K>[]} */
  let shown = [];
  let page = 0;
  /** @type {unknown} */
  let seen;
  editor.room.applied.on((event) => {
    const addsOrRemoves = isEdit(event) && event.changes.some(({ type }) => type === "add" || type === "remove");
    if (addsOrRemoves || isSnapshot(event)) sorted = undefined;
  });
  ui.watch(() => {
    if (body.closest("#drawer[hidden], [role=tabpanel][hidden]")) return;
    sorted ??= inOrder(objects.values());
    // Whatever is selected on the canvas is brought into view.
    if (seen !== editor.selection && !body.contains(document.activeElement)) {
      /** @type {ObjectOf<K>[]} */
      const selected = editor.selected[kind];
      const index = selected.length > 0 ? sorted.indexOf(selected.reduce((a, b) => (b.id < a.id ? b : a))) : -1;
      if (index >= 0) page = Math.floor(index / PAGE);
    }
    seen = editor.selection;
    page = clamp(page, 0, Math.max(Math.ceil(sorted.length / PAGE) - 1, 0));
    // Rows stay put under someone who is typing in one, whatever the others add or delete.
    const typing =
      body.querySelector("input[type=text]:focus") && shown.every((object) => objects.get(object.id) === object);
    if (!typing) shown = sorted.slice(page * PAGE, (page + 1) * PAGE);
    setText(
      position,
      sorted.length ? `${page * PAGE + 1} to ${page * PAGE + shown.length} of ${sorted.length}` : "None yet",
    );
  });
  for (let index = 0; index < PAGE; index++) {
    const object = () => shown.slice(index, index + 1);
    body.append(row(ui, object, bindingsFor(object)));
  }

  const headings = bindingsFor(() => []).map(({ property }) => {
    const heading = el("th", { scope: "col" });
    ui.text(heading, () => labelWithUnit(property.label, unitOfProperty(editor.scene.settings, property)));
    return heading;
  });
  const head = el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Number"), ...headings));
  /** @type {(label: string, by: number) => HTMLElement} */
  const turn = (label, by) => {
    const onclick = () => {
      page += by;
      editor.refresh();
    };
    return ui.when(() => objects.size > PAGE, button({ class: "text-button", onclick }, label));
  };
  return [
    ui.when(() => objects.size, el("div", { class: "scroller" }, el("table", { "data-kind": kind }, head, body))),
    el("div", { class: "pager" }, position, turn("Previous", -1), turn("Next", 1)),
  ];
}

/**
 * @param {Ui<FieldContext & Selecting>} ui
 * @param {() => SceneObject[]} object None, on the last page's spare rows.
 * @param {Binding[]} bindings
 */
function row(ui, object, bindings) {
  const { editor } = ui;
  const element = ui.when(() => object().length, el("tr"));
  const selected = el("input", { type: "checkbox", onchange: () => editor.toggle(object()[0].id) });
  const name = el("span");
  const inputs = bindings.map((binding) => (binding.property.kind.type === "flag" ? checkbox : textInput)(ui, binding));
  ui.watch(() => {
    const [shown] = object();
    if (!shown) return;
    selected.checked = editor.selection.has(shown.id);
    const title = [shown.id, givenName(shown)].filter(Boolean).join(" ");
    if (name.textContent === title + describe(shown)) return;
    name.textContent = title + describe(shown);
    selected.setAttribute("aria-label", `Select ${shown.objectKind} ${name.textContent}`);
    for (const [index, input] of inputs.entries()) {
      input.setAttribute(
        "aria-label",
        `${bindings[index].property.label} of ${givenName(shown) || `${shown.objectKind} ${shown.id}`}`,
      );
    }
  });
  element.append(
    el("th", { scope: "row" }, el("label", {}, selected, name)),
    ...inputs.map((input) => el("td", {}, el("label", {}, input))),
  );
  return element;
}

/**
 * @param {string} title
 * @param {[string, string]} labels
 * @param {(first: number, second: number) => void} submit
 */
function form(title, labels, submit) {
  const inputs = labels.map(() => el("input", { type: "text", autocomplete: "off" }));
  const fields = labels.map((label, index) => el("label", { class: "stacked" }, label, inputs[index]));
  const element = el("form", { "aria-label": title }, ...fields, el("button", { class: "text-button" }, title));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = inputs.map((input) => parseNumber(input.value));
    const wrong = inputs.find((_, index) => !Number.isFinite(values[index]));
    wrong?.setCustomValidity(`This ${whyNoNumber(wrong.value)}.`);
    if (element.reportValidity()) submit(values[0], values[1]);
  });
  element.addEventListener("input", () => {
    for (const input of inputs) input.setCustomValidity("");
  });
  return element;
}
