// Stores a draft at each change, and follows what other tabs store. No tab ever writes over a revision that it has not
// seen: if two change a draft at once, the later one goes on as a draft of its own.

import { Signal } from "../common/signal.js";
import { changedElsewhere, loadDraft, storeDraft } from "../library/drafts.js";
import { newIdempotencyKey as randomId } from "../protocol/writes.js";

/** @import { StoredDraft } from "../library/drafts.js" */
/** @import { Writer } from "./writer.js" */

export class Autosave {
  #writer;
  /** Whether the draft has changed since it was last handed to the browser. */
  #isBehind = false;
  /** @type {Promise<boolean> | undefined} */
  #storing;
  /** Why the draft could not be stored, if it could not. */
  trouble = "";
  changed = new Signal();

  /**
   * @param {Writer} writer
   * @param {Partial<StoredDraft>} stored A draft with no revision is not stored until it is changed or used.
   */
  constructor(writer, { id = randomId(), revision = 0, library, classId }) {
    this.#writer = writer;
    this.id = id;
    this.revision = revision;
    this.library = library;
    this.classId = classId;
    writer.edited.on(() => this.store());
    changedElsewhere.on((id) => id === this.id && this.catchUp());
  }

  get isSaved() {
    return !this.#storing && !this.trouble;
  }

  /** @returns {Promise<boolean>} Whether the draft is stored as it is now. */
  store() {
    this.#isBehind = true;
    this.#storing ??= this.#storeUntilLevel().finally(() => {
      this.#storing = undefined;
      this.changed.emit();
    });
    this.changed.emit();
    return this.#storing;
  }

  /** The same, for a draft that may be stored already. */
  async flush() {
    return this.#storing ?? ((this.revision > 0 && !this.trouble) || this.store());
  }

  /** Takes the stored draft, if another tab has changed it and this one has nothing to lose. */
  async catchUp() {
    const { revision } = this;
    const newer = await loadDraft(this.id, revision).catch(() => undefined);
    if (!newer || !this.isSaved || revision !== this.revision) return;
    ({ revision: this.revision, library: this.library } = newer.stored);
    this.#writer.replace(newer.stored.draft, newer.scenes);
  }

  /** From now on, changes go to a new draft. */
  branch() {
    [this.id, this.revision, this.library] = [randomId(), 0, undefined];
  }

  async #storeUntilLevel() {
    try {
      while (this.#isBehind) {
        this.#isBehind = false;
        if (!(await this.#storeOnce())) this.#becomeCopy();
      }
      this.trouble = "";
    } catch (error) {
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      this.trouble = isFull ? "This browser's storage is full" : "This browser does not let the page store anything";
    }
    return !this.trouble;
  }

  async #storeOnce() {
    const { id, library, classId } = this;
    const draft = structuredClone(this.#writer.draft);
    const used = draft.pages.flatMap(({ scene }) => this.#writer.scenes.get(scene ?? "") ?? []);
    const stored = {
      id,
      revision: this.revision + 1,
      updated: Date.now(),
      draft,
      cover: used[0]?.picture,
      library,
      classId,
    };
    const isStored = await storeDraft(stored, [...new Set(used)]);
    if (isStored) this.revision = stored.revision;
    return isStored;
  }

  #becomeCopy() {
    this.branch();
    this.#isBehind = true;
    const text = "Another tab changed this lesson at the same time. Both versions are kept, as two drafts.";
    this.#writer.notices.emit({ text, alarm: true });
  }
}
