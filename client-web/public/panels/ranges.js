// What a property's range means for typing, stepping and sliding.

import { clamp } from "../common/numbers.js";

/** @import { Range } from "../protocol/types.js" */

export const SLIDER_STOPS = 200;

/**
 * Why a number is not allowed, or nothing if it is.
 * @param {Range} range
 * @param {number} value
 */
export function rangeError({ min, max, above, whole }, value) {
  if (!Number.isFinite(value)) return "must be a number";
  if (whole && !Number.isInteger(value)) return "must be a whole number";
  if (min !== null && (above ? value <= min : value < min)) return `must be ${above ? "above" : "at least"} ${min}`;
  if (max !== null && value > max) return `must be at most ${max}`;
  return undefined;
}

/**
 * A value some steps on. A step is 1, or a tenth or less where the usual span is short.
 * @param {Range} range
 * @param {number} value
 * @param {number} steps
 */
export function stepped(range, value, steps) {
  const span = range.usual && !range.whole ? range.usual[1] - range.usual[0] : Infinity;
  const step = Math.min(10 ** Math.floor(Math.log10(span / 50)), 1);
  const next = Number((value + steps * step).toPrecision(12));
  // Where zero is not allowed, halving goes on towards it.
  if (next <= 0 && !range.whole && rangeError(range, 0))
    return Math.max(Number((value / 2).toPrecision(3)), range.min ?? 0);
  return clamp(next, range.min ?? -Infinity, range.max ?? Infinity);
}

/**
 * Maps a slider's stops to a span and back. A span over several powers of ten gets a logarithmic scale.
 * @param {[number, number]} span
 * @param {boolean} whole
 */
export function sliderScale([low, high], whole) {
  const logarithmic = low > 0 && high / low >= 100;
  const [from, to] = logarithmic ? [Math.log(low), Math.log(high)] : [low, high];
  const grain = whole ? 1 : 10 ** Math.floor(Math.log10((high - low) / 100));
  return {
    /** @param {number} value */
    stopOf: (value) => (((logarithmic ? Math.log(Math.max(value, low)) : value) - from) / (to - from)) * SLIDER_STOPS,
    /** @param {number} stop */
    valueAt(stop) {
      const exact = from + ((to - from) * stop) / SLIDER_STOPS;
      return Number(logarithmic ? Math.exp(exact).toPrecision(2) : (Math.round(exact / grain) * grain).toPrecision(6));
    },
  };
}
