// Notes, as slips of paper behind the objects.

import { clamp } from "../common/numbers.js";
import { inkOn, widthOf, wrap } from "./lettering.js";
import { blend } from "./palette.js";

/** @import { Settings } from "../protocol/types.js" */
/** @import { Note } from "../scene/scene.js" */
/** @import { Lettering } from "./lettering.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/** @typedef {Pick<Note, "name" | "text" | "x" | "y" | "colour">} NoteValues */

/** As multiples of the font's size. */
export const NOTE = { width: 14, padding: 0.55, line: 1.3 };
/** Its text zooms with the world, in whose longer side it fits this many times. */
const LINES_IN_WORLD = 48;
/** In pixels. It stays at the least until it would be `magnified` times its size in the world, and then shrinks too. */
const FONT = { least: 11, most: 22, magnified: 1.9, legible: 4 };
const YELLOW = "f5c518";

/** @type {WeakMap<NoteValues, { key: string, lines: { text: string, bold: boolean }[], width: number }>} */
const wrapped = new WeakMap();

/** @param {NoteValues} note */
function linesOf(note) {
  const key = `${note.name}\n${note.text}`;
  let known = wrapped.get(note);
  if (known?.key !== key) {
    const lines = [true, false].flatMap((bold) =>
      wrap(bold ? note.name : note.text, NOTE.width, bold).map((text) => ({ text, bold })),
    );
    known = { key, lines, width: Math.max(1, ...lines.map(({ text, bold }) => widthOf(text, bold))) };
    wrapped.set(note, known);
  }
  return known;
}

/**
 * The size of a note's text in pixels.
 * @param {Settings} settings
 * @param {number} scale The camera's.
 */
export function noteFontSize({ width, height }, scale) {
  const natural = (Math.max(width, height) * scale) / LINES_IN_WORLD;
  return Math.min(clamp(natural, FONT.least, FONT.most), natural * FONT.magnified);
}

/**
 * A note's lines, their size in pixels, and its box in the world. One that would overhang the right wall or the floor,
 * as on a phone where it is magnified, is moved in.
 * @param {NoteValues} note
 * @param {Settings} settings
 * @param {number} scale The camera's.
 */
export function layOutNote(note, settings, scale, { x, y } = /** @type {{ x: number, y: number }} */ (note)) {
  const { lines, width } = linesOf(note);
  const size = noteFontSize(settings, scale);
  const [across, down] = [width, Math.max(lines.length, 1) * NOTE.line].map(
    (inner) => ((inner + 2 * NOTE.padding) * size) / scale,
  );
  const left = x > settings.width ? x : Math.min(x, Math.max(settings.width - across, 0));
  const top = y < 0 ? y : Math.max(y, Math.min(down, settings.height));
  return { lines, size, box: { left, right: left + across, bottom: top - down, top } };
}

/**
 * @param {Pick<Note, "colour">} note
 * @param {Pick<Palette, "paper">} palette
 */
export function coloursOfNote({ colour }, { paper }) {
  const [fill, stroke] = [0.2, 0.65].map((share) => blend(paper, `#${colour ?? YELLOW}`, share));
  return { fill, stroke, ink: inkOn(fill) };
}

/**
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {NoteValues} note
 * @param {ReturnType<typeof layOutNote>} layout
 * @param {Palette} palette
 * @param {number[]} [dash]
 */
export function drawNote(pen, write, note, { lines, size, box }, palette, dash) {
  const { camera } = pen;
  const [left, top] = [camera.screenX(box.left), camera.screenY(box.top)];
  if (left > camera.width || top > camera.height || camera.screenX(box.right) < 0 || camera.screenY(box.bottom) < 0)
    return;
  const { fill, stroke, ink } = coloursOfNote(note, palette);
  pen.box(box, { fill, stroke, dash });
  if (size < FONT.legible) return;
  for (const [index, { text, bold }] of lines.entries()) {
    const middle = top + (NOTE.padding + (index + 0.5) * NOTE.line) * size;
    write(text, left + NOTE.padding * size, middle, { size, bold, fill: ink });
  }
}
