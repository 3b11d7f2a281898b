// The fields of one control, and of one readout.

import { capitalised } from "../common/text.js";
import { inStyle, inUnit, ownUnit, stylesFor, subjectOf, unitsFor, unitsLike } from "../editor/control-values.js";
import { READOUT_QUANTITIES, siOfReadout } from "../scene/readouts.js";
import { objectsOf, targetOf } from "../scene/scene-controls.js";
import { el, setText } from "../ui/dom.js";
import { objectBinding } from "./bindings.js";
import { labelFor, quantitiesFor } from "./control-words.js";
import { FieldState } from "./field-state.js";
import { field, textInput } from "./fields.js";
import { listField } from "./list-field.js";
import { optionRows } from "./option-rows.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { ControlPatch, ControlStyle, ReadoutQuantity } from "../protocol/types.js" */
/** @import { Control, Readout } from "../scene/scene.js" */
/** @import { Binding, PropertyName } from "./bindings.js" */

/** In the list of units, for one that the author defines. */
const OWN_UNIT = "other";

/** @type {Record<ControlStyle, [min?: string, max?: string, step?: string]>} What each number means. */
const NUMBERS = { slider: ["From", "To", "Step"], switch: ["Off", "On"], choice: [], button: ["Sets it to"] };

/** @type {(binding: Binding, label: string, help?: string) => Binding} */
const labelled = (binding, label, help = "") => ({ ...binding, property: { ...binding.property, label, help } });

/**
 * @param {Ui<FieldContext>} ui
 * @param {() => Control[]} shown The control that is open, if any.
 */
export function controlForm(ui, shown) {
  const { editor } = ui;
  const { scene } = editor;
  /** @param {PropertyName<"control">} name */
  const bound = (name) => objectBinding(editor, "control", name, shown);
  /** @type {<T>(read: (control: Control, subject: ReturnType<typeof subjectOf>) => T) => T[]} */
  const each = (read) => shown().map((control) => read(control, subjectOf(scene, control)));
  /** @type {(test: Parameters<typeof each>[0], element: HTMLElement) => HTMLElement} */
  const when = (test, element) => ui.when(() => each(test)[0], element);
  /** @type {(patch: (...given: Parameters<Parameters<typeof each>[0]>) => ControlPatch, gesture?: number) => Promise<unknown>} */
  const change = (patch, gesture) =>
    Promise.all(
      each((it, subject) => editor.run({ type: "change_controls", ids: [it.id], ...patch(it, subject) }, gesture)),
    );

  const style = listField(
    ui,
    {
      ...bound("style"),
      write: (to) => change((it, subject) => inStyle(scene.settings, subject, it, /** @type {ControlStyle} */ (to))),
    },
    () =>
      each((_, { property }) => stylesFor(property))
        .flat()
        .map((it) => [it, capitalised(it)]),
  );

  const units = () => each((_, { property }) => unitsFor(scene.settings, property)).flat();
  /** @param {Control} control */
  const unitIn = (control) =>
    units().find(({ unit, factor }) => unit === control.unit && factor === control.factor)?.unit ?? OWN_UNIT;
  const unit = listField(
    ui,
    {
      ...bound("unit"),
      values: () => each(unitIn),
      write: (to) =>
        change((control, { property }) => {
          const own = ownUnit(scene.settings, property);
          const chosen = units().find(({ unit }) => unit === to);
          return inUnit(scene.settings, property, control, chosen ?? { unit: own.symbol, factor: own.factor });
        }),
    },
    () => {
      const [own] = each((_, { property }) => ownUnit(scene.settings, property).symbol);
      return [...units().map(({ unit }) => [unit, unit || own || "None"]), [OWN_UNIT, "Another…"]];
    },
  );
  const factor = new FieldState(editor, bound("factor"));
  const ownFactor = () => each((_, { property }) => ownUnit(scene.settings, property).factor)[0] ?? 1;
  const worth = el("span");
  ui.text(worth, () => {
    const [symbol] = each((_, { property }) => ownUnit(scene.settings, property).symbol);
    return symbol ? `One is, in ${symbol}` : "One stands for";
  });
  const size = textInput(ui, {
    ...labelled(bound("factor"), "Size of the unit"),
    values: () => [Number(factor.read().value ?? ownFactor()) / ownFactor()],
    write: (value, gesture) => factor.write(value === null ? null : Number(value) * ownFactor(), gesture),
  });
  const definition = el(
    "div",
    { class: "inputs" },
    field(ui, labelled(bound("unit"), "Symbol")),
    el("label", { class: "stacked" }, worth, size),
  );

  const numbers = /** @type {const} */ (["min", "max", "step"]).map((name, index) => {
    const write = (/** @type {unknown} */ value, /** @type {number | undefined} */ gesture) =>
      change((control) => keptInOrder(control, name, /** @type {number} */ (value)), gesture);
    const [caption, input] = [el("span"), textInput(ui, { ...bound(name), write })];
    input.removeAttribute("aria-label");
    const words = () => each(({ style }) => NUMBERS[style][index])[0] ?? "";
    ui.watch(() => setText(caption, words()));
    return ui.when(words, el("label", { class: "stacked" }, caption, input));
  });

  const restarts = "Using it also goes back to the start, as suits a launch speed or a pendulum's length.";
  const isUnusable = "Its value is hidden, so pupils are not shown this control.";
  return el(
    "div",
    { class: "stack" },
    field(ui, labelled(bound("name"), "Label")),
    when((_, { property }) => stylesFor(property).length > 1, style),
    when(
      (_, { property }) => property.kind.type === "number",
      el(
        "div",
        { class: "stack" },
        unit,
        when((control) => unitIn(control) === OWN_UNIT, definition),
        when(({ style }) => NUMBERS[style].length, el("div", { class: "inputs" }, ...numbers)),
      ),
    ),
    when(
      ({ style }, { property }) => style === "button" && property.kind.type === "flag",
      listField(ui, { ...labelled(bound("min"), "Turns it"), write: (to) => bound("min").write(Number(to)) }, () => [
        ["1", "On"],
        ["0", "Off"],
      ]),
    ),
    when(
      ({ style }) => style === "choice",
      optionRows(ui, bound("options"), () => each((_, { property }) => property)[0]),
    ),
    field(ui, labelled(bound("restarts"), "Goes back to the start", restarts)),
    ui.when(() => editor.may("host"), field(ui, bound("locked"))),
    when((control) => targetOf(scene, control).hidden, el("p", { class: "warning" }, isUnusable)),
  );
}

