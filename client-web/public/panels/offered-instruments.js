// Which instruments someone with Play rights is offered, and which are on when anyone comes in.

import { capitalised } from "../common/text.js";
import { INSTRUMENTS, OVERLAYS } from "../protocol/annotation-tables.js";
import { el } from "../ui/dom.js";
import { localFlag, settingBinding } from "./bindings.js";
import { FieldState } from "./field-state.js";
import { checkbox } from "./fields.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */

/** @param {Ui<FieldContext>} ui */
export function instrumentsTable(ui) {
  const { editor } = ui;

  /**
   * @param {"instruments" | "overlays"} setting
   * @param {string[]} all
   * @param {string} heading
   */
  function column(setting, all, heading) {
    const binding = settingBinding(editor, setting);
    // Each tick builds on those that are still on their way.
    const state = new FieldState(editor, binding);
    const emptyMeansAll = setting === "instruments";
    const ticked = () => {
      const words = String(state.read().value).split(/\s/).filter(Boolean);
      return words.length === 0 && emptyMeansAll ? all : words;
    };
    /** @param {string[]} words */
    const textOf = (words) =>
      !emptyMeansAll ? words.join(" ") : words.length === all.length ? "" : words.join(" ") || "none";
    /** @type {(word: string, label: string) => HTMLElement} */
    return (word, label) => {
      if (!all.includes(word)) return el("td");
      const input = checkbox(ui, {
        property: localFlag(label, ""),
        locked: binding.locked,
        values: () => [ticked().includes(word)],
        write: (on) => state.write(textOf(all.filter((it) => (it === word ? on : ticked().includes(it))))),
      });
      input.setAttribute("aria-label", `${label}: ${heading.toLowerCase()}`);
      return el("td", {}, el("label", {}, input));
    };
  }

  const headings = ["For players", "Starts on"];
  const columns = [column("instruments", INSTRUMENTS, headings[0]), column("overlays", OVERLAYS, headings[1])];
  const rows = INSTRUMENTS.map((word) => {
    const label = capitalised(word.replace("_", " "));
    return el("tr", {}, el("th", { scope: "row" }, label), ...columns.map((cell) => cell(word, label)));
  });
  const head = el("tr", {}, el("td"), ...headings.map((heading) => el("th", { scope: "col" }, heading)));
  return el("table", { class: "ticks" }, el("thead", {}, head), el("tbody", {}, ...rows));
}
