// The force in a spring, for drawing and for warnings. tests/vectors holds it to the force that the server reports.

/**
 * The pull of a spring whose ends are at rest, `k (l - L)`. Below zero it pushes. Frames carry no velocities, so
 * damping is left out. A stick or a rod has no force law: only the solver knows what it carries, and this gives 0.
 * @param {Pick<import("./parts.js").SpringParts, "kind" | "broken">} parts
 * @param {number} stiffness
 * @param {number} length
 * @param {number} restLength For a muscle, as the wave has it just now.
 */
export function tensionOf({ kind, broken }, stiffness, length, restLength) {
  if (broken) return 0;
  const hooke = stiffness * (length - restLength);
  switch (kind) {
    case "spring":
      return hooke;
    case "rope":
      return Math.max(hooke, 0);
    case "strut":
      return Math.min(hooke, 0);
    case "seek":
      return stiffness * restLength;
    case "stick":
    case "rod":
      return 0;
  }
}
