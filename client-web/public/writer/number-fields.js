// How a number is marked: against a stated answer or a hidden value, within a tolerance.

import { formatNumber, parseNumber } from "../common/numbers.js";
import { convert } from "../common/unit-conversion.js";
import { LESSON_LIMITS as MOST } from "../protocol/limits.js";
import { el } from "../ui/dom.js";
import { findHidden, isBlank, percentOf, sceneInForce } from "./draft.js";
import { bind } from "./form.js";
import { spot } from "./writer.js";

/** @import { HiddenAnswer } from "../protocol/types.js" */
/** @import { DraftPage, DraftQuestion } from "./draft.js" */
/** @import { Form } from "./form.js" */

/**
 * A hidden value in the question's unit, or null if that does not fit it.
 * @param {HiddenAnswer} hidden
 * @param {string} unit
 */
const inUnit = (hidden, unit) =>
  !unit || !hidden.unit || unit === hidden.unit ? hidden.value : convert(hidden.value, hidden.unit, unit);

/**
 * Says which answers will be right, which also shows how the typed numbers were read.
 * @param {DraftQuestion} question
 * @param {boolean} isDrawn
 */
function describeMarking(question, isDrawn) {
  const { hidden, answer } = question;
  if (!hidden && isBlank(answer)) return "With no answer, it is a prediction, or you mark it yourself.";
  const [unit, percent] = [question.unit.trim(), percentOf(question)];
  const value = hidden ? inUnit(hidden, unit) : parseNumber(answer);
  if (value === null || !Number.isFinite(value) || !(percent >= 0 && percent <= 100)) return "";
  if (hidden && isDrawn) return `Right within ${percent}% of the value that is drawn for the pupil's room.`;
  const margin = (Math.abs(value) * percent) / 100;
  const suffix = unit && `\u00a0${unit}`;
  if (margin > 0) return `Right from ${formatNumber(value - margin)} to ${formatNumber(value + margin)}${suffix}.`;
  return `Only exactly ${value}${suffix} is right${percent > 0 ? ", as the tolerance is a share of the answer" : ""}.`;
}

/**
 * @param {DraftQuestion} question
 * @param {boolean} isDrawn
 */
function warningOf({ hidden, answer, unit }, isDrawn) {
  if (hidden) {
    const advice = `Answers will be marked in ${hidden.unit}.`;
    return inUnit(hidden, unit.trim()) === null && `This value cannot be given in “${unit.trim()}”. ${advice}`;
  }
  const advice = "If this answer depends on them, it will be wrong. Ask for the hidden value itself, or do not draw.";
  return isDrawn && !isBlank(answer) && `The scene's hidden values are drawn anew. ${advice}`;
}

/**
 * The list that chooses between a stated answer and the scene's hidden values.
 * @param {Form} form
 * @param {DraftQuestion} question
 * @param {HiddenAnswer[]} hidden
 */
function sourceField(form, question, hidden) {
  const chosen = question.hidden ? findHidden(question.hidden, hidden) : undefined;
  const select = el(
    "select",
    { "data-spot": spot(question, "hidden") },
    el("option", { value: "stated" }, "A number that I state"),
    ...hidden.map(({ label }, value) => el("option", { value, selected: value === chosen }, `Hidden: ${label}`)),
    chosen === -1 && el("option", { selected: true, disabled: true }, `Gone: ${question.hidden?.label}`),
  );
  const choose = () => {
    const asked = hidden[Number(select.value)] ?? null;
    if (asked && inUnit(asked, question.unit.trim() || "?") === null) question.unit = asked.unit;
    question.hidden = asked;
  };
  select.addEventListener("change", () => form.writer.edit(choose));
  return el("div", { class: "entry" }, el("label", {}, "Marked against", select), form.problemOf(select));
}

/**
 * @param {Form} form
 * @param {DraftPage} page
 * @param {DraftQuestion} question
 * @param {HTMLElement} points
 */
export function numberFields(form, page, question, points) {
  const inForce = sceneInForce(form.writer, page);
  const [hidden, isDrawn] = [inForce?.scene.hidden ?? [], inForce?.isDrawn ?? false];
  // A phone's decimal keypad has no minus sign, and an answer may need one.
  const answer = question.hidden ? undefined : form.text(bind(question, "answer"), { spellcheck: "false" });
  const unit = form.text(bind(question, "unit"), { most: MOST.unit, spellcheck: "false", autocapitalize: "off" });
  const tolerance = form.text(bind(question, "tolerance"), { inputmode: "decimal" });
  return [
    (hidden.length > 0 || question.hidden) && sourceField(form, question, hidden),
    el(
      "div",
      { class: "fields" },
      answer && el("label", {}, "Answer", answer.control),
      el("label", {}, "Unit", unit.control),
      el("label", {}, "Tolerance (%)", tolerance.control),
      points,
    ),
    ...[answer, unit, tolerance].flatMap((field) => field?.notes ?? []),
    form.line({ class: "note" }, () => describeMarking(question, isDrawn)),
    form.line({ class: "warning", role: "status" }, () => warningOf(question, isDrawn)),
  ];
}
