// The three kinds of field in which a pupil answers.

import { formatSignificant, hasDecimalComma } from "../common/numbers.js";
import { count } from "../common/text.js";
import { convert } from "../common/unit-conversion.js";
import { LESSON_LIMITS } from "../protocol/limits.js";
import { button, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { richLine } from "../ui/rich-text.js";
import { lengthOf } from "./answer-sheet.js";

/** @import { Measurement } from "../instruments/measurements.js" */
/** @import { QuestionOutline } from "../protocol/types.js" */
/** @import { Typed } from "./unsent-answers.js" */

/**
 * @typedef {object} Field
 * @property {HTMLElement} element
 * @property {HTMLElement} [extra] What goes under the verdict.
 * @property {(value: Typed | undefined, isLocked: boolean) => void} show
 * @property {() => string} [whatIsMissing] Why it cannot be handed in as it is.
 * @typedef {{ typed: (value: Typed) => void, left: () => void, measurements: () => Measurement[] | null }} FieldHooks
 * @typedef {(question: QuestionOutline, hooks: FieldHooks, handIn: HTMLElement) => Field} MakeField
 */

/** A browser would otherwise offer one pupil's answers to the next. */
const PRIVATE = { "aria-label": "Your answer", autocomplete: "off" };
/** The count of characters shows from this share of the limit. */
const NEAR_LIMIT = 0.8;
/** Readings also change when nothing else on the page does, such as a time in a scene that is at rest. */
const READING_MS = 200;

/** @type {MakeField} */
function numberField({ unit = "" }, { typed, measurements }, handIn) {
  /** @type {HTMLInputElement} */
  const input = el("input", {
    ...PRIVATE,
    type: "text",
    inputmode: "decimal",
    enterkeyhint: "done",
    spellcheck: "false",
    "aria-description": unit ? `in ${unit}` : undefined,
    oninput: () => typed(input.value),
  });
  /** @param {string} digits */
  const inOwnStyle = (digits) =>
    input.value.includes(",") || (!input.value.includes(".") && hasDecimalComma(navigator.language))
      ? digits.replace(".", ",")
      : digits;
  /** @param {string} text */
  function fill(text) {
    if (input.readOnly) return;
    input.value = text;
    typed(text);
  }
  // A phone's decimal keypad may have no minus.
  const sign = button(
    {
      class: "sign",
      "aria-label": "Change the sign",
      onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
      onclick: () => fill(/^\s*[-−]/.test(input.value) ? input.value.replace(/^\s*[-−]/, "") : `-${input.value}`),
    },
    "±",
  );
  const picker = measurementPicker(unit, measurements, (digits) => {
    fill(inOwnStyle(digits));
    handIn.focus();
  });
  const box = el("label", { class: "number-box" }, input, unit && el("span", { class: "unit" }, unit));
  return {
    element: el("div", { class: "number-answer" }, sign, box, handIn),
    extra: picker.element,
    whatIsMissing: () => (/\p{Nd}/u.test(input.value) ? "" : "Type a number first."),
    show(value = "", isLocked) {
      const text = typeof value === "number" ? inOwnStyle(String(value)) : value;
      if (input.value !== text) input.value = text;
      input.readOnly = isLocked;
      picker.update(isLocked);
    },
  };
}

/**
 * Offers what the readouts and instruments show, in a question's unit.
 * @param {string} unit
 * @param {FieldHooks["measurements"]} measurements
 * @param {(digits: string) => void} use
 */
function measurementPicker(unit, measurements, use) {
  const list = el("div");
  const none = el("p", { class: "note" });
  const offers = el("div", { class: "measurement-offers", hidden: true }, list, none);
  let timer = 0;
  function followReadings() {
    clearTimeout(timer);
    if (offers.hidden || !offers.isConnected) return;
    showReadings();
    timer = setTimeout(followReadings, READING_MS);
  }
  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    offers.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
    followReadings();
    if (isOpen) offers.scrollIntoView({ block: "nearest" });
  }
  const opener = button(
    { class: "link", "aria-expanded": "false", onclick: () => setOpen(Boolean(offers.hidden)) },
    icon("graph"),
    "Use a measurement",
  );
  const element = el("div", { class: "measurement-picker" }, opener, offers);
  const showOffers = keyedList(list, (/** @type {Measurement & { id: string }} */ offer) => {
    const reading = el("strong");
    let digits = "";
    const choose = () => {
      setOpen(false);
      use(digits);
    };
    return {
      element: button({ class: "text-button", onclick: choose }, el("span", {}, offer.label), " ", reading),
      update({ value, unit }) {
        digits = formatSignificant(value).replaceAll("−", "-");
        setText(reading, `${formatSignificant(value)} ${unit}`.trim());
      },
    };
  });

  function showReadings() {
    const all = measurements() ?? [];
    const fitting = all.flatMap((measured, index) => {
      // With no unit on one side there is nothing to convert, and no telling what fits.
      const value = unit && measured.unit ? convert(measured.value, measured.unit, unit) : measured.value;
      const id = `${index} ${measured.label}`;
      return value === null ? [] : { id, label: measured.label, value, unit: measured.unit && (unit || measured.unit) };
    });
    showOffers(fitting);
    none.hidden = fitting.length > 0;
    const what = all.length > 0 ? `Nothing that is measured now is in ${unit}.` : "Nothing is measured yet.";
    setText(none, `${what} Run the experiment or open an instrument, or work the number out.`);
  }

  /** @param {boolean} isLocked */
  function update(isLocked) {
    element.hidden = isLocked || !measurements();
  }
  return { element, update };
}

/** @type {MakeField} */
function choiceField({ id, options = [] }, { typed }, handIn) {
  const radios = options.map((_, index) =>
    el("input", { type: "radio", name: `answer-${id}`, autocomplete: "off", onchange: () => typed(index) }),
  );
  const labels = options.map((option, index) => el("label", {}, radios[index], richLine(option)));
  return {
    element: el("div", { class: "choice-answer" }, ...labels, handIn),
    whatIsMissing: () => (radios.some(({ checked }) => checked) ? "" : "Choose one first."),
    show(value, isLocked) {
      for (const [index, radio] of radios.entries())
        Object.assign(radio, { checked: index === value, disabled: isLocked });
    },
  };
}

/** @type {MakeField} */
function wordsField(_, { typed, left }) {
  // It has no `maxlength`, which would cut the end off what is pasted.
  /** @type {HTMLTextAreaElement} */
  const area = el("textarea", { ...PRIVATE, rows: 3, dir: "auto", oninput: () => typed(area.value), onblur: left });
  const counter = el("p", { class: "note", role: "status" });
  return {
    element: el("div", { class: "words-answer" }, area, counter),
    show(value = "", isLocked) {
      // A space at the end is no change to send, but one that has just been typed must stay.
      if (area.value.trim() !== String(value).trim()) area.value = String(value);
      area.readOnly = isLocked;
      const spare = LESSON_LIMITS.answer - lengthOf(area.value);
      const limit = count(LESSON_LIMITS.answer, "character");
      counter.hidden = lengthOf(area.value) < NEAR_LIMIT * LESSON_LIMITS.answer;
      counter.className = spare < 0 ? "warning" : "note";
      counter.ariaLive = spare < 0 ? "polite" : "off";
      area.ariaInvalid = String(spare < 0);
      setText(
        counter,
        spare < 0 ? `An answer has at most ${limit}. Take out ${-spare} to save it.` : `${spare} of ${limit} left`,
      );
    },
  };
}

export const FIELDS = { number: numberField, choice: choiceField, text: wordsField };
