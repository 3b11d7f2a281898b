// Where a room is in its lesson: the pages that it may see, the one that it is on, and why it cannot turn to another.

import { Signal } from "../common/signal.js";
import { worker } from "./worker.js";

/** @import { Network, Notifier, RoomState } from "../editor/interfaces.js" */
/** @import { LessonNews, LessonOutline } from "../protocol/types.js" */
/** @import { LessonRoutes } from "./routes.js" */

export class Place {
  /** @type {LessonOutline | undefined} */
  outline;
  /** @type {number | undefined} The page that this member has asked for, until the room is seen to turn. */
  asked;
  isTurning = false;
  /** The outline has been fetched. */
  loaded = new Signal();

  #editor;
  #routes;
  #revision = -1;

  /**
   * @param {RoomState & Notifier & Network} editor
   * @param {LessonRoutes} routes
   */
  constructor(editor, routes) {
    this.#editor = editor;
    this.#routes = routes;
    const fetchOutline = worker(async () => {
      const { revision } = this.news;
      if (revision === this.#revision) return false;
      this.outline = await routes.outline();
      this.#revision = revision;
      this.loaded.emit();
      editor.refresh();
      return true;
    });
    editor.room.applied.on(({ type }) => type === "lesson" && fetchOutline());
    fetchOutline();
  }

  get news() {
    return /** @type {LessonNews} */ (this.#editor.room.lesson);
  }

  /** From 0. */
  get index() {
    return this.news.page ?? 0;
  }

  /** Nothing until it has been fetched. */
  get page() {
    return this.outline?.pages[this.index];
  }

  get questions() {
    return this.outline?.pages.flatMap(({ questions }) => questions) ?? [];
  }

  /** Whether a page so far has brought a scene. */
  get hasScene() {
    return Boolean(this.outline?.pages.some((page, index) => page.has_scene && index <= this.index));
  }

  /** @param {string} question Its id. */
  pageOf(question) {
    return this.outline?.pages.findIndex(({ questions }) => questions.some(({ id }) => id === question)) ?? -1;
  }

  /** @param {number} page */
  isOpen(page) {
    const { first, last } = this.news.open ?? { first: 0, last: this.news.page_count - 1 };
    return page >= first && page <= last;
  }

  /**
   * @param {number} page
   * @returns {string} Nothing if this member may turn to it.
   */
  whyLocked(page) {
    const { room, isVisiting, connection } = this.#editor;
    if (isVisiting) return "You are watching another room, and cannot turn its pages.";
    if (room.isPupil && room.class?.rules.frozen) return "You can turn the page once your teacher goes on.";
    if (!this.isOpen(page)) {
      const [who, has] = room.isPupil ? ["Your teacher", "has"] : ["You", "have"];
      return page < this.index
        ? `${who} ${has} closed page ${page + 1}.`
        : `${who} ${has} not opened page ${page + 1} yet.`;
    }
    return connection.online ? "" : "You can turn the page once the connection is back.";
  }

  /** @param {number} page */
  async turn(page) {
    const editor = this.#editor;
    if (this.isTurning || page === this.index) return;
    if (this.whyLocked(page)) return editor.notify(this.whyLocked(page));
    this.isTurning = true;
    editor.refresh();
    try {
      // An edit that the turn overtook would be made to the next page's scene.
      await this.#until(() => editor.unsaved === 0);
      this.asked = page;
      await this.#routes.turn({ page, room: editor.room.isPupil ? undefined : editor.address.id });
    } catch (error) {
      this.asked = undefined;
      editor.reportError(error);
    } finally {
      this.isTurning = false;
      editor.refresh();
    }
  }

  /** @param {() => boolean} isDone */
  async #until(isDone) {
    if (isDone()) return;
    await new Promise((resume) => {
      const stop = this.#editor.changed.on(() => isDone() && resume(stop()));
    });
  }
}
