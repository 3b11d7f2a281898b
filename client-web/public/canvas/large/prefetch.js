/** Links whose ends have indices this close are in order, and the processor fetches ahead by itself. */
const NEAR = 2048;
/** What is never used would never be read. */
const sink = new Float64Array(1);

/**
 * Brings the records of some links' ends into the processor's cache. In a loop this short it waits for many at once. In
 * the loop that uses them it would wait for each in turn, which doubles the time for a scene whose ids are in no order.
 * @param {Float64Array | Int32Array} records
 * @param {number} size How many numbers each has.
 * @param {Int32Array} ends
 */
export function prefetch(records, size, ends) {
  if (Math.abs(ends[0] - ends[1]) < NEAR && Math.abs(ends[0] - ends[ends.length - 1]) < NEAR) return;
  let sum = 0;
  for (let i = 0; i < ends.length; i += 2) sum += records[size * ends[i]] + records[size * ends[i + 1]];
  sink[0] = sum;
}
