/**
 * The nearest of 1, 2 and 5 times a power of ten.
 * @param {number} value More than 0.
 */
export function roundNumber(value) {
  const power = Math.floor(Math.log10(value));
  const leading = value / 10 ** power;
  return Number(`${leading < 1.5 ? 1 : leading < 3.2 ? 2 : leading < 7.1 ? 5 : 10}e${power}`);
}
