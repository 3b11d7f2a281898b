// Fields for a lesson's text, with a preview of what its readers will see.

import { openDialog } from "../ui/dialog.js";
import { button, el, svg } from "../ui/dom.js";
import { richText } from "../ui/rich-text.js";
import { applyFormat, around, beforeLines, table } from "./formatting.js";

/** @import { Binding, Form } from "./form.js" */

/** @param {string} d */
const drawn = (d) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

const FORMATS = [
  { label: "Bold", key: "b", face: () => el("b", {}, "B"), format: around("**", "bold") },
  { label: "Italic", key: "i", face: () => el("i", {}, "I"), format: around("*", "italic") },
  { label: "Heading", face: () => el("b", {}, "H"), format: beforeLines(() => "## ") },
  { label: "List", face: () => drawn("M9 7h11M9 12h11M9 17h11M4 7h1M4 12h1M4 17h1"), format: beforeLines(() => "- ") },
  {
    label: "Numbered list",
    face: () => drawn("M11 7h9M11 17h9M4 5.5L6 4v6M4 15a1.7 1.7 0 0 1 3 1.2L4 20h3.5"),
    format: beforeLines((index) => `${index + 1}. `),
  },
  { label: "Table", face: () => drawn("M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14"), format: table },
  { label: "Formula", face: () => drawn("M3 13h3l3 6 4-14h8M15 11l5 6M20 11l-5 6"), format: around("$", "F = k x") },
];

const EXAMPLES = [
  "*italic* and **bold**",
  "$x^2$ and $v_0$",
  "$\\frac{1}{2} m v^2$",
  "$T = 2\\pi\\sqrt{m/k}$",
  "$\\mu = \\tan\\theta$",
  "$\\Delta p \\approx 3 \\times 10^{-2}$",
];

function showExamples() {
  const rows = EXAMPLES.map((typed) =>
    el("tr", {}, el("td", {}, el("code", {}, typed)), el("td", { class: "rich-text" }, richText(typed))),
  );
  openDialog(
    "Formulas and emphasis",
    el("p", {}, "These work in text, questions and options. A blank line starts a new paragraph."),
    el("table", { class: "examples" }, el("tr", {}, el("th", {}, "You type"), el("th", {}, "Pupils see")), ...rows),
  );
}

/** @param {HTMLTextAreaElement} area */
function toolbarFor(area) {
  const buttons = FORMATS.map(({ label, face, format }) =>
    button({ "aria-label": label, title: label, onclick: () => applyFormat(area, format) }, face()),
  );
  // One stop for Tab, with the arrow keys going along it.
  for (const other of buttons.slice(1)) other.tabIndex = -1;
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    if (step) buttons.at((index + step) % buttons.length)?.focus();
  };
  // The field keeps the focus, and a phone its keyboard.
  const onmousedown = (/** @type {Event} */ event) => event.preventDefault();
  return el("div", { class: "formats", role: "toolbar", "aria-label": "Format", onkeydown, onmousedown }, ...buttons);
}

/** @param {HTMLTextAreaElement} area */
export function listenForFormats(area) {
  area.addEventListener("keydown", (event) => {
    const isPlain = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
    const found = isPlain && FORMATS.find(({ key }) => key === event.key);
    if (!found) return;
    event.preventDefault();
    applyFormat(area, found.format);
  });
}

/**
 * @param {Form} form
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {(text: string) => Node} render
 */
function previewOf(form, control, render) {
  const element = el("div", { class: "rich-text", dir: "auto" });
  let shown = "";
  form.watch(() => {
    if (shown !== control.value) element.replaceChildren(render(control.value));
    shown = control.value;
  });
  return element;
}

/**
 * The preview of a short text, which is there only if that would not look as it is typed.
 * @param {Form} form
 * @param {HTMLInputElement | HTMLTextAreaElement} control
 * @param {(text: string) => Node} [render]
 */
export function smallPreview(form, control, render = richText) {
  const element = el("div", { class: "shown-as" }, previewOf(form, control, render));
  form.watch(() => element.toggleAttribute("hidden", !/[*$|]|^(- |\d+\. |## )/m.test(control.value)));
  return element;
}

/**
 * @param {Form} form
 * @param {Binding} binding
 * @param {{ label: string, previewLabel: string, most: number, placeholder: string }} options
 */
export function richField(form, binding, { label, previewLabel, most, placeholder }) {
  const { control, notes } = form.text(binding, { most, rows: 6, placeholder, "aria-label": label });
  const area = /** @type {HTMLTextAreaElement} */ (control);
  listenForFormats(area);
  const help = button({ class: "quiet-button", onclick: showExamples }, "How to write formulas");
  return el(
    "div",
    { class: "rich-field" },
    el("div", { class: "entry" }, toolbarFor(area), area, ...notes),
    el(
      "section",
      { class: "rich-preview", "aria-label": previewLabel },
      el("div", { class: "heading" }, el("span", { class: "note" }, previewLabel), help),
      previewOf(form, area, richText),
    ),
  );
}
