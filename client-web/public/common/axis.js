// An axis of a plot or a ruler: round numbers, and how to write them.

/**
 * The least of 1, 2 and 5 times a power of ten that is at least `rough`.
 * @param {number} rough
 */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough * (1 - 1e-9)) ?? 10);
}

/**
 * @typedef {object} Axis
 * @property {string} label With its unit.
 * @property {[number, number]} [range] Without one, it covers the data and ends on round numbers.
 * @property {boolean} [zero] It includes zero.
 * @property {number} [least] The least span, so that noise is not magnified.
 */

/**
 * @param {Axis} axis
 * @param {[number, number]} data The least and greatest values, or infinities if there are none.
 * @param {number} most About how many ticks there is room for.
 */
export function layOutAxis({ range, zero, least = 0 }, data, most) {
  let [low, high] = range ?? (data[0] <= data[1] ? data : [0, 1]);
  if (zero && !range) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  if (!range && high > low && high - low < least) {
    const middle = zero && low === 0 ? least / 2 : (low + high) / 2;
    [low, high] = [middle - least / 2, middle + least / 2];
  }
  // A constant would otherwise be magnified until its rounding errors filled the plot.
  if (high - low <= Math.max(Math.abs(high), 1e-3) * 1e-9) {
    const margin = Math.abs(high) > 1e-9 ? Math.abs(high) / 10 : 1;
    [low, high] = [zero && low === 0 ? 0 : low - margin, high + margin];
  }
  const step = roundStep((high - low) / Math.max(most, 2));
  if (!range) [low, high] = [Math.floor(low / step + 1e-6) * step, Math.ceil(high / step - 1e-6) * step];
  const first = Math.ceil(low / step - 1e-6);
  const length = Math.min(Math.floor(high / step + 1e-6) - first + 1, 100) || 0;
  const ticks = Array.from({ length }, (_, index) => {
    const value = Number(((first + index) * step).toPrecision(12));
    const huge = value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4);
    return { value, text: (huge ? value.toExponential() : String(value)).replace("e+", "e").replaceAll("-", "−") };
  });
  return { low, high, ticks };
}
