// Keeps the page's controls in step with the editor. Each control is built once and has a function that brings it up
// to date; they all run together, at most once a frame.

import { oncePerPaint } from "../common/once-per-paint.js";
import { formatShortcut } from "../input/shortcuts.js";
import { button, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Editor } from "../editor/editor.js" */
/** @import { Ui } from "../editor/interfaces.js" */

/** Numbers that follow motion change no faster than they can be read. */
const MOTION_MS = 200;
const RETRY_MS = { first: 500, longest: 10_000 };

/** @implements {Ui<Editor>} */
export class Controls {
  /** @type {(() => void)[]} */
  #updates = [];
  #timer = 0;
  /** @type {Promise<unknown>[]} The late parts that have been asked for, each until it is built. */
  #asked = [];

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    const schedule = oncePerPaint(() => this.updateNow());
    editor.changed.on(schedule);
    editor.redraw.on(() => {
      this.#timer ||= setTimeout(() => {
        this.#timer = 0;
        schedule();
      }, MOTION_MS);
    });
  }

  /** @param {() => void} update */
  watch(update) {
    this.#updates.push(update);
    update();
  }

  /**
   * @template {HTMLElement} E
   * @param {() => unknown} condition
   * @param {E} element
   */
  when(condition, element) {
    this.watch(() => element.toggleAttribute("hidden", !condition()));
    return element;
  }

  /**
   * @template M
   * @param {() => unknown} wanted
   * @param {() => Promise<M>} load
   * @param {(module: M) => unknown} build
   */
  late(wanted, load, build) {
    let asked = false;
    let failures = 0;
    /** @param {unknown} error */
    const retry = (error) => {
      const again = () => {
        asked = false;
        this.editor.refresh();
      };
      setTimeout(again, Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.longest));
      // One failure is a hiccup. Older browsers never try a module twice, and there only a reload helps.
      if (failures === 3) throw error;
    };
    this.watch(() => {
      if (asked || !this.editor.connection.online || !wanted()) return;
      asked = true;
      const loading = load().catch(retry);
      this.#asked.push(this.editor.load(loading, (module) => module && build(module)));
    });
  }

  /** Settles once each late part that is wanted has been built, or has failed to load. */
  async lateParts() {
    for (this.updateNow(); this.#asked.length > 0; this.updateNow()) await Promise.all(this.#asked.splice(0));
  }

  /**
   * @param {Node} element
   * @param {() => string} read
   */
  text(element, read) {
    this.watch(() => setText(element, read()));
  }

  /**
   * @param {Element} element
   * @param {() => boolean} test
   */
  pressed(element, test) {
    this.watch(() => element.setAttribute("aria-pressed", String(test())));
  }

  /**
   * @param {Action} action
   * @param {"icon" | "text" | "menu"} look
   */
  button(action, look = "icon") {
    const { editor } = this;
    const shortcut = action.keys && formatShortcut(action.keys[0]);
    const element = button(
      {
        class: `${look}-button`,
        title: look === "menu" ? undefined : `${action.label}${shortcut ? ` (${shortcut})` : ""}`,
        "aria-label": look === "icon" && action.label,
        onclick: () => this.applies(action) && this.perform(action),
      },
      look === "icon" && action.icon ? icon(action.icon) : action.label,
      look === "menu" && shortcut && el("kbd", { "aria-hidden": "true" }, shortcut),
    );
    const { relabel } = action;
    if (relabel && look === "menu") this.text(element.childNodes[0], () => relabel(editor));
    // Not `disabled`, which would take the focus away from someone who has just used it.
    if (action.when) this.watch(() => element.setAttribute("aria-disabled", String(!this.applies(action))));
    return this.when(() => this.allows(action), element);
  }

  /** @param {Action} action */
  allows({ needs = "edit", offered }) {
    return this.editor.may(needs) && (!offered || Boolean(offered(this.editor)));
  }

  /** @param {Action} action */
  applies(action) {
    return this.allows(action) && (!action.when || Boolean(action.when(this.editor)));
  }

  /** @param {Action} action */
  perform(action) {
    return action.run(this.editor);
  }

  updateNow() {
    for (const update of this.#updates) update();
  }
}
