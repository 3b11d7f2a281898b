// Makes the camera follow some masses, such as a machine or the leader of a race.

import { worldBox } from "../canvas/draw-scene.js";
import { clamp } from "../common/numbers.js";
import { perRevision } from "../scene/derived.js";
import { boxAroundMasses, middleOf } from "../scene/geometry.js";
import { idsOf, lookUp } from "../scene/scene.js";
import { structureOf } from "../scene/structure.js";

/** @import { Box } from "../scene/geometry.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { Canvas, RoomState, Selecting, ToolState } from "./interfaces.js" */
/** @typedef {() => Iterable<Mass>} Subject Asked at each frame. While it gives no masses, the camera stays. */

/** The time constant of the camera's approach, in seconds. */
const EASING = 0.22;
/** The camera looks this many seconds ahead, but no further than a share of the view. */
const LEAD = { seconds: 0.9, share: 0.18, easing: 0.6 };
/** The share of the view's shorter side that the subject should take up. */
const SHARE = { least: 0.16, most: 0.45 };
/** And the most of the view's width, so that a narrow screen still shows the ground ahead and those close behind. */
const MOST_ACROSS = 0.32;
/** A smaller subject is framed as one of this size, in world units. */
const SMALLEST = 80;
/** A subject must grow or shrink by this factor to change the zoom, which would otherwise pump with each stride. */
const RESIZED = 1.6;
/** Panning this many pixels by hand ends the following. */
const PANNED = 60;

/** @type {WeakMap<object, Follower>} */
const followers = new WeakMap();

/**
 * A page has one camera, and so one follower.
 * @param {Canvas & RoomState & Selecting & ToolState} editor
 */
export function followerOf(editor) {
  const follower = followers.get(editor) ?? new Follower(editor);
  followers.set(editor, follower);
  return follower;
}

/**
 * Follows all that is joined to the selection, whatever is selected afterwards.
 * @param {Canvas & RoomState & Selecting & ToolState} editor
 */
export function followSelection(editor) {
  const ids = idsOf(structureOf(editor.scene, editor.involvedMasses));
  const masses = perRevision((scene) => lookUp(scene.masses, ids));
  followerOf(editor).follow(() => masses(editor.scene));
}

class Follower {
  #editor;
  /** @type {Subject | null} */
  #subject = null;
  /** @type {Box | undefined} Reading them lays the page out, so they are kept until the viewpoint is refreshed. */
  #margins;
  #size = 0;
  /** @type {number | undefined} The zoom that the person has chosen. */
  #chosenScale;
  #panned = 0;
  /** Across the world, in units a second. */
  #velocity = 0;
  /** @type {{ now: number, x: number } | undefined} The last frame's time, and where the subject was. */
  #last;
  /** The camera as of its last move. */
  #seen = { x: 0, y: 0, scale: 1 };
  #isMoving = false;
  #onFrame = (/** @type {number} */ now) => this.#advance(now);

