// Reads the marks in a lesson's text into a tree. Whatever is not understood stays as it was typed.

import { formulaText, readFormula } from "./formula.js";

/** @import { Formula } from "./formula.js" */
/** @typedef {string | { formula: Formula } | { tag: string, parts: Markup[], start?: number }} Markup */

const HEADING = /^#{2,4}\s+(?=\S)/;
/** The last bullet is the one that comes with text from Word. */
const ITEM = /^(?:[-*–]\s+|[•◦▪‣●○·\uf0b7]\s*|(\d{1,3})[.)]\s+)(?=\S)/;
const RULE_CELL = /^:?-+:?$/;
/** A line this long that stops in mid-sentence was wrapped by an editor or a PDF, and not by its writer. */
const WRAPPED_LENGTH = 60;
/** As in Pandoc, there is no space just inside the dollar signs and no digit just after, so prices stay prices. */
const FORMULA = /\$\$((?:\\.|[^\\$])+)\$\$|\$(?!\s)((?:\\.|[^\\$])*?(?:\\.|[^\\$\s]))\$(?!\d)/.source;
const INLINE = new RegExp(`\\\\[$*|]|${FORMULA}|\\*+|\\n`, "g");
const CELL_END = new RegExp(`\\\\[$|]|${FORMULA}|\\|`, "g");
/** A star beside one of these multiplies, as in m*g*h. Scripts that have no spaces have no capitals either. */
const [BEFORE_PRODUCT, AFTER_PRODUCT] = [/[\p{LC}\p{N})\]]/u, /[\p{LC}\p{N}([]/u];

/**
 * Emphasis, formulas and line breaks.
 * @param {string} text
 * @returns {Markup[]}
 */
export function readInline(text) {
  /** @type {Markup[]} */
  const parts = [];
  /** @type {Map<string, number>} Where "*" and "**" were last opened. Neither can hold itself, which bounds nesting. */
  const opened = new Map();

  /** @param {string} stars */
  function close(stars) {
    const start = opened.get(stars);
    if (start === undefined) return parts.push(stars);
    for (const [other, at] of opened) if (at >= start) opened.delete(other);
    const [, ...inside] = parts.splice(start);
    return parts.push({ tag: stars === "*" ? "em" : "strong", parts: inside });
  }

  let end = 0;
  for (const { 0: found, 1: displayed, 2: inline, index } of text.matchAll(INLINE)) {
    if (index > end) parts.push(text.slice(end, index));
    end = index + found.length;
    const [before, after] = [text[index - 1] ?? " ", text[end] ?? " "];
    if (found === "\n") {
      parts.push({ tag: "br", parts: [] });
    } else if (found[0] === "\\") {
      parts.push(found[1]);
    } else if (found[0] === "$") {
      const formula = readFormula(displayed ?? inline);
      parts.push(formula ? { formula } : found);
    } else {
      const marks = found === "***" ? ["*", "**"] : found.length < 3 ? [found] : [];
      const closes = /\S/.test(before) && !AFTER_PRODUCT.test(after) && marks.some((stars) => opened.has(stars));
      const opens = /\S/.test(after) && !BEFORE_PRODUCT.test(before) && marks.length > 0;
      if (closes) marks.sort((a, b) => (opened.get(b) ?? 0) - (opened.get(a) ?? 0)).forEach(close);
      else if (opens) for (const stars of marks) opened.set(stars, parts.push(stars) - 1);
      else parts.push(found);
    }
  }
  if (end < text.length) parts.push(text.slice(end));
  return parts;
}

/** @type {(line: string, next: string) => boolean} */
const isWrapped = (line, next) => line.length >= WRAPPED_LENGTH && (!/[.:!?]$/.test(line) || /^\p{Ll}/u.test(next));

/** @param {string[]} lines Of one paragraph or item. */
function readLines(lines) {
  const joint = (/** @type {number} */ index) => (isWrapped(lines[index - 1], lines[index]) ? " " : "\n");
  return readInline(lines.map((line, index) => (index > 0 ? joint(index) : "") + line).join(""));
}

/**
 * @param {string} line
 * @returns {string[]} Nothing, unless it is a table's row.
 */
function cellsOf(line) {
  if (!line.startsWith("|") || !line.endsWith("|")) return [];
  const bars = [...line.matchAll(CELL_END)].filter(([found]) => found === "|").map(({ index }) => index);
  if (bars.length < 3 || bars.at(-1) !== line.length - 1) return [];
  return bars.slice(1).map((end, column) => line.slice(bars[column] + 1, end).trim());
}

/** @typedef {{ text: string, indent: number }} Line */

/** Takes blocks from the front of a list of lines. */
class Blocks {
  /** @type {Line[]} */
  #lines;
  #at = 0;

  /** @param {string} text */
  constructor(text) {
    this.#lines = text
      .split(/\r\n|[\n\r\v\u2028\u2029]/)
      .map((line) => ({ text: line.trim(), indent: line.replaceAll("\t", "    ").search(/\S/) }));
  }

  get #line() {
    return this.#lines[this.#at] ?? { text: "", indent: -1 };
  }

  #take() {
    return this.#lines[this.#at++].text;
  }

  /** Whether the next line is neither blank nor the start of a block. */
  get #isProse() {
    const { text } = this.#line;
    return Boolean(text) && !HEADING.test(text) && !ITEM.test(text) && cellsOf(text).length === 0;
  }

  all() {
    /** @type {Markup[]} */
    const blocks = [];
    while (this.#at < this.#lines.length) {
      const { text } = this.#line;
      if (!text) this.#at++;
      else if (this.#isProse) blocks.push(this.#paragraph());
      else if (HEADING.test(text)) blocks.push({ tag: "h3", parts: readInline(this.#take().replace(HEADING, "")) });
      else blocks.push(ITEM.test(text) ? this.#list(false) : this.#table());
    }
    return blocks;
  }

  #paragraph() {
    const lines = [];
    while (this.#isProse) lines.push(this.#take());
    return { tag: "p", parts: readLines(lines) };
  }

  /**
   * @param {boolean} isInner A list may hold lists, and those hold no more.
   * @returns {Markup}
   */
  #list(isInner) {
    const { indent, text } = this.#line;
    const number = ITEM.exec(text)?.[1];
    const isDeeper = () => ITEM.test(this.#line.text) && this.#line.indent > indent + 1;
    const isSibling = () => {
      const item = ITEM.exec(this.#line.text);
      return item && !item[1] === !number && (!isInner || this.#line.indent >= indent);
    };
    /** @type {Markup[]} */
    const items = [];
    while (isSibling()) {
      const lines = [this.#take().replace(ITEM, "")];
      const goesOn = () => this.#line.indent > indent || isWrapped(lines[lines.length - 1], this.#line.text);
      while (this.#isProse && goesOn()) lines.push(this.#take());
      const parts = readLines(lines);
      while (!isInner && isDeeper()) parts.push(this.#list(true));
      items.push({ tag: "li", parts });
    }
    return number ? { tag: "ol", parts: items, start: Number(number) } : { tag: "ul", parts: items };
  }

  #table() {
    /** @type {Markup[]} */
    const rows = [];
    for (let cells = cellsOf(this.#line.text); cells.length > 0; cells = cellsOf(this.#line.text)) {
      this.#at++;
      if (rows.length === 1 && cells.every((cell) => RULE_CELL.test(cell))) continue;
      const parts = cells.map((cell) => ({ tag: cell && rows.length === 0 ? "th" : "td", parts: readInline(cell) }));
      rows.push({ tag: "tr", parts });
    }
    return { tag: "table", parts: rows };
  }
}

/**
 * Paragraphs, headings, lists and tables.
 * @param {string} text
 */
export const readBlocks = (text) => new Blocks(text).all();

/** @type {(markup: Markup) => string} */
function wordsOf(markup) {
  if (typeof markup === "string") return markup;
  if ("formula" in markup) return formulaText(markup.formula);
  const words = markup.parts.map(wordsOf).join("");
  return markup.tag === "em" || markup.tag === "strong" ? words : ` ${words} `;
}

/**
 * A text on one line and without its marks, for where no element can go, such as a tooltip.
 * @param {string} text
 */
export const plainText = (text) => readBlocks(text).map(wordsOf).join("").replace(/\s+/g, " ").trim();
