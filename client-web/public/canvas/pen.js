// Drawing in world coordinates with sizes in pixels. The scene is drawn through `Pen` alone, so the screen, a PNG and
// an SVG all come from one description of it.

/** @import { Point } from "../protocol/types.js" */
/** @import { Camera } from "./camera.js" */
/** @typedef {{ shownX: number, shownY: number }} Spot */
/** @typedef {{ from: Spot, to: Spot }} Segment */
/** @typedef {Spot & { radius: number }} Circle */
/** @typedef {{ fill?: string, stroke?: string, width?: number, alpha?: number, dash?: number[], round?: boolean }} PaintStyle */

/**
 * Where a pen's paths go. A canvas's context has all of this but `paint`.
 * @typedef {object} Surface
 * @property {Pick<CanvasPath, "moveTo" | "lineTo" | "arc" | "rect">} path
 * @property {(style: PaintStyle) => void} paint Paints the path so far, and starts a new one.
 * @property {CanvasRenderingContext2D} [context] If it is a canvas.
 */

/** A rasteriser's time grows faster than the length of a path, so long ones are painted in parts. */
const PART = 128;
const CROWD = 600;
/** How far off the screen, in pixels, something may be and still show its edge. */
const MARGIN = 30;

export class Pen {
  /** The least radius of a circle, in pixels. */
  leastRadius = 0;
  /** @type {((circle: Circle) => number) | undefined} Its largest radius, in the world's units. */
  mostRadius;
  opacity = 1;
  camera;
  context;
  #surface;

  /**
   * @param {Surface} surface
   * @param {Camera} camera
   */
  constructor(surface, camera) {
    this.#surface = surface;
    this.camera = camera;
    this.context = surface.context;
  }

  /** @param {number} opacity */
  faded(opacity) {
    const { path, paint, context } = this.#surface;
    const pen = new Pen(
      { path, context, paint: (style) => paint({ ...style, alpha: opacity * (style.alpha ?? 1) }) },
      this.camera,
    );
    pen.leastRadius = this.leastRadius;
    pen.opacity = this.opacity * opacity;
    return pen;
  }

  /**
   * @param {Iterable<Segment>} lines
   * @param {PaintStyle} style
   */
  lines(lines, style) {
    const { camera } = this;
    const { path } = this.#surface;
    const [right, bottom] = [camera.width + MARGIN, camera.height + MARGIN];
    let drawn = 0;
    for (const { from, to } of lines) {
      const x1 = camera.screenX(from.shownX);
      const y1 = camera.screenY(from.shownY);
      const x2 = camera.screenX(to.shownX);
      const y2 = camera.screenY(to.shownY);
      if (Math.max(x1, x2) < -MARGIN || Math.min(x1, x2) > right) continue;
      if (Math.max(y1, y2) < -MARGIN || Math.min(y1, y2) > bottom) continue;
      path.moveTo(x1, y1);
      path.lineTo(x2, y2);
      if (++drawn % PART === 0) this.#surface.paint(style);
    }
    if (drawn % PART > 0) this.#surface.paint(style);
  }

  /**
   * @param {Circle[]} circles
   * @param {PaintStyle} style
   * @param {{ grow?: number, square?: boolean, exact?: boolean }} [options] Pixels to add to each radius, whether to
   *   draw boxes, and whether to draw them smaller than `leastRadius`.
   */
  circles(circles, style, { grow = 0, square = false, exact = false } = {}) {
    const { camera } = this;
    const { path } = this.#surface;
    let drawn = 0;
    for (const circle of circles) {
      const x = camera.screenX(circle.shownX);
      const y = camera.screenY(circle.shownY);
      const usual = Math.max(circle.radius * camera.scale, exact ? 0 : this.leastRadius);
      const radius = Math.max(Math.min(usual, (this.mostRadius?.(circle) ?? Infinity) * camera.scale) + grow, 0.5);
      if (x < -radius || y < -radius || x > camera.width + radius || y > camera.height + radius) continue;
      // In a crowd, a square of this size looks the same and costs far less.
      if (square || (radius < 2 && circles.length > CROWD)) {
        path.rect(x - radius, y - radius, 2 * radius, 2 * radius);
      } else {
        path.moveTo(x + radius, y);
        path.arc(x, y, radius, 0, 2 * Math.PI);
      }
      if (++drawn % PART === 0) this.#surface.paint(style);
    }
    if (drawn % PART > 0) this.#surface.paint(style);
  }

  /**
   * @param {Point[][]} paths Each goes through its points, and is closed if it is filled.
   * @param {PaintStyle} style
   */
  paths(paths, style) {
    const { camera } = this;
    const { path } = this.#surface;
    let drawn = 0;
    for (const points of paths) {
      let first = true;
      for (const { x, y } of points) {
        if (first) path.moveTo(camera.screenX(x), camera.screenY(y));
        else path.lineTo(camera.screenX(x), camera.screenY(y));
        first = false;
      }
      if (++drawn % PART === 0) this.#surface.paint(style);
    }
    if (drawn % PART > 0) this.#surface.paint(style);
  }

  /**
   * Rules the world into squares.
   * @param {{ width: number, height: number }} world
   * @param {number} step
   * @param {PaintStyle} style
   */
  grid({ width, height }, step, style) {
    const { camera } = this;
    const low = camera.toWorld({ x: 0, y: camera.height });
    const high = camera.toWorld({ x: camera.width, y: 0 });
    const lines = [];
    for (let x = Math.max(Math.ceil(low.x / step), 1) * step; x < Math.min(high.x, width); x += step) {
      lines.push({ from: spotAt({ x, y: 0 }), to: spotAt({ x, y: height }) });
    }
    for (let y = Math.max(Math.ceil(low.y / step), 1) * step; y < Math.min(high.y, height); y += step) {
      lines.push({ from: spotAt({ x: 0, y }), to: spotAt({ x: width, y }) });
    }
    this.lines(lines, style);
  }

  /**
   * @param {import("../scene/geometry.js").Box} box
   * @param {PaintStyle} style
   */
  box(box, style) {
    const { camera } = this;
    // Cut to the screen, since at a high zoom an edge can be millions of pixels away.
    const left = Math.max(camera.screenX(box.left), -MARGIN);
    const top = Math.max(camera.screenY(box.top), -MARGIN);
    const right = Math.min(camera.screenX(box.right), camera.width + MARGIN);
    const bottom = Math.min(camera.screenY(box.bottom), camera.height + MARGIN);
    if (left > right || top > bottom) return;
    this.#surface.path.rect(left, top, right - left, bottom - top);
    this.#surface.paint(style);
  }
}

/**
 * A place in the world, as something to draw.
 * @param {{ x: number, y: number }} point
 * @returns {Circle}
 */
export function spotAt({ x, y }, radius = 0) {
  return { shownX: x, shownY: y, radius };
}

export const EVERYWHERE = { left: -Infinity, right: Infinity, bottom: -Infinity, top: Infinity };

export const DASH = [5, 4];

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {Surface}
 */
export function canvasSurface(context) {
  return {
    path: context,
    context,
    paint({ fill, stroke, width = 1, alpha = 1, dash = [], round }) {
      context.globalAlpha = alpha;
      if (fill) {
        context.fillStyle = fill;
        context.fill();
      }
      if (stroke) {
        context.strokeStyle = stroke;
        context.lineWidth = width;
        context.lineCap = round ? "round" : "butt";
        context.lineJoin = round ? "round" : "miter";
        context.setLineDash(dash);
        context.stroke();
      }
      context.beginPath();
    },
  };
}
