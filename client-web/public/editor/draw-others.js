// What the other members hold, tug and have half made. Their cursors are elements over the canvas: see page/cursors.js.

import { coil } from "../canvas/outlines.js";
import { colourOf } from "../canvas/palette.js";
import { DASH, spotAt } from "../canvas/pen.js";
import { lookUp } from "../scene/scene.js";

/** @import { Pen, Spot } from "../canvas/pen.js" */
/** @import { RoomState } from "./interfaces.js" */

const TUG_COIL_PIXELS = 5;

/**
 * @param {Pen} pen
 * @param {RoomState} editor
 */
export function drawOthers(pen, { room, scene }) {
  for (const member of room.others) {
    if (member.holding.length === 0 && !member.draft) continue;
    const ink = { stroke: colourOf(member), width: 2 };
    const held = lookUp(scene.masses, member.holding);
    const draft = lookUp(scene.masses, [member.draft ?? -1]);
    pen.circles([...held, ...draft], ink, { grow: 4 });
    if (!member.cursor) continue;
    const to = spotAt(member.cursor);
    if (draft[0]) pen.lines([{ from: draft[0], to }], { ...ink, dash: DASH });
    else if (member.tug && held[0]) drawTug(pen, held[0], to, ink.stroke);
  }
}

/**
 * @param {Pen} pen
 * @param {Spot} from
 * @param {Spot} to
 * @param {string} stroke
 */
export function drawTug(pen, from, to, stroke) {
  pen.paths([coil({ from, to }, TUG_COIL_PIXELS / pen.camera.scale)], { stroke, width: 2, round: true });
}
