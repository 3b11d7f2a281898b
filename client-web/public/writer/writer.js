// The lesson that is open for writing: its draft, the page that is shown, and undo.

import { Signal } from "../common/signal.js";
import { followHidden } from "./draft.js";
import { problemsOf } from "./problems.js";

/** @import { Notice } from "../ui/notices.js" */
/** @import { Draft, DraftPage, DraftScene } from "./draft.js" */
/** @import { Problem } from "./problems.js" */
/** @typedef {{ draft: Draft, page: string | null }} Snapshot */

const MAX_UNDO = 100;

/** The name of a part of the page that can have the focus. It outlasts the element, which is often built again. */
export const spot = (/** @type {{ id: string } | undefined} */ owner, field = "") => `${owner?.id ?? ""}/${field}`;

export class Writer {
  /** @type {Map<string, DraftScene>} Also those that only undo can bring back. */
  scenes = new Map();
  /** @type {string | null} The id of the page that is shown, or null for the lesson's own details. */
  #shown;
  /** @type {Snapshot[]} */
  #undo = [];
  /** @type {Snapshot[]} */
  #redo = [];
  /** The field whose typing the latest undo step holds. */
  #typingIn = "";
  /** @type {Problem[]} */
  problems = [];
  /** Whether what has not been written yet is pointed out. */
  showsOmissions = false;

  /** The draft was edited in this tab. */
  edited = new Signal();
  /** Anything may have changed, but the fields are the same ones. */
  changed = new Signal();
  /** @type {Signal<string | undefined>} The fields must be built again. It may name the spot to go to. */
  rebuilt = new Signal();
  /** @type {Signal<Notice>} */
  notices = new Signal();

  /**
   * @param {Draft} draft
   * @param {DraftScene[]} scenes
   * @param {number} page From 0.
   */
  constructor(draft, scenes, page) {
    this.draft = draft;
    this.#shown = (draft.pages[page] ?? draft.pages[0]).id;
    this.replace(draft, scenes);
  }

  get page() {
    return this.draft.pages.find(({ id }) => id === this.#shown);
  }

  get shownProblems() {
    return this.problems.filter(({ isOmission }) => this.showsOmissions || !isOmission);
  }

  get canUndo() {
    return this.#undo.length > 0;
  }

  get canRedo() {
    return this.#redo.length > 0;
  }

  /** @param {DraftPage} page From 1, as people count. */
  numberOf(page) {
    return this.draft.pages.indexOf(page) + 1;
  }

  /**
   * @param {DraftPage | undefined} page
   * @param {string} [focus]
   */
  show(page, focus) {
    this.#shown = page?.id ?? null;
    this.#rebuild(focus);
  }

  /**
   * Takes what was typed. A run of typing in one field is undone as one.
   * @param {string} field Its spot.
   * @param {() => void} change
   */
  type(field, change) {
    if (field !== this.#typingIn) this.#remember();
    this.#typingIn = field;
    change();
    this.problems = problemsOf(this);
    this.edited.emit();
    this.changed.emit();
  }

  /**
   * Makes any other change.
   * @param {() => unknown} change
   * @param {{ focus?: string, page?: DraftPage, done?: string }} [then] `done` says what it did, with an Undo button.
   */
  edit(change, { focus, page, done } = {}) {
    this.#remember();
    change();
    followHidden(this);
    if (page) this.#shown = page.id;
    this.edited.emit();
    this.#rebuild(focus);
    if (done) this.notices.emit({ text: done, action: { label: "Undo", run: () => this.undo() } });
  }

  undo() {
    this.#travel(this.#undo, this.#redo);
  }

  redo() {
    this.#travel(this.#redo, this.#undo);
  }

  /**
   * Takes another tab's draft. Undoing to before that would throw its work away.
   * @param {Draft} draft
   * @param {DraftScene[]} scenes
   */
  replace(draft, scenes) {
    [this.draft, this.#undo, this.#redo, this.#typingIn] = [draft, [], [], ""];
    this.scenes = new Map(scenes.map((scene) => [scene.id, scene]));
    if (this.#shown && !this.page) this.#shown = draft.pages[0].id;
    this.#rebuild();
  }

  #snapshot() {
    return { draft: structuredClone(this.draft), page: this.#shown };
  }

  #remember() {
    this.#undo = [...this.#undo.slice(1 - MAX_UNDO), this.#snapshot()];
    [this.#redo, this.#typingIn] = [[], ""];
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   */
  #travel(from, to) {
    const snapshot = from.pop();
    if (!snapshot) return;
    to.push(this.#snapshot());
    this.draft = { ...snapshot.draft, lastQuestion: this.draft.lastQuestion };
    [this.#shown, this.#typingIn] = [snapshot.page, ""];
    this.edited.emit();
    this.#rebuild();
  }

  /** @param {string} [focus] */
  #rebuild(focus) {
    this.problems = problemsOf(this);
    this.rebuilt.emit(focus);
    this.changed.emit();
  }
}
