// Draws a class's answers to one question, with no names: bars for a choice, a dot plot for numbers, cards for words.

import { layOutAxis } from "../common/axis.js";
import { addToGroup } from "../common/group-by.js";
import { formatNumber } from "../common/numbers.js";
import { count } from "../common/text.js";
import { el, loadStyle } from "../ui/dom.js";
import { richLine, richText } from "../ui/rich-text.js";

/** @import { AnswerValue, QuestionOutline, ShownAnswers } from "../protocol/types.js" */

/** The dot plot's width, in dots. */
const BINS = 40;
/** With a taller stack, the dots become bars. */
const MOST_DOTS = 10;
/** A number this many interquartile ranges outside the middle half would squeeze the rest into one stack. */
const FAR = 10;

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, number>} numbers For its style to use, as `--name`.
 */
function sized(element, numbers) {
  for (const [name, number] of Object.entries(numbers)) element.style.setProperty(`--${name}`, String(number));
  return element;
}

/**
 * @param {number} number
 * @param {string} [unit]
 */
export const withUnit = (number, unit, format = formatNumber) =>
  format(number).replaceAll("-", "−") + (unit ? `\u00a0${unit}` : "");

/**
 * @param {string[]} options
 * @param {AnswerValue[]} values
 */
function bars(options, values) {
  const counts = options.map((_, index) => values.filter((value) => value === index).length);
  const most = Math.max(1, ...counts);
  const rows = options.map((option, index) =>
    sized(el("li", {}, richLine(option), el("strong", {}, String(counts[index]))), { share: counts[index] / most }),
  );
  return el("ul", { class: "option-bars" }, ...rows);
}

/**
 * @param {number[]} values At least one.
 * @param {string} [unit]
 */
function dotPlot(values, unit) {
  const sorted = [...values].sort((one, other) => one - other);
  const last = sorted.length - 1;
  const [lower, upper] = [sorted[Math.ceil(last / 4)], sorted[Math.floor((3 * last) / 4)]];
  const median = sorted[Math.floor(last / 2)] / 2 + sorted[Math.ceil(last / 2)] / 2;
  const reach = last < 4 ? Infinity : Math.max(FAR * (upper - lower), Math.abs(median) / 2);
  const isNear = (/** @type {number} */ value) => value >= lower - reach && value <= upper + reach;
  const [near, far] = [sorted.filter(isNear), sorted.filter((value) => !isNear(value))];
  const { low, high, ticks } = layOutAxis({ label: "" }, [near[0], near[near.length - 1]], 6);
  const place = (/** @type {number} */ value) => (value - low) / (high - low) || 0;

  const heights = new Array(BINS + 1).fill(0);
  for (const value of near) heights[Math.round(place(value) * BINS)]++;
  const shrink = Math.min(1, MOST_DOTS / Math.max(...heights));
  const stacks = heights.map((height) => sized(el("i", { class: height > 0 && "stack" }), { height: height * shrink }));
  const labels = ticks.map(({ value, text }) => sized(el("span", {}, text), { at: place(value) }));
  const list = (/** @type {number[]} */ numbers) => numbers.map((number) => withUnit(number, unit)).join(", ");
  const range = `From ${withUnit(near[0], unit)} to ${withUnit(near[near.length - 1], unit)}`;
  const offScale = far.length > 4 ? count(far.length, "answer") : list(far);
  return el(
    "div",
    { class: shrink < 1 ? "dot-plot crowded" : "dot-plot" },
    el("div", { class: "stacks", role: "img", "aria-label": range }, ...stacks),
    el("div", { class: "ticks", "aria-hidden": "true" }, ...labels),
    el(
      "p",
      {},
      "The median is ",
      el("strong", {}, withUnit(median, unit)),
      ".",
      offScale && ` Off the scale: ${offScale}.`,
    ),
  );
}

/** @param {AnswerValue[]} values */
function cards(values) {
  /** @type {Map<string, AnswerValue[]>} */
  const groups = new Map();
  for (const words of values) addToGroup(groups, String(words).trim(), words);
  const alike = [...groups].sort(([one], [other]) => one.localeCompare(other));
  const items = alike.map(([words, { length }]) =>
    el("li", { dir: "auto" }, words, length > 1 && el("strong", {}, ` ×\u00a0${length}`)),
  );
  return el("ul", { class: "word-cards" }, ...items);
}

/**
 * @param {Pick<QuestionOutline, "type" | "options" | "unit">} question
 * @param {AnswerValue[]} values
 */
export function spreadOf({ type, options = [], unit }, values) {
  loadStyle("shown-answers");
  if (values.length === 0) return el("p", {}, "No answers yet.");
  return type === "choice"
    ? bars(options, values)
    : type === "number"
      ? dotPlot(values.map(Number), unit)
      : cards(values);
}

/**
 * The question, and what the class answered.
 * @param {ShownAnswers} shown
 */
export function shownAnswers({ question, values }) {
  return el(
    "div",
    { class: "shown-answers" },
    question && el("div", { class: "asked" }, richText(question.prompt)),
    question && spreadOf(question, values),
    values.length > 0 && el("p", { class: "total" }, count(values.length, "answer")),
  );
}