/**
 * A slider's end that is typed past the other takes that along, so that the two can be typed in either order.
 * @param {Control} control
 * @param {"min" | "max" | "step"} name
 * @param {number} value
 * @returns {ControlPatch}
 */
function keptInOrder(control, name, value) {
  /** @type {ControlPatch} */
  const patch = { [name]: value };
  if (control.style !== "slider" || name === "step") return patch;
  const span = control.max - control.min;
  /** @param {number} number */
  const tidy = (number) => Number(number.toPrecision(10));
  if (name === "min" && value >= control.max) patch.max = tidy(value + span);
  if (name === "max" && value <= control.min)
    patch.min = tidy(value > 0 ? Math.max(value - span, value / 10) : value - span);
  const { min, max, step } = { ...control, ...patch };
  if (step && step > max - min) patch.step = 10 ** Math.floor(Math.log10((max - min) / 10));
  return patch;
}

/**
 * @param {Ui<FieldContext>} ui
 * @param {() => Readout[]} shown The readout that is open, if any.
 */
export function readoutForm(ui, shown) {
  const { editor } = ui;
  const { scene } = editor;
  /** @param {PropertyName<"readout">} name */
  const bound = (name) => objectBinding(editor, "readout", name, shown);
  const fitting = () => shown().flatMap((readout) => quantitiesFor(objectsOf(scene, readout)));

  /** @param {unknown} value */
  async function changeQuantity(value) {
    const quantity = /** @type {ReadoutQuantity} */ (value);
    for (const readout of shown()) {
      const [before, after] = [readout.quantity, quantity].map((one) =>
        labelFor(fitting().find((it) => it.quantity === one)?.label ?? "", objectsOf(scene, readout)),
      );
      // A label that the author has not touched follows the quantity.
      const name = readout.name === before ? after : readout.name;
      await editor.run({ type: "change_readouts", ids: [readout.id], quantity, name, unit: "" });
    }
  }
  const quantities = () => {
    const offered = new Map(shown().map(({ quantity }) => [quantity, READOUT_QUANTITIES[quantity].label]));
    return [...new Map([...fitting().map((it) => /** @type {const} */ ([it.quantity, it.label])), ...offered])];
  };
  const units = () =>
    shown().flatMap((readout) => {
      const { quantity, unit } = readout;
      const { symbol } = siOfReadout(quantity, objectsOf(scene, readout)[0]);
      const others = scene.settings.scale || symbol === "°" ? unitsLike(symbol) : [];
      return [...new Set(["", ...others, unit])].map((it) => [it, it || symbol]);
    });
  return el(
    "div",
    { class: "stack" },
    field(ui, labelled(bound("name"), "Label")),
    ui.when(() => quantities().length > 1, listField(ui, { ...bound("quantity"), write: changeQuantity }, quantities)),
    ui.when(() => units().length > 1, listField(ui, bound("unit"), units)),
    ui.when(() => editor.may("host"), field(ui, bound("locked"))),
  );
}
