// The fields of one form, which edit the draft as they are typed in, and show its problems and limits.

import { count } from "../common/text.js";
import { button, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { lengthOf } from "./problems.js";
import { spot } from "./writer.js";

/** @import { Attributes, Child } from "../ui/dom.js" */
/** @import { Writer } from "./writer.js" */
/** @typedef {{ id: string } | undefined} Owner A page or a question, or nothing for the lesson itself. */
/** @typedef {{ owner: Owner, name: string, value: string, set: (typed: string) => void }} Binding */

/** A limit is shown from this share of it. */
const NEAR = 0.8;

/** @type {(used: number, most: number) => boolean} */
export const isNear = (used, most) => used >= most * NEAR;

/**
 * Binds a field to a property that holds text.
 * @template {string} K
 * @param {Record<K, string> & { id?: string }} holder
 * @param {K} name
 * @returns {Binding}
 */
export function bind(holder, name) {
  const set = (/** @type {string} */ typed) => Object.assign(holder, { [name]: typed });
  return { owner: holder.id ? { id: holder.id } : undefined, name, value: holder[name], set };
}

/**
 * @template T
 * @param {T[]} list
 * @param {T} item
 * @param {number} index Where it is afterwards.
 */
export function moveTo(list, item, index) {
  list.splice(list.indexOf(item), 1);
  list.splice(index, 0, item);
}

export class Form {
  /** @type {(() => void)[]} */
  #updates = [];

  /** @param {Writer} writer */
  constructor(writer) {
    this.writer = writer;
  }

  /** @param {() => void} update Runs now, and after each change to the draft. */
  watch(update) {
    this.#updates.push(update);
    update();
  }

  update() {
    for (const update of this.#updates) update();
  }

  /**
   * A line that is there only while it has something to say.
   * @param {Attributes} attributes
   * @param {() => string | false | undefined} read
   */
  line(attributes, read) {
    const element = el("p", attributes);
    this.watch(() => {
      const text = read() || "";
      setText(element, text);
      element.hidden = !text;
    });
    return element;
  }

  /**
   * Marks a control while its field has a problem, and gives the line that says what that is.
   * @param {HTMLElement} control It has its spot.
   */
  problemOf(control) {
    const id = `problem-${control.dataset.spot}`;
    const find = () =>
      this.writer.shownProblems.find((it) => spot(it.question ?? it.page, it.field) === control.dataset.spot);
    control.setAttribute("aria-describedby", id);
    this.watch(() => control.setAttribute("aria-invalid", String(Boolean(find()))));
    return this.line({ id, class: "problem" }, () => find()?.message);
  }

  /**
   * A control for text, and the lines that go under it. It takes more than its limit, as cutting what is pasted short
   * would lose it.
   * @param {Binding} binding
   * @param {{ most?: number, rows?: number } & Attributes} options With `rows`, it takes several lines.
   */
  text({ owner, name, value, set }, { most = Infinity, ...attributes }) {
    const common = { "data-spot": spot(owner, name), dir: "auto", autocomplete: "off", ...attributes };
    const control = attributes.rows ? el("textarea", common) : el("input", { type: "text", ...common });
    control.value = value;
    control.addEventListener("input", () => this.writer.type(spot(owner, name), () => set(control.value)));
    const left = this.line({ class: "note limit" }, () => {
      const length = isNear(control.value.length, most) ? lengthOf(control.value) : 0;
      return isNear(length, most) && length <= most && `${count(most - length, "character")} left`;
    });
    return { control, notes: [left, this.problemOf(control)] };
  }

  /**
   * @param {string} label
   * @param {Binding} binding
   * @param {Parameters<Form["text"]>[1]} options
   */
  labelled(label, binding, options) {
    const { control, notes } = this.text(binding, options);
    return el("div", { class: "entry" }, el("label", {}, label, control), ...notes);
  }

  /**
   * A button that keeps the focus when it has nothing more to do, which `disabled` would take away.
   * @param {string} name Its spot.
   * @param {Attributes & { onclick: () => unknown, off?: boolean }} attributes
   * @param {Child[]} content
   */
  button(name, { onclick, off, ...attributes }, ...content) {
    const state = { "data-spot": name, "aria-disabled": off && "true", onclick: () => off || onclick() };
    return button({ ...attributes, ...state }, ...content);
  }

  /**
   * The buttons that move, duplicate and delete a page or a question.
   * @template {{ id: string }} T
   * @param {string} noun
   * @param {T[]} list
   * @param {T} item
   * @param {{ duplicate: () => void, remove: () => void }} actions
   */
  arranging(noun, list, item, { duplicate, remove }) {
    const index = list.indexOf(item);
    /** @type {(name: import("../ui/icons.js").IconName, label: string, onclick: () => void, off?: boolean) => Node} */
    const tool = (name, label, onclick, off) =>
      this.button(spot(item, label), { "aria-label": label, title: label, class: name, onclick, off }, icon(name));
    /** @param {number} by */
    const move = (by) => () => this.writer.edit(() => moveTo(list, item, index + by));
    return el(
      "div",
      { class: "arranging" },
      tool("previous", `Move the ${noun} earlier`, move(-1), index === 0),
      tool("next", `Move the ${noun} later`, move(1), index === list.length - 1),
      tool("duplicate", `Duplicate the ${noun}`, duplicate),
      tool("bin", `Delete the ${noun}`, remove),
    );
  }
}
