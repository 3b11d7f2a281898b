// Shows whose machine is whose, with a tag above each in its driver's colour.

import { canvasLettering, widthOf } from "../canvas/lettering.js";
import { colourOf } from "../canvas/palette.js";
import { boxAround, discOf } from "../scene/geometry.js";

/** @import { Painter, RoomState } from "../editor/interfaces.js" */
/** @import { Driving } from "./driving.js" */

/** In pixels. */
const TAG = { text: 12, height: 20, padding: 8, tip: 5, gap: 8 };
const MOST_LETTERS = 18;

/**
 * @param {RoomState} editor
 * @param {Driving} driving
 * @returns {Painter}
 */
export function nameTags({ room }, driving) {
  return ({ camera }, _, context) => {
    if (room.taken.length === 0) return;
    const write = canvasLettering(context);
    const { mine } = driving;
    // One's own goes on top.
    for (const machine of [...driving.machines].sort((a, b) => Number(a === mine) - Number(b === mine))) {
      const member = driving.driverOf(machine);
      // An entrant has a tag from its race.
      if (!member || driving.entrantOf(machine)) continue;
      const letters = [...(member.id === room.myId ? "You" : member.name)];
      const text = letters.length > MOST_LETTERS ? `${letters.slice(0, MOST_LETTERS - 1).join("")}…` : letters.join("");
      const discs = machine.body.map(discOf);
      const { left, right, top } = boxAround(discs.map(({ x, y, radius }) => ({ x, y: y + radius })));
      const [x, tip] = [camera.screenX((left + right) / 2), camera.screenY(top) - TAG.gap];
      const half = (widthOf(text, true) * TAG.text) / 2;
      const [bottom, radius] = [tip - TAG.tip, TAG.height / 2];
      const end = Math.max(half + TAG.padding - radius, TAG.tip);
      context.globalAlpha = 1;
      context.fillStyle = colourOf(member);
      context.arc(x - end, bottom - radius, radius, 0.5 * Math.PI, 1.5 * Math.PI);
      context.arc(x + end, bottom - radius, radius, 1.5 * Math.PI, 0.5 * Math.PI);
      context.lineTo(x + TAG.tip, bottom);
      context.lineTo(x, tip);
      context.lineTo(x - TAG.tip, bottom);
      context.fill();
      context.beginPath();
      write(text, x - half, bottom - radius + 0.5, { size: TAG.text, bold: true, fill: "#fff" });
    }
  };
}
