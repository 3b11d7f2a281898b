// The world as a picture to keep, in the colours on the screen and with none of the editor's marks.

import "./lab-kit.js";
import { svg } from "../ui/dom.js";
import { Camera } from "./camera.js";
import { drawPicture } from "./draw-picture.js";
import { worldBox } from "./draw-scene.js";
import { canvasLettering, FONT_FAMILY, HALO_PIXELS } from "./lettering.js";
import { currentPalette } from "./palette.js";
import { canvasSurface, Pen } from "./pen.js";

/** @import { SceneMirror } from "../scene/scene.js" */
/** @import { Lettering } from "./lettering.js" */
/** @import { Surface } from "./pen.js" */

/** The longer side of the world, and the margin around it, in a picture's pixels. */
const SIDE = 1000;
const MARGIN = 12;
const PNG_DENSITY = 2;

/** @param {SceneMirror} scene */
function cameraFor({ settings }, side = SIDE) {
  const { right: width, top: height } = worldBox(settings);
  const scale = side / Math.max(width, height);
  const size = { width: Math.round(width * scale) + 2 * MARGIN, height: Math.round(height * scale) + 2 * MARGIN };
  return Object.assign(new Camera(), { x: width / 2, y: height / 2, scale }, size);
}

/**
 * @param {Surface} surface
 * @param {Lettering} write
 * @param {Camera} camera
 * @param {SceneMirror} scene
 */
function draw(surface, write, camera, scene) {
  const palette = currentPalette(scene.settings.backdrop);
  surface.path.rect(0, 0, camera.width, camera.height);
  surface.paint({ fill: palette.paper });
  drawPicture(new Pen(surface, camera), write, scene, palette);
}

/**
 * @param {SceneMirror} scene
 * @returns {Promise<Blob>}
 */
export function pngOf(scene, side = SIDE) {
  const camera = cameraFor(scene, side);
  const canvas = document.createElement("canvas");
  canvas.width = camera.width * PNG_DENSITY;
  canvas.height = camera.height * PNG_DENSITY;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(PNG_DENSITY, PNG_DENSITY);
  draw(canvasSurface(context), canvasLettering(context), camera, scene);
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("The browser could not make the picture."))));
  });
}

/** @param {SceneMirror} scene */
export async function svgOf(scene) {
  const camera = cameraFor(scene);
  const { width, height } = camera;
  const picture = svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  for (const [tag, text] of Object.entries({ title: scene.settings.title, desc: scene.settings.description })) {
    if (text) picture.append(svg(tag, {}, forXml(text)));
  }
  draw(svgSurface(picture), svgLettering(picture), camera, scene);
  return new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
}

/**
 * @param {SVGElement} picture
 * @returns {Surface}
 */
function svgSurface(picture) {
  let d = "";
  /** @type {(letter: string, ...numbers: number[]) => void} */
  const add = (letter, ...numbers) => {
    d += letter + numbers.map((number) => Number(number.toFixed(2))).join(" ");
  };
  return {
    path: {
      moveTo: (x, y) => add("M", x, y),
      lineTo: (x, y) => add("L", x, y),
      rect(x, y, width, height) {
        add("M", x, y, x + width, y, x + width, y + height, x, y + height);
        add("Z");
      },
      // The pen's arcs are whole circles that start on the right, and SVG needs two halves for one.
      arc: (x, y, r) => add("A", r, r, 0, 1, 0, x - r, y, r, r, 0, 1, 0, x + r, y),
    },
    paint({ fill = "none", stroke, width, alpha, dash, round }) {
      const ends = round ? { "stroke-linecap": "round", "stroke-linejoin": "round" } : {};
      picture.append(
        svg("path", {
          d,
          fill,
          stroke,
          opacity: alpha,
          "stroke-width": width,
          "stroke-dasharray": dash?.join(" "),
          ...ends,
        }),
      );
      d = "";
    },
  };
}

/**
 * XML has no way to write some characters, escaped or not.
 * @param {string} text
 */
function forXml(text) {
  return text.replace(/[\p{Cc}\ufffe\uffff]/gu, " ");
}

/**
 * @param {SVGElement} picture
 * @returns {Lettering}
 */
function svgLettering(picture) {
  return (text, left, middle, { size, bold, fill, halo }) => {
    const [x, y, height] = [left, middle, size].map((number) => Number(number.toFixed(2)));
    const font = { "font-family": FONT_FAMILY, "font-size": height, "font-weight": bold && 600 };
    const rim = halo && {
      stroke: halo,
      "stroke-width": HALO_PIXELS,
      "stroke-linejoin": "round",
      "paint-order": "stroke",
    };
    picture.append(svg("text", { x, y, fill, "dominant-baseline": "central", ...font, ...rim }, forXml(text)));
  };
}
