// Decides what the camera shows: the whole world until someone moves it, or what another member sees.

import { worldBox } from "../canvas/draw-scene.js";
import { boxAround, contains, discOf, padded } from "../scene/geometry.js";

/** @import { MemberId } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Network, RoomState, Selecting, Viewport } from "./interfaces.js" */

/** World units around a selection that is zoomed to. */
const SURROUNDINGS = 60;

export class Viewpoint {
  /** @type {MemberId | null} */
  following = null;
  /** @type {() => Box} The pixels along each edge that ui cover. */
  margins = () => ({ left: 0, right: 0, bottom: 0, top: 0 });
  /** @type {((now: number) => void) | null} Moves the camera, while `follow.js` has it. */
  beforeDraw = null;

  #editor;
  /** @type {Box | null} What was last fitted, unless the view has been moved since. It is kept in sight. */
  #fitted = null;
  #worldSize = "";

  /** @param {RoomState & Selecting & Viewport & Network} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.camera.moved.on((byHand) => {
      if (byHand) this.#leave();
      // Passing the leader's view on unchanged keeps two who follow each other from zooming out for ever.
      editor.presence.show({ view: this.#leader?.view ?? editor.camera.view });
    });
    editor.room.applied.on((event) => {
      if (this.following && !this.#leader) this.follow(null);
      if (this.#fitted && this.#worldSize !== this.#presentSize) this.fit();
      if (event.type === "presence" && event.members.some((news) => news.view && news.member === this.following)) {
        this.refresh();
      }
    });
  }

  get #presentSize() {
    return JSON.stringify(worldBox(this.#editor.scene.settings));
  }

  get #leader() {
    return this.following ? this.#editor.room.members.get(this.following) : undefined;
  }

  /** Shows the world, and any masses that have strayed a little way from it. */
  fit() {
    const { width, height } = this.#editor.scene.settings;
    const near = { left: -width / 2, right: 1.5 * width, bottom: -height / 2, top: 1.5 * height };
    const masses = this.#editor.scene.packed.masses.map(discOf).filter((disc) => contains(near, disc));
    this.following = this.beforeDraw = null;
    this.#worldSize = this.#presentSize;
    this.#fitted = boxAround([{ x: 0, y: 0 }, { x: width, y: worldBox(this.#editor.scene.settings).top }, ...masses]);
    this.#editor.camera.fit(this.#fitted, this.margins());
  }

  /** Finds the selection, however far away it is. */
  fitSelection() {
    const { involvedMasses, selected, camera } = this.#editor;
    const places = [...involvedMasses.map(discOf), ...selected.note];
    if (places.length === 0) return;
    this.follow(null);
    camera.fit(padded(boxAround(places), SURROUNDINGS), this.margins());
  }

  /** @param {MemberId | null} member */
  follow(member) {
    this.#leave();
    this.following = member;
    this.beforeDraw = null;
    this.refresh();
  }

  /** Catches up with a change in the size of the window, the controls or the leader's view. */
  refresh() {
    const { camera } = this.#editor;
    const view = this.#leader?.view;
    if (view) {
      const [x, y] = [view.width / 2, view.height / 2];
      // A phone's bars and panels take up half of its height.
      const margins = camera.width < 600 ? this.margins() : undefined;
      camera.fit({ left: view.x - x, right: view.x + x, bottom: view.y - y, top: view.y + y }, margins);
    } else if (this.#fitted) {
      camera.fit(this.#fitted, this.margins());
    } else {
      camera.moved.emit(false);
    }
  }

  #leave() {
    this.#fitted = null;
    this.following = null;
  }
}
