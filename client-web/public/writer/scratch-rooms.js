// Opens rooms in which to build a page's scene or try the lesson, and clears them up afterwards. A room does not hand
// its scene over: this page fetches it, so it makes no difference how the teacher comes back.

import { explain } from "../common/text.js";
import { classRoutes, createClass, joinClass } from "../protocol/classes.js";
import { createRoom, deleteRoom, fetchRoom, fetchStart, hasStatus, request } from "../protocol/http.js";
import { withAdminKey } from "../ui/admin-key.js";
import { EMPTY_BENCH } from "./empty-bench.js";
import { readScene } from "./scenes.js";
import { scratchRooms } from "./scratch-list.js";

/** @import { Autosave } from "./autosave.js" */
/** @import { DraftPage, DraftScene } from "./draft.js" */
/** @import { Scratch } from "./scratch-list.js" */
/** @import { Writer } from "./writer.js" */

/** The server may take a moment to notice that the teacher has left a room. */
const LOOK_AGAIN_MS = [300, 1000, 3000, 10_000, 30_000];
/** A room that is newer than this may be empty only because its page is still loading. */
const ARRIVING_MS = 60_000;

/** @param {Scratch} room */
async function remove(room) {
  const deleting = room.trial ? classRoutes({ id: room.trial, key: room.key }).remove() : deleteRoom(room);
  await deleting.catch((error) => {
    if (!hasStatus(error, 401, 404)) throw error;
  });
  scratchRooms.forget(room.id);
}

export class ScratchRooms {
  #writer;
  #autosave;
  /** @type {Promise<unknown>} */
  #collecting = Promise.resolve();
  #timer = 0;

  /**
   * @param {Writer} writer
   * @param {Autosave} autosave
   */
  constructor(writer, autosave) {
    this.#writer = writer;
    this.#autosave = autosave;
  }

  /** This draft's, and any that were discarded but could not be deleted at the time. */
  get #all() {
    return scratchRooms.all().filter(({ draft, page }) => draft === this.#autosave.id || !page);
  }

  /** @param {DraftPage} page The room in which its scene is being built. */
  of(page) {
    return this.#all.find((room) => room.page === page.id && !room.trial);
  }

  /**
   * @param {DraftPage} page
   * @param {DraftScene} [from]
   */
  async build(page, from) {
    await this.#mayLeave();
    await this.#collecting;
    const open = this.of(page);
    if (open) return this.#enter(page, { id: open.id, key: open.key }, open.key);
    // The page's own scene may just have come back from its room.
    const file = new Blob([(from && this.#writer.scenes.get(page.scene ?? from.id)?.json) ?? EMPTY_BENCH]);
    const room = await withAdminKey((admin) => createRoom({ file }, admin));
    if (room) await this.#enter(page, { id: room.id, key: room.keys.host }, room.keys.host);
  }

  /**
   * @param {Blob} file The lesson's.
   * @param {DraftPage} page Where to begin.
   */
  async tryOut(file, page) {
    await this.#mayLeave();
    const made = await withAdminKey((admin) => createClass({ file, trial: true }, admin));
    if (!made) return;
    const place = await joinClass({ code: made.code, name: "Trial pupil" });
    const body = { page: this.#writer.numberOf(page) - 1 };
    if (body.page > 0) await request("PUT", `/classes/${made.id}/page`, { key: place.key, body });
    await this.#enter(page, { id: place.room, key: made.key, trial: made.id }, place.key);
  }

  /**
   * Takes the scene of each room that is being built in, and deletes the rooms that everyone has left.
   * @returns {Promise<boolean>} Whether every page is now as its room is.
   */
  collect(round = 0) {
    const collecting = this.#collecting.then(async () => {
      const results = await Promise.allSettled(this.#all.map((room) => this.#collectFrom(room)));
      const failure = results.find((result) => result.status === "rejected");
      if (failure && round === 0) {
        const text = `The scene that you built is safe in its room, but could not be fetched. ${explain(failure.reason)}`;
        this.#writer.notices.emit({ text, alarm: true });
      }
      this.#writer.changed.emit();
      clearTimeout(this.#timer);
      if (this.#all.length > 0 && round < LOOK_AGAIN_MS.length) {
        this.#timer = setTimeout(() => document.hidden || this.collect(round + 1), LOOK_AGAIN_MS[round]);
      }
      return !failure;
    });
    this.#collecting = collecting;
    return collecting;
  }

  /** @param {DraftPage} [page] Its scene is no longer wanted from its room. Without one, no room is wanted. */
  discard(page) {
    const rooms = page ? [this.of(page) ?? []].flat() : this.#all;
    for (const room of rooms) scratchRooms.remember({ ...room, page: "" });
    return Promise.allSettled(rooms.map(remove));
  }

  async #mayLeave() {
    if (await this.#autosave.flush()) return;
    throw new Error(`${this.#autosave.trouble}, so leaving this page would lose the lesson. Download it instead.`);
  }

  /**
   * @param {DraftPage} page
   * @param {Pick<Scratch, "id" | "key" | "trial">} made
   * @param {string} key To enter with.
   */
  async #enter(page, made, key) {
    const from = { draft: this.#autosave.id, page: page.id, number: this.#writer.numberOf(page) };
    const room = { ...made, ...from, visited: Date.now() };
    if (scratchRooms.remember(room) || scratchRooms.find(room.id)) return location.assign(`/r/${room.id}#${key}`);
    await remove(room);
    throw new Error("This browser's storage is full, so it could not find its way back from the room.");
  }

  /** @param {Scratch} room */
  async #collectFrom(room) {
    try {
      // Asked first: once nobody is there, the scene that is fetched next is the last.
      const { members } = await fetchRoom(room);
      if (!room.trial) await this.#takeScene(room);
      const { entered, visited } = scratchRooms.find(room.id) ?? room;
      const isLeft =
        members.length === 0 && visited === room.visited && (entered || Date.now() > visited + ARRIVING_MS);
      if (isLeft && (await this.#autosave.flush())) await remove(room).catch(() => {});
    } catch (error) {
      if (hasStatus(error, 401, 404)) scratchRooms.forget(room.id);
      else if (!room.trial) throw error;
    }
  }

  /** @param {Scratch} room */
  async #takeScene(room) {
    const writer = this.#writer;
    const file = await fetchStart(room);
    const { scene, isEmpty } = await readScene({ file });
    await this.#autosave.catchUp();
    const page = writer.draft.pages.find(({ id }) => id === scratchRooms.find(room.id)?.page);
    if (!page || (page.scene ? writer.scenes.get(page.scene)?.json === scene.json : isEmpty)) return;
    writer.scenes.set(scene.id, scene);
    const done = `Page ${writer.numberOf(page)} has the scene that you built.`;
    writer.edit(() => Object.assign(page, { scene: scene.id }), { done });
  }
}
