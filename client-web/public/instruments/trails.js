// Fading lines behind masses, through the places at which they were drawn.

/** @import { Canvas, Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Point } from "../protocol/types.js" */
/** @import { Mass } from "../scene/scene.js" */

/** Seconds of play that a trail lasts, and the places that it keeps for each. */
const SECONDS = 4;
const RATE = 60;
/** The steps in which it fades. */
const BANDS = 6;

/** @param {RoomState & Canvas} editor */
export function buildTrails(editor) {
  /** @type {Map<Mass, Point[]>} */
  let trails = new Map();
  let time = 0;

  /** @type {Painter} */
  function paint(pen, { accent }) {
    const { shownTime } = editor.room.motion;
    const back = shownTime < time;
    // A fast display must not make trails shorter.
    if (
      back ||
      shownTime - time >= (0.9 * editor.scene.settings.speed) / RATE ||
      (shownTime > time && !editor.room.status.running)
    ) {
      time = shownTime;
      for (const [{ shownX: x, shownY: y }, points] of trails) {
        points.splice(0, back ? Infinity : points.length - SECONDS * RATE);
        if (!back) points.push({ x, y });
      }
    }
    const length = (SECONDS * RATE) / BANDS;
    for (let band = 0; band < BANDS; band++) {
      const pieces = [...trails.values()].map((points) => {
        const end = points.length - band * length;
        return points.slice(Math.max(end - length - 1, 0), Math.max(end, 0));
      });
      pen.paths(pieces, { stroke: accent, width: 1.5, alpha: 0.8 * (1 - band / BANDS) });
    }
  }

  return {
    get on() {
      return editor.painters.has(paint);
    },
    /** @param {boolean} on */
    turn(on) {
      trails.clear();
      editor.painters[on ? "add" : "delete"](paint);
    },
    /** @param {Mass[]} masses */
    follow(masses) {
      trails = new Map(masses.map((mass) => [mass, trails.get(mass) ?? []]));
    },
  };
}
