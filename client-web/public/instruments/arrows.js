// Arrows for velocity, net force, the normal force and friction. Velocities share one scale and forces another, which
// the largest so far in the run sets.

import { clamp, formatSignificant } from "../common/numbers.js";
import { formatWithUnit, NEWTON, unitOf } from "../common/units.js";
import { SPEED } from "./quantities.js";

/** @import { Canvas, Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Arrow, Id, Readings } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */
/** @import { ReadingsSource } from "./readings.js" */
/** @typedef {"velocity" | "force"} Kind */
/** @typedef {Arrow & { normal?: number[], friction?: number[] }} Vectors */

/** They differ in their heads and letters as well as in colour. */
const KINDS = /** @type {const} */ ({
  velocity: { letter: "v", ink: "food", filled: false, si: SPEED },
  force: { letter: "F", ink: "muscle", filled: true, si: NEWTON },
  normal: { letter: "N", ink: "pushing", filled: true, si: NEWTON },
  friction: { letter: "f", ink: "pulling", filled: false, si: NEWTON },
});
/** What each switch shows. */
const SHOWN = /** @type {const} */ ({ velocity: ["velocity"], force: ["normal", "friction", "force"] });
/** In pixels. */
const LONGEST = 100;
const HEAD = 9;
const MAX_LETTERED = 12;
/** Half a second of readings. The screen is always less far behind than that. */
const MAX_KEPT = 16;

export class Arrows {
  #editor;
  #source;
  /** @type {Set<Kind>} */
  #kinds = new Set();
  /** @type {{ run: number, time: number, arrows: Map<Id, Vectors> }[]} */
  #recent = [];
  #peaks = { velocity: 0, force: 0 };
  /** @type {Set<Id>} Readouts ask for other masses' velocities too. */
  #followed = new Set();

  /**
   * @param {RoomState & Canvas} editor
   * @param {ReadingsSource} source
   */
  constructor(editor, source) {
    this.#editor = editor;
    this.#source = source;
    source.received.on((readings) => this.on && this.#receive(readings));
  }

  get on() {
    return this.#kinds.size > 0;
  }

  /**
   * @param {Kind} kind
   * @param {boolean} on
   */
  turn(kind, on) {
    this.#kinds[on ? "add" : "delete"](kind);
    this.#editor.painters[this.on ? "add" : "delete"](this.#paint);
    // What is kept may be of a scene that has been replaced.
    if (!this.on || this.#recent.some(({ arrows }) => [...arrows.keys()].some((id) => !this.#editor.scene.has(id))))
      this.#recent = [];
    this.#peaks[kind] = 0;
    this.#grow();
  }

  /** @param {Mass[]} masses */
  follow(masses) {
    this.#followed = new Set(this.on ? masses.map(({ id }) => id) : []);
    this.#source.want(this, { arrows: [...this.#followed] });
  }

  /** @param {Kind} kind */
  legend(kind) {
    const peak = this.#kinds.has(kind) && this.#peaks[kind];
    const unit = unitOf(this.#editor.scene.settings, KINDS[kind].si);
    return peak
      ? `An arrow of full length is ${formatWithUnit(peak, unit, (value) => formatSignificant(value, 3))}.`
      : "";
  }

  /** @param {Readings} readings */
  #receive({ now: { run, time }, arrows }) {
    if (this.#recent.at(-1)?.run !== run) this.#peaks = { velocity: 0, force: 0 };
    const earlier = this.#recent.filter((reading) => reading.run === run && reading.time < time).slice(-MAX_KEPT);
    const contacts = new Map(
      (this.#source.withheld ? [] : this.#source.contactForces).map((forces) => [forces.id, forces]),
    );
    const own = arrows.filter(({ id }) => this.#followed.has(id));
    const vectors = new Map(own.map((arrow) => [arrow.id, { ...arrow, ...contacts.get(arrow.id) }]));
    this.#recent = [...earlier, { run, time, arrows: vectors }];
    this.#grow();
    this.#editor.redraw.emit();
  }

  /** Updates the scale. It has a floor, or a scene at rest would have its rounding errors drawn at full length. */
  #grow() {
    const { masses, settings } = this.#editor.scene;
    const slow = (0.05 * settings.height) / settings.speed;
    for (const { id, velocity, force, normal = [], friction = [] } of this.#recent.at(-1)?.arrows.values() ?? []) {
      const weak = ((masses.get(id)?.mass || 0) * slow) / settings.speed;
      this.#peaks.velocity = Math.max(this.#peaks.velocity, slow, Math.hypot(...velocity));
      if (force)
        this.#peaks.force = Math.max(
          this.#peaks.force,
          weak,
          ...[force, normal, friction].map((vector) => Math.hypot(...vector)),
        );
    }
  }

  /** @type {Painter} The screen plays a little behind the room, so the arrows are those of the moment that it shows. */
  #paint = (pen, palette, context) => {
    const { room, scene, camera } = this.#editor;
    const time = room.status.running ? room.motion.shownTime : Infinity;
    const next = this.#recent.findIndex((reading) => reading.time >= time);
    const after = this.#recent.at(next);
    if (!after) return;
    const before = next > 0 ? this.#recent[next - 1] : after;
    const share = before === after ? 1 : clamp((time - before.time) / (after.time - before.time), 0, 1);

    for (const kind of [...this.#kinds].flatMap((shown) => SHOWN[shown])) {
      const { letter, ink, filled } = KINDS[kind];
      const [shafts, heads, tips] = /** @type {{ x: number, y: number }[][][]} */ ([[], [], []]);
      for (const [id, arrow] of after.arrows) {
        const [mass, to, from] = [scene.masses.get(id), arrow[kind], before.arrows.get(id)?.[kind]];
        if (!mass || !to) continue;
        const [dx, dy] = to.map((end, axis) => end + (1 - share) * ((from?.[axis] ?? end) - end));
        const size = Math.hypot(dx, dy);
        const length = (LONGEST * size) / this.#peaks[kind === "velocity" ? kind : "force"];
        if (!(length >= 2)) continue;
        // Side by side, so that the two show when they point the same way.
        const aside = this.#kinds.size > 1 ? (kind === "velocity" ? 5 : -5) * (dx + dy < 0 ? -1 : 1) : 0;
        /** @type {(along: number, across?: number) => { x: number, y: number }} */
        const at = (along, across = 0) => ({
          x: mass.shownX + (along * dx - (across + aside) * dy) / size / camera.scale,
          y: mass.shownY + (along * dy + (across + aside) * dx) / size / camera.scale,
        });
        const head = Math.min(HEAD, length);
        shafts.push([at(0), at(length)]);
        heads.push([at(length - head, head / 2), at(length), at(length - head, -head / 2)]);
        tips.push([at(length + HEAD)]);
      }
      pen.paths([...shafts, ...heads], { stroke: palette.paper, width: 5, alpha: 0.8, round: true });
      pen.paths(shafts, { stroke: palette[ink], width: 2.5, round: true });
      pen.paths(heads, { stroke: palette[ink], fill: filled ? palette[ink] : undefined, width: 2.5, round: true });
      Object.assign(context, {
        fillStyle: palette[ink],
        font: "italic 600 14px system-ui",
        textAlign: "center",
        textBaseline: "middle",
      });
      for (const [{ x, y }] of after.arrows.size <= MAX_LETTERED ? tips : [])
        context.fillText(letter, camera.screenX(x), camera.screenY(y));
    }
  };
}
