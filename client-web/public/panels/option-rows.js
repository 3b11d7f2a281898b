// A choice's options, as a row for each. The scene keeps them as one text.

import { capitalised } from "../common/text.js";
import { MOST_OPTIONS, writeOptions } from "../editor/control-values.js";
import { CONTROL_PROPERTIES } from "../protocol/annotation-tables.js";
import { optionsOf } from "../scene/scene-controls.js";
import { button, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { FieldState } from "./field-state.js";
import { textInput } from "./fields.js";
import { listInput } from "./list-field.js";

/** @import { Option } from "../editor/control-values.js" */
/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Property } from "../protocol/types.js" */
/** @import { Binding } from "./bindings.js" */

/**
 * @param {Ui<FieldContext>} ui
 * @param {Binding} binding Of the text.
 * @param {() => Property | undefined} target What the options are values of.
 */
export function optionRows(ui, binding, target) {
  // Each edit builds on those that are still on their way.
  const text = new FieldState(ui.editor, binding);
  const options = () => optionsOf({ options: String(text.read().value ?? "") });
  /** @type {(options: Option[], gesture?: number) => Promise<void>} */
  const write = (options, gesture) => {
    const writing = text.write(writeOptions(options), gesture);
    ui.updateNow();
    return writing;
  };
  const words = () => {
    const kind = target()?.kind;
    if (kind?.type === "choice") return kind.options.map((word) => [word, capitalised(word)]);
    return kind?.type === "flag" ? Object.entries({ false: "Off", true: "On" }) : [];
  };

  /** @param {number} index */
  function row(index) {
    /** @type {(part: keyof Option, like: Property, read: (text: string) => string | number) => Binding} */
    const bound = (part, like, read) => ({
      property: { ...like, label: `${part === "label" ? "Label" : "Value"} of option ${index + 1}` },
      locked: binding.locked,
      values: () => [read(options()[index]?.[part] ?? "")],
      async write(value, gesture) {
        if (value === "") return ui.editor.notify("An option needs a label.");
        await write(
          options().map((option, at) => (at === index ? { ...option, [part]: String(value) } : option)),
          gesture,
        );
      },
    });
    const remove = () => {
      write(options().filter((_, at) => at !== index));
      add.focus();
    };
    const element = el(
      "div",
      { class: "option-row" },
      textInput(ui, bound("label", CONTROL_PROPERTIES.name, String)),
      ui.when(() => words().length === 0, textInput(ui, bound("word", CONTROL_PROPERTIES.min, Number))),
      ui.when(() => words().length, listInput(ui, bound("word", CONTROL_PROPERTIES.name, String), words)),
      ui.when(
        () => !text.locked && options().length > 1,
        button({ "aria-label": `Remove option ${index + 1}`, title: "Remove", onclick: remove }, icon("close")),
      ),
    );
    return ui.when(() => index < options().length, element);
  }

  function addOption() {
    const before = options();
    const [word = before.at(-1)?.word ?? "0", label = `Option ${before.length + 1}`] =
      words().find(([spare]) => !before.some(({ word }) => word === spare)) ?? [];
    write([...before, { label, word }]);
    rows.children[before.length].querySelector("input")?.focus();
  }
  const add = button({ class: "text-button", onclick: addOption }, icon("plus"), "Add an option");
  const rows = el("div", { class: "stack" });
  ui.watch(() => {
    while (rows.children.length < options().length) rows.append(row(rows.children.length));
  });
  ui.when(() => !text.locked && options().length < MOST_OPTIONS, add);
  return el("div", { class: "stack", role: "group", "aria-label": "Options" }, rows, add);
}
