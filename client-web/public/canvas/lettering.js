// Text in a picture: how wide it is, where its lines break, and how it is written on a canvas.

/**
 * @typedef {object} TextStyle
 * @property {number} size In pixels.
 * @property {boolean} [bold]
 * @property {string} fill
 * @property {string} [halo] A rim of this colour sets it off from what is behind it.
 */
/** @typedef {(text: string, left: number, middle: number, style: TextStyle) => void} Lettering Writes at a pixel. */

export const FONT_FAMILY = 'system-ui, "Segoe UI", Roboto, "Noto Sans", sans-serif';
export const HALO_PIXELS = 3.5;
/** Widths are measured at one size, so that lines break in the same places at every zoom. */
const MEASURED_AT = 14;
const MOST_REMEMBERED = 50_000;

/** @type {(size: number, bold?: boolean) => string} */
const fontOf = (size, bold) => `${bold ? 600 : 400} ${size}px ${FONT_FAMILY}`;

const gauge = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const widths = new Map();

/**
 * As a multiple of the font's size.
 * @param {string} text
 * @param {boolean} [bold]
 */
export function widthOf(text, bold) {
  const key = `${bold ? "b" : " "}${text}`;
  let width = widths.get(key);
  if (width === undefined) {
    if (widths.size >= MOST_REMEMBERED) widths.clear();
    gauge.font = fontOf(MEASURED_AT, bold);
    width = gauge.measureText(text).width / MEASURED_AT;
    widths.set(key, width);
  }
  return width;
}

/**
 * Breaks text at spaces, and inside a word only if that is longer than a line, as in scripts that have no spaces.
 * @param {string} text
 * @param {number} most A line's width, as a multiple of the font's size.
 * @param {boolean} [bold]
 */
export function wrap(text, most, bold) {
  const lines = [""];
  for (const word of text.split(" ").filter(Boolean)) {
    const pieces = widthOf(word, bold) > most ? (word.match(/\P{M}\p{M}*/gu) ?? []) : [word];
    for (const [index, piece] of pieces.entries()) {
      const line = lines[lines.length - 1];
      const longer = line && index === 0 ? `${line} ${piece}` : line + piece;
      if (line && widthOf(longer, bold) > most) lines.push(piece);
      else lines[lines.length - 1] = longer;
    }
  }
  return lines.filter(Boolean);
}

/**
 * A colour for text that shows on a paper, even one that someone chose under View.
 * @param {string} paper
 */
export function inkOn(paper) {
  const [red, green, blue] = [1, 3, 5].map((at) => Number.parseInt(paper.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue > 128 ? "#1d2138" : "#f4f5fa";
}

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {Lettering}
 */
export function canvasLettering(context) {
  let font = "";
  Object.assign(context, { textAlign: "left", textBaseline: "middle" });
  return (text, left, middle, { size, bold, fill, halo }) => {
    // A canvas parses its font again each time that it is set.
    if (font !== fontOf(size, bold)) context.font = font = fontOf(size, bold);
    context.globalAlpha = 1;
    if (halo) {
      Object.assign(context, { strokeStyle: halo, lineWidth: HALO_PIXELS, lineJoin: "round" }).setLineDash([]);
      context.strokeText(text, left, middle);
    }
    context.fillStyle = fill;
    context.fillText(text, left, middle);
  };
}
