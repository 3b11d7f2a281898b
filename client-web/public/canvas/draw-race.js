// Draws a race: the start, the finish and the distance posts between them, and a name tag over each entrant.

import { clamp, formatNumber } from "../common/numbers.js";
import { roundNumber } from "../common/round-number.js";
import { formatWithUnit, METRE, unitOf } from "../common/units.js";
import { boxAround, discOf } from "../scene/geometry.js";
import {
  colourOfEntrant,
  courseOf,
  directionOf,
  entrantsOf,
  formatTime,
  groundAt,
  lengthOfCourse,
  runningOrder,
} from "../scene/race.js";
import { livery } from "./draw-bodies.js";
import { wholes } from "./ghosts.js";
import { inkOn, widthOf } from "./lettering.js";
import { spotAt } from "./pen.js";

/** @import { Id, Point } from "../protocol/types.js" */
/** @import { Course } from "../scene/race.js" */
/** @import { Mass, SceneMirror } from "../scene/scene.js" */
/** @import { Lettering } from "./lettering.js" */
/** @import { Palette } from "./palette.js" */
/** @import { Pen } from "./pen.js" */
/**
 * @typedef {object} TagOptions
 * @property {Id} [own] The entrant whose tag is placed first, and so is never left out.
 * @property {(entrant: Id) => string | undefined} [driverOf] A name to put after the entrant's.
 * @property {number} [size] Of the text, in pixels.
 */

const [BLACK, WHITE, GREEN] = ["#1d2138", "#ffffff", "#1f9d55"];
/** A flagpole's height, as a share of the world's. */
const POLE = 0.42;
/** A pole is this many of its flag's squares high. */
const SQUARES = 18;
const FLAG = { columns: 6, rows: 4 };
/** Distance posts are about this many pixels apart. */
const POST_PIXELS = 380;
/** In pixels, or as multiples of the text's size. */
const TAG = { size: 13, height: 1.6, gap: 2, lift: 16, rows: 6, longest: 18 };

/** @type {WeakMap<object, Map<Mass, string>>} By the list of entrants, which is new after each edit. */
const liveries = new WeakMap();

// Thirty pupils' creatures can be told apart only if each is filled in its own colour.
livery.of = (scene, mass) => {
  const machines = entrantsOf(wholes.get(scene) ?? scene);
  const colours =
    liveries.get(machines) ??
    new Map(machines.flatMap(({ entrant, masses }) => masses.map((one) => [one, colourOfEntrant(entrant)])));
  liveries.set(machines, colours);
  return colours.get(mass);
};

/**
 * The foot and the top of the pole at one end of the course.
 * @param {SceneMirror} scene
 * @param {Course} course
 * @param {"start" | "finish"} end
 */
export function poleAt(scene, course, end) {
  const x = course[end];
  const foot = groundAt(scene, x, (end === "start" && course.start_height) || Infinity);
  const height = POLE * scene.settings.height;
  return { x, foot, top: foot + height, square: height / SQUARES };
}

/**
 * Every other square of a chequerboard.
 * @param {number} columns
 * @param {number} rows
 * @param {number} parity
 * @param {(column: number, row: number) => Point} cornerAt
 */
function squares(columns, rows, parity, cornerAt) {
  const all = Array.from({ length: columns * rows }, (_, index) => [index % columns, Math.floor(index / columns)]);
  return all
    .filter(([column, row]) => (column + row) % 2 === parity)
    .map(([i, j]) => [cornerAt(i, j), cornerAt(i + 1, j), cornerAt(i + 1, j + 1), cornerAt(i, j + 1)]);
}

/**
 * @param {Pen} pen
 * @param {ReturnType<typeof poleAt>} pole
 * @param {number} direction Which way the flag flies.
 * @param {string[]} colours Of its squares.
 * @param {Palette} palette
 */
function drawFlag(pen, { x, foot, top, square }, direction, colours, palette) {
  /** @type {(column: number, row: number) => Point} */
  const cloth = (column, row) => ({
    x: x + direction * column * square,
    y: top - square * (row + 0.3 * Math.sin(column * 0.9)),
  });
  const edge = Array.from({ length: FLAG.columns + 1 }, (_, column) => column);
  const outline = [...edge.map((i) => cloth(i, 0)), ...edge.reverse().map((i) => cloth(i, FLAG.rows))];
  pen.paths([outline], { fill: colours[0], stroke: palette.wall, round: true });
  pen.paths(squares(FLAG.columns, FLAG.rows, 0, cloth), { fill: colours[1] });
  const width = Math.max(0.35 * square * pen.camera.scale, 1.5);
  pen.lines([{ from: spotAt({ x, y: foot }), to: spotAt({ x, y: top }) }], { stroke: palette.wall, width });
  pen.circles([spotAt({ x, y: top }, 0.45 * square)], { fill: "#f2b705" }, { exact: true });
}

/**
 * Posts at round distances, which also show the speed on flat ground.
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {SceneMirror} scene
 * @param {Course} course
 * @param {Palette} palette
 */
