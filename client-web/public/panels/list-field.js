// A drop-down list whose choices change with what it is bound to.

import { el } from "../ui/dom.js";
import { FieldState } from "./field-state.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Binding } from "./bindings.js" */

/**
 * @param {Ui<FieldContext>} ui
 * @param {Binding} binding
 * @param {() => (readonly string[])[]} choices Each one's value, and its words.
 */
export function listInput(ui, binding, choices) {
  const state = new FieldState(ui.editor, binding);
  const select = el("select", { "aria-label": binding.property.label });
  select.addEventListener("change", () => state.write(select.value));
  let listed = "";
  state.mirror(ui, select, ({ value }) => {
    const now = choices();
    if (listed !== JSON.stringify(now))
      select.replaceChildren(...now.map(([value, words]) => el("option", { value }, words)));
    listed = JSON.stringify(now);
    select.disabled = state.locked;
    if (select.value !== String(value)) select.value = String(value);
  });
  return select;
}

/** @type {(...given: Parameters<typeof listInput>) => HTMLElement} */
export const listField = (ui, binding, choices) =>
  el("div", { class: "field" }, el("span", {}, binding.property.label), listInput(ui, binding, choices));
