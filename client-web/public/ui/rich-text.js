// Shows a lesson's text. Its elements are built from a fixed few tags, so nothing that was typed runs as markup.

import { el, loadStyle } from "./dom.js";
import { formulaText } from "./formula.js";
import { readBlocks, readInline } from "./markup.js";

export { plainText } from "./markup.js";

/** @import { Formula } from "./formula.js" */
/** @import { Markup } from "./markup.js" */

/** A table with more columns may have to scroll on a phone, which the keyboard must be able to do. */
const FEW_COLUMNS = 3;
/** So many symbols fit on one line of a phone. */
const SHORT_FORMULA = 16;

/**
 * @template {ParentNode} P
 * @param {P} parent
 * @param {(Node | string)[]} children They may be too many to pass as arguments.
 */
function holding(parent, children) {
  for (const child of children) parent.append(child);
  return parent;
}

/** @type {(formula: Formula) => Element} */
function mathOf({ tag, text, parts = [], attributes = {} }) {
  const element = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return holding(element, text ? [text] : parts.map(mathOf));
}

/**
 * A line may break beside a formula, even before a full stop, so a short one is tied to the punctuation after it.
 * @param {Markup[]} parts
 */
function nodesOf(parts) {
  const nodes = parts.map(nodeOf);
  for (const [index, node] of nodes.entries()) {
    const next = nodes[index + 1];
    if (typeof node === "string" || node.nodeName !== "math" || typeof next !== "string") continue;
    const [marks] = /^[.,;:?!)]+/.exec(next) ?? [];
    if (!marks || (node.textContent ?? "").length > SHORT_FORMULA) continue;
    nodes[index] = el("span", { class: "unbroken" }, node, marks);
    nodes[index + 1] = next.slice(marks.length);
  }
  return nodes;
}

/** @type {(markup: Markup) => Node | string} */
function nodeOf(markup) {
  if (typeof markup === "string") return markup;
  // Some screen readers cannot read MathML, and none does when it is part of a field's label.
  if ("formula" in markup)
    return mathOf({ ...markup.formula, attributes: { "aria-label": formulaText(markup.formula).trim() } });
  const { tag, parts, start } = markup;
  const isFormula = tag === "p" && parts.length === 1 && typeof parts[0] === "object" && "formula" in parts[0];
  const attributes = { start, class: isFormula && "displayed", scope: tag === "th" && "col" };
  const element = holding(el(/** @type {"p"} */ (tag), attributes), nodesOf(parts));
  if (tag !== "table") return element;
  const isWide = element.children[0].children.length > FEW_COLUMNS;
  return el("div", { class: "rich-table", tabindex: isWide && 0 }, element);
}

/**
 * @param {"div" | "span"} tag
 * @param {Markup[]} parts
 */
function fragmentOf(tag, parts) {
  loadStyle("rich-text");
  const root = holding(el(tag, { class: "rich-text", dir: "auto" }), nodesOf(parts));
  return holding(document.createDocumentFragment(), parts.length > 0 ? [root] : []);
}

/**
 * Paragraphs, headings, lists, tables, emphasis and formulas.
 * @param {string} text
 */
export const richText = (text) => fragmentOf("div", readBlocks(text));

/**
 * Emphasis and formulas alone, for a label or an option, where "- 3" or "1. " is not the start of a list.
 * @param {string} text
 */
export const richLine = (text) => fragmentOf("span", readInline(text.replace(/\s+/g, " ").trim()));