function drawPosts(pen, write, scene, course, palette) {
  const { camera } = pen;
  const unit = unitOf(scene.settings, METRE);
  const step = roundNumber(POST_PIXELS / camera.scale / unit.factor) * unit.factor;
  const direction = directionOf(course);
  const [middle, reach] = [direction * (camera.x - course.start), camera.view.width / 2 + step / 4];
  const last = Math.min(middle + reach, lengthOfCourse(course) - step / 4);
  for (let number = Math.max(Math.ceil((middle - reach) / step), 1); number * step < last; number++) {
    const x = course.start + direction * number * step;
    const foot = groundAt(scene, x);
    const top = { x, y: foot + 22 / camera.scale };
    pen.lines([{ from: spotAt({ x, y: foot }), to: spotAt(top) }], { stroke: palette.wall, width: 2, alpha: 0.6 });
    const text = formatWithUnit(number * step, unit, formatNumber);
    const left = camera.screenX(x) - (widthOf(text, true) * 12) / 2;
    write(text, left, camera.screenY(top.y) - 9, { size: 12, bold: true, fill: palette.wall });
  }
}

/**
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {SceneMirror} scene
 * @param {Course} course
 * @param {Palette} palette
 */
function drawCourse(pen, write, scene, course, palette) {
  const direction = directionOf(course);
  drawPosts(pen, write, scene, course, palette);
  const finish = poleAt(scene, course, "finish");
  const { x, foot, square } = finish;
  /** @type {(column: number, row: number) => Point} */
  const band = (column, row) => ({ x: x + direction * column * square, y: foot + row * square });
  for (const [parity, fill] of [BLACK, WHITE].entries())
    pen.paths(squares(2, SQUARES - FLAG.rows, parity, band), { fill, alpha: 0.35 });
  drawFlag(pen, finish, direction, [WHITE, BLACK], palette);
  drawFlag(pen, poleAt(scene, course, "start"), direction, [GREEN, GREEN], palette);
}

/** @param {string} name */
function shortened(name) {
  const letters = name.match(/\P{M}\p{M}*/gu) ?? [];
  return letters.length > TAG.longest ? `${letters.slice(0, TAG.longest - 1).join("")}…` : name;
}

/**
 * A tag over each entrant, with its time once it has one. Tags that would overlap are stacked. Where the stack is
 * full, those who are further back in the race get only a dot.
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {SceneMirror} scene
 * @param {TagOptions} [options]
 */
function drawTags(pen, write, scene, { own, driverOf, size = TAG.size } = {}) {
  const { camera } = pen;
  const height = TAG.height * size;
  /** @type {{ x: number, y: number, half: number }[]} In pixels. */
  const placed = [];
  const order = runningOrder(scene).sort((a, b) => Number(b.entrant.id === own) - Number(a.entrant.id === own));
  const boxes = order.map(({ body }) => boxAround(body.map(discOf)));
  const tags = order.flatMap(({ entrant, time }, index) => {
    const { left, right, top } = boxes[index];
    // A low machine's tag must not hide a tall one that stands in the same place.
    const rises = boxes.map((box) => {
      const shared = (Math.min(box.right, right) - Math.max(box.left, left)) / (right - left || 1);
      return box.bottom < top ? (box.top - top) * clamp(2 * shared, 0, 1) : 0;
    });
    const clear = camera.screenY(top + Math.max(0, ...rises));
    const roof = camera.toScreen({ x: (left + right) / 2, y: top });
    const name = [...new Set([entrant.name, driverOf?.(entrant.id)])]
      .flatMap((one) => (one ? shortened(one) : []))
      .join(" · ");
    const text = time === null ? name : `${name}  ${formatTime(time)}`;
    const tag = { x: roof.x, y: clear - TAG.lift - height / 2, half: (widthOf(text, true) * size + height) / 2 };
    if (!(tag.x > -tag.half && tag.x < camera.width + tag.half)) return [];
    const lowest = tag.y;
    for (const other of placed.sort((a, b) => b.y - a.y)) {
      const overlaps = Math.abs(other.x - tag.x) < other.half + tag.half && Math.abs(other.y - tag.y) < height;
      if (overlaps) tag.y = other.y - height - TAG.gap;
    }
    const fits = lowest - tag.y < TAG.rows * height && name;
    if (fits) placed.push(tag);
    return { roof, text, colour: colourOfEntrant(entrant), ...(fits ? tag : { x: tag.x, y: lowest, half: 0 }) };
  });

  /** @type {(x: number, y: number) => ReturnType<typeof spotAt>} */
  const at = (x, y) => spotAt(camera.toWorld({ x, y }));
  for (const { roof, x, y, colour } of tags)
    pen.lines([{ from: at(x, roof.y - 3), to: at(x, y) }], { stroke: colour, width: 2 });
  for (const { x, y, half, text, colour } of tags.sort((a, b) => Math.sign(a.half) - Math.sign(b.half))) {
    // A line with round ends makes the tag. One of no length would not be drawn.
    const inner = Math.max(half - height / 2, 0.01);
    const style = { stroke: colour, width: half ? height : height / 2, round: true };
    pen.lines([{ from: at(x - inner, y), to: at(x + inner, y) }], style);
    if (half) write(text, x - inner, y + 0.5, { size, bold: true, fill: inkOn(colour) });
  }
}

/**
 * Draws nothing in a scene that has no course.
 * @param {Pen} pen
 * @param {Lettering} write
 * @param {SceneMirror} scene
 * @param {Palette} palette
 * @param {TagOptions} [options]
 */
export function drawRace(pen, write, scene, palette, options) {
  const course = courseOf(scene);
  if (!course) return;
  drawCourse(pen, write, scene, course, palette);
  drawTags(pen, write, scene, options);
}
