// Colours as whole numbers, and how one is laid over a pixel.

/** @typedef {number} Ink A colour as it is in memory, without its alpha: `0xbbggrr`. */

export const NO_INK = -1;
/** Opacity goes from 0 to this. Up to twice as much counts as the same. */
export const OPAQUE = 64;

/**
 * Source-over for pixels that are not premultiplied, which needs a division. For each opacity of the ink and alpha of
 * the pixel, it has the new alpha in the high byte and the ink's share of the new colour, out of 128, in the low.
 */
const OVER = Uint16Array.from({ length: 2 * OPAQUE * 256 }, (_, at) => {
  const [ink, under] = [Math.min((at >> 8) / OPAQUE, 1), (at & 255) / 255];
  const alpha = ink + under * (1 - ink);
  return (Math.round(255 * alpha) << 8) | Math.round((128 * ink) / alpha);
});

/**
 * @param {string} colour `#rrggbb`
 * @returns {Ink}
 */
export function inkOf(colour) {
  const rgb = Number.parseInt(colour.slice(1), 16);
  return ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/**
 * Red and blue are far enough apart to be mixed in one multiplication.
 * @param {Ink} from
 * @param {Ink} to
 * @param {number} share Out of 128.
 */
export const mix = (from, to, share) => {
  const outer = from & 0xff00ff;
  const green = from & 0xff00;
  return (
    ((((outer << 7) + Math.imul((to & 0xff00ff) - outer, share) + 0x400040) >> 7) & 0xff00ff) |
    ((((green << 7) + Math.imul((to & 0xff00) - green, share) + 0x4000) >> 7) & 0xff00)
  );
};

/** @type {(pixels: Int32Array, at: number, ink: Ink, opacity: number) => void} */
export const blend = (pixels, at, ink, opacity) => {
  const under = pixels[at];
  const over = OVER[(opacity << 8) | (under >>> 24)];
  pixels[at] = ((over >> 8) << 24) | mix(under, ink, over & 255);
};
