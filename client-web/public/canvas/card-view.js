// A scene on a card, still or playing a recording.

import "./draw-bodies.js";
import "./lab-kit.js";
import "./scenery.js";
import { isReleasable, Recording, runFor } from "../scene/recording.js";
import { SceneMirror } from "../scene/scene.js";
import { Camera } from "./camera.js";
import { ASPECT, CardCrop } from "./card-crop.js";
import { poseEntrants } from "./card-pose.js";
import { drawRace } from "./draw-race.js";
import { drawObjects, drawWorld, isLarge, sizesFor } from "./draw-scene.js";
import { canvasLettering } from "./lettering.js";
import { currentPalette } from "./palette.js";
import { canvasSurface, Pen } from "./pen.js";

/** @import { Scene } from "../protocol/types.js" */
/** @import { Samples } from "../scene/recording.js" */

/** A card's picture is drawn as if it were at least so many pixels wide, or lines and masses would be too heavy. */
const LEAST_WIDTH = 320;

export class CardView {
  /** @type {Recording | undefined} */
  recording;
  #wire;
  #scene;
  #canvas;
  #crop;
  /** A race's still picture, which is not its start. */
  #posed;

  /**
   * @param {Scene} scene
   * @param {HTMLCanvasElement} canvas
   */
  constructor(scene, canvas) {
    this.#wire = scene;
    this.#scene = SceneMirror.of(scene);
    this.#canvas = canvas;
    this.#crop = new CardCrop(this.#scene);
    const posed = scene.entrants?.length ? SceneMirror.of(scene) : undefined;
    const subject = posed ? poseEntrants(posed) : [];
    if (posed && subject.length > 0) this.#posed = { scene: posed, crop: this.#crop.around(subject) };
  }

  /** Fetches what `draw` needs for this scene. */
  async load() {
    if (isLarge(this.#scene)) await import("./large/draw.js");
  }

  /** The query of the run that `record` wants. */
  get run() {
    return runFor(this.#scene);
  }

  /** The scene to run in the stored one's place, if that would wait for a key to let a link go, as a catapult does. */
  get released() {
    const { springs = [] } = this.#wire;
    if (!springs.some(isReleasable)) return undefined;
    return { ...this.#wire, springs: springs.map((link) => (isReleasable(link) ? { ...link, broken: true } : link)) };
  }

  /** @param {Samples} samples */
  record(samples) {
    this.recording = new Recording(this.#scene, samples);
    this.#crop.plan(this.recording);
  }

  /** @param {number} [seconds] How long after the start. Without it, this draws the still picture. */
  draw(seconds) {
    const posed = seconds === undefined ? this.#posed : undefined;
    const [scene, canvas] = [posed?.scene ?? this.#scene, this.#canvas];
    if (canvas.clientWidth === 0) return;
    this.recording?.show(seconds ?? 0);
    const crop = posed?.crop ?? this.#crop.at(seconds ?? 0);
    const width = Math.max(canvas.clientWidth, LEAST_WIDTH);
    const view = { x: crop.x, y: crop.y, scale: width / crop.width, width, height: width / ASPECT };
    // Setting the size also clears it.
    canvas.width = Math.round(canvas.clientWidth * Math.max(devicePixelRatio, 1.5));
    canvas.height = Math.round(canvas.width / ASPECT);
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const palette = currentPalette(scene.settings.backdrop);
    context.fillStyle = palette.outside;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(canvas.width / width, canvas.width / width);
    const pen = new Pen(canvasSurface(context), Object.assign(new Camera(), view));
    pen.leastRadius = sizesFor(scene, view.scale).radius;
    drawWorld(pen, scene, palette);
    drawObjects(pen, scene, palette, "running");
    drawRace(pen, canvasLettering(context), scene, palette);
  }
}
