// Decides what the camera shows: the whole world until someone moves it, or what another member sees.

import { boxAround, contains, discOf } from "../scene/geometry.js";

/** @import { MemberId } from "../protocol/types.js" */
/** @import { Box } from "../scene/geometry.js" */
/** @import { Editor } from "./editor.js" */

/** World units around a selection that is zoomed to. */
const SURROUNDINGS = 60;

export class Viewpoint {
  /** @type {MemberId | null} */
  following = null;
  /** @type {() => Box} The pixels along each edge that controls cover. */
  margins = () => ({ left: 0, right: 0, bottom: 0, top: 0 });

  #editor;
  /** Whether the view is still the fitted one, which then keeps up with the window and the world. */
  #fitted = true;
  #worldSize = "";

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.camera.moved.on((byHand) => {
      if (byHand) this.#leave();
      // Passing the leader's view on unchanged keeps two who follow each other from zooming out for ever.
      editor.presence.show({ view: this.#leader?.view ?? editor.camera.view });
    });
    editor.room.applied.on((event) => {
      const { width, height } = editor.scene.settings;
      const resized = this.#worldSize !== `${width} ${height}`;
      if (this.following && !this.#leader) this.follow(null);
      const leaderMoved = event.type === "presence" && event.members.some((m) => m.view && m.member === this.following);
      if (resized || leaderMoved) this.refresh();
    });
  }

  get #leader() {
    return this.following ? this.#editor.room.members.get(this.following) : undefined;
  }

  /** Shows the world, and any masses that have strayed a little way from it. */
  fit() {
    const { width, height } = this.#editor.scene.settings;
    const near = { left: -width / 2, right: 1.5 * width, bottom: -height / 2, top: 1.5 * height };
    const masses = [...this.#editor.scene.masses.values()].map(discOf).filter((disc) => contains(near, disc));
    this.following = null;
    this.#fitted = true;
    this.#editor.camera.fit(boxAround([{ x: 0, y: 0 }, { x: width, y: height }, ...masses]), this.margins());
  }

  /** Finds the selection, however far away it is. */
  fitSelection() {
    const { selectedMasses, selectedSprings, camera } = this.#editor;
    const bodies = [...selectedMasses, ...selectedSprings.flatMap(({ from, to }) => [from, to])];
    const corners = bodies.flatMap(({ shownX, shownY }) =>
      [-SURROUNDINGS, SURROUNDINGS].map((by) => ({ x: shownX + by, y: shownY + by })),
    );
    this.#leave();
    camera.fit(boxAround(corners), this.margins());
  }

  /** @param {MemberId | null} member */
  follow(member) {
    this.#leave();
    this.following = member;
    this.refresh();
  }

  /** Catches up with a change in the size of the window, the controls, the world or the leader's view. */
  refresh() {
    const { camera, scene } = this.#editor;
    const view = this.#leader?.view;
    this.#worldSize = `${scene.settings.width} ${scene.settings.height}`;
    if (view) {
      const [x, y] = [view.width / 2, view.height / 2];
      camera.fit({ left: view.x - x, right: view.x + x, bottom: view.y - y, top: view.y + y });
    } else if (this.#fitted) {
      this.fit();
    } else {
      camera.moved.emit(false);
    }
  }

  #leave() {
    this.#fitted = false;
    this.following = null;
  }
}