  /** @param {Canvas & RoomState & Selecting & ToolState} editor */
  constructor(editor) {
    this.#editor = editor;
    editor.camera.moved.on((byHand) => this.#noteMove(byHand));
  }

  /** What is being followed. Fitting the world, panning away and following a member all end that. */
  get subject() {
    return this.#editor.viewpoint.beforeDraw === this.#onFrame ? this.#subject : null;
  }

  /** @param {Subject} subject It takes the place of any other. */
  follow(subject) {
    const { viewpoint } = this.#editor;
    if (!this.subject) {
      this.#chosenScale = undefined;
      viewpoint.follow(null);
    }
    this.#subject = subject;
    this.#size = this.#panned = this.#velocity = 0;
    viewpoint.beforeDraw = this.#onFrame;
    this.#editor.refresh();
  }

  /** @param {Subject} subject If this is still being followed, the camera shows the whole world again. */
  stop(subject) {
    if (this.subject === subject) this.#editor.viewpoint.fit();
  }

  /** @param {boolean} byHand */
  #noteMove(byHand) {
    const { x, y, scale } = this.#editor.camera;
    const seen = this.#seen;
    this.#seen = { x, y, scale };
    if (!this.#isMoving) this.#margins = undefined;
    if (!byHand || !this.subject) return;
    if (scale !== seen.scale) {
      this.#chosenScale = scale;
      this.#panned = 0;
    } else {
      this.#panned += Math.hypot(x - seen.x, y - seen.y) * scale;
      if (this.#panned > PANNED) this.#editor.viewpoint.beforeDraw = null;
    }
  }

  /** @param {number} now */
  #advance(now) {
    const { camera, tools, room, selection, viewpoint } = this.#editor;
    const box = boxAroundMasses(this.#subject?.() ?? []);
    const last = this.#last;
    // The world must not move under a drag, nor while someone edits.
    const isHeld = tools.gesture || (!room.status.running && selection.size > 0);
    this.#last = undefined;
    if (isHeld || !Number.isFinite(box.left + box.right + box.bottom + box.top)) return;
    const { x } = middleOf(box);
    this.#last = { now, x };
    const elapsed = clamp(last ? (now - last.now) / 1000 : 0, 0.001, 0.1);

    this.#margins ??= viewpoint.margins();
    const { left, right, top, bottom } = this.#margins;
    const width = Math.max(camera.width - left - right, camera.width / 4);
    const height = Math.max(camera.height - top - bottom, camera.height / 8);
    const scale = this.#chosenScale ?? this.#scaleFor(box, width, height);
    // A jump, as back to the start or to another leader, is not speed.
    const moved = last && Math.abs(x - last.x) * scale < width / 8 ? x - last.x : 0;
    this.#velocity += (moved / elapsed - this.#velocity) * (1 - Math.exp(-elapsed / LEAD.easing));
    const reach = (LEAD.share * width) / scale;
    const lead = clamp(this.#velocity * LEAD.seconds, -reach, reach) + this.#velocity * EASING;

    const world = worldBox(this.#editor.scene.settings);
    const across = centreOf(lead, [box.left, box.right], [world.left, world.right], width / scale);
    const upwards = centreOf(0, [box.bottom, box.top], [world.bottom, world.top], height / scale);
    const dx = across - (left - right) / 2 / scale - camera.x;
    const dy = upwards + (top - bottom) / 2 / scale - camera.y;
    const zoom = scale / camera.scale;
    // Once it has arrived it asks for no more frames, so a scene at rest costs nothing.
    if (Math.hypot(dx, dy) * scale + Math.abs(zoom - 1) * width < 0.3) return;
    const share = 1 - Math.exp(-elapsed / EASING);
    camera.x += dx * share;
    camera.y += dy * share;
    camera.scale *= zoom ** share;
    this.#isMoving = true;
    camera.moved.emit(false);
    this.#isMoving = false;
  }

  /**
   * The world's height fills the view if that shows the subject at a good size. It never shows less than all of a
   * world that fits.
   * @param {Box} box
   * @param {number} width Of the view, in pixels.
   * @param {number} height
   */
  #scaleFor(box, width, height) {
    const size = Math.max(box.right - box.left, box.top - box.bottom, SMALLEST);
    if (size > RESIZED * this.#size || RESIZED * size < this.#size) this.#size = size;
    const world = worldBox(this.#editor.scene.settings);
    const filled = Math.min(width, height) / this.#size;
    const closest = Math.min(SHARE.most * filled, (MOST_ACROSS * width) / this.#size);
    const wanted = clamp(height / world.top, SHARE.least * filled, closest);
    return Math.max(wanted, Math.min(width / world.right, height / world.top));
  }
}

/**
 * Where the middle of the view goes along one axis. It looks past the world's edge only if the subject has gone there.
 * @param {number} lead
 * @param {number[]} subject Its two ends.
 * @param {number[]} world
 * @param {number} span Of the view.
 */
function centreOf(lead, [from, to], [start, end], span) {
  /** @param {number} beyond How far the subject is past an edge. The space ahead of it opens gradually. */
  const opened = (beyond) => clamp(2 * beyond, 0, Math.max(beyond, 0) + span / 3);
  const [low, high] = [start - opened(start - from), end + opened(to - end)];
  const slack = Math.max((high - low - span) / 2, 0);
  const middle = (low + high) / 2;
  return clamp((from + to) / 2 + lead, middle - slack, middle + slack);
}
