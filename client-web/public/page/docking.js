// Finds the space that panels leave for the world. A docked panel may be anywhere: whichever side of it lets the world
// be largest is the one that is used.

/** @typedef {{ left: number, right: number, top: number, bottom: number }} Rectangle In the window's pixels. */

/** Pixels between the world and a panel. */
const GAP = 8;

/**
 * @param {Rectangle} space
 * @param {Rectangle[]} panels
 * @param {{ width: number, height: number }} world
 * @returns {Rectangle}
 */
function largestClearOf(space, [panel, ...others], world) {
  if (!panel) return space;
  const apart =
    panel.right <= space.left || panel.left >= space.right || panel.bottom <= space.top || panel.top >= space.bottom;
  if (apart) return largestClearOf(space, others, world);
  const sides = [
    { ...space, bottom: panel.top - GAP },
    { ...space, top: panel.bottom + GAP },
    { ...space, right: panel.left - GAP },
    { ...space, left: panel.right + GAP },
  ].map((side) => largestClearOf(side, others, world));
  /** @param {Rectangle} side */
  const scale = ({ left, right, top, bottom }) => Math.min((right - left) / world.width, (bottom - top) / world.height);
  return sides.reduce((best, side) => (scale(side) > scale(best) ? side : best));
}

/**
 * The margins that fit the world inside one element, and clear of those of the `docked` ones that are shown.
 * @param {Element} within
 * @param {Iterable<Element>} docked
 * @param {{ width: number, height: number }} world
 */
export function marginsClearOf(within, docked, world) {
  const { left, right, top, bottom } = within.getBoundingClientRect();
  const panels = [...docked].map((element) => element.getBoundingClientRect()).filter(({ height }) => height > 0);
  const free = largestClearOf({ left, right, top, bottom }, panels, world);
  const edge = GAP / 2;
  return {
    left: free.left + edge,
    right: innerWidth - free.right + edge,
    top: free.top + edge,
    bottom: innerHeight - free.bottom + edge,
  };
}
