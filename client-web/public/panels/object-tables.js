// The scene as tables: all that the canvas shows and does, for a keyboard or a screen reader.

import { clamp, parseNumber } from "../common/numbers.js";
import { labelWithUnit, METRE, unitOf, unitOfProperty } from "../common/units.js";
import { kindOf } from "../scene/parts.js";
import { inOrder } from "../scene/scene.js";
import { button, el, setText } from "../ui/dom.js";
import { massBinding, springBinding } from "./bindings.js";
import { checkbox, textInput } from "./fields.js";
import { group } from "./sections.js";

/** @import { FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { Id } from "../protocol/types.js" */
/** @import { Binding } from "./bindings.js" */

const PAGE = 8;
/** Parts would make the tables too wide to read, and the inspector has them for whichever rows are ticked. */
const MASS_COLUMNS = /** @type {const} */ (["x", "y", "vx", "vy", "mass", "elasticity", "fixed"]);
const SPRING_COLUMNS = /** @type {const} */ (["stiffness", "damping", "rest_length"]);

/** @param {Ui<FieldContext & Selecting & ToolState>} ui */
export function objectsPanel(ui) {
  const { editor } = ui;
  const { scene, builder } = editor;

  const masses = objectTable(
    ui,
    "Mass",
    scene.masses,
    () => "",
    (object) => MASS_COLUMNS.map((name) => massBinding(editor, name, object)),
  );
  const addMass = form("Add mass", ["X", "Y"], (x, y) => {
    const { factor } = unitOf(scene.settings, METRE);
    builder.buildAndSelect({ masses: [builder.pendingMassNear({ x: x * factor, y: y * factor })], springs: [] });
  });

  const springs = objectTable(
    ui,
    "Spring",
    scene.springs,
    (spring) => ` (${spring.a} to ${spring.b})${kindOf(spring) === "spring" ? "" : `, ${kindOf(spring)}`}`,
    (object) => SPRING_COLUMNS.map((name) => springBinding(editor, name, object)),
  );
  const addSpring = form("Add spring", ["From mass", "To mass"], (a, b) => {
    const [from, to] = [scene.masses.get(a), scene.masses.get(b)];
    if (from && to) builder.buildAndSelect({ masses: [], springs: [{ from, to }] });
    else editor.notify(`There is no mass ${from ? b : a}.`, { alarm: true });
  });

  return [
    group(
      "Masses",
      ...masses,
      ui.when(() => editor.canEdit, addMass),
    ),
    group(
      "Springs",
      ...springs,
      ui.when(() => editor.canEdit, addSpring),
    ),
  ];
}

/**
 * A page of rows that are built once and pointed at different objects, so a scene of any size costs the same.
 * @template {{ id: Id }} T
 * @param {Ui<FieldContext & Selecting>} ui
 * @param {string} noun
 * @param {Map<Id, T>} objects
 * @param {(object: T) => string} describe What follows its number.
 * @param {(object: () => T[]) => Binding[]} bindingsFor
 */
function objectTable(ui, noun, objects, describe, bindingsFor) {
  const { editor } = ui;
  const body = el("tbody");
  const position = el("span", { class: "note" });
  /** @type {T[] | undefined} */
  let sorted;
  /** @type {T[]} */
  let shown = [];
  let page = 0;
  /** @type {unknown} */
  let seen;
  editor.room.applied.on(({ type }) => {
    if (["changed", "snapshot", "welcome"].includes(type)) sorted = undefined;
  });
  ui.watch(() => {
    if (body.closest("#drawer[hidden], [role=tabpanel][hidden]")) return;
    sorted ??= inOrder(objects.values());
    // Whatever is selected on the canvas is brought into view.
    if (seen !== editor.selection && !body.contains(document.activeElement)) {
      const index = sorted.findIndex(({ id }) => editor.selection.has(id));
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
    body.append(row(ui, noun, object, describe, bindingsFor(object)));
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
    ui.when(() => objects.size, el("div", { class: "scroller" }, el("table", {}, head, body))),
    el("div", { class: "pager" }, position, turn("Previous", -1), turn("Next", 1)),
  ];
}

/**
 * @template {{ id: Id }} T
 * @param {Ui<FieldContext & Selecting>} ui
 * @param {string} noun
 * @param {() => T[]} object None, on the last page's spare rows.
 * @param {(object: T) => string} describe
 * @param {Binding[]} bindings
 */
function row(ui, noun, object, describe, bindings) {
  const { editor } = ui;
  const element = ui.when(() => object().length, el("tr"));
  const selected = el("input", { type: "checkbox", onchange: () => editor.toggle(object()[0].id) });
  const name = el("span");
  const inputs = bindings.map((binding) => (binding.property.kind.type === "flag" ? checkbox : textInput)(ui, binding));
  ui.watch(() => {
    const [shown] = object();
    if (!shown) return;
    selected.checked = editor.selection.has(shown.id);
    if (name.textContent === shown.id + describe(shown)) return;
    name.textContent = shown.id + describe(shown);
    selected.setAttribute("aria-label", `Select ${noun.toLowerCase()} ${name.textContent}`);
    for (const [index, input] of inputs.entries()) {
      input.setAttribute("aria-label", `${bindings[index].property.label} of ${noun.toLowerCase()} ${shown.id}`);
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
    wrong?.setCustomValidity("Type a number.");
    if (element.reportValidity()) submit(values[0], values[1]);
  });
  element.addEventListener("input", () => {
    for (const input of inputs) input.setCustomValidity("");
  });
  return element;
}
