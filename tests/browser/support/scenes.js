import { readFileSync } from "node:fs";
import { fromRoot } from "./server.js";

export const xsp = (...lines) => `#1.0 *** XSpringies data file\n${lines.join("\n")}\n`;

export const [A, B, C] = [
  [200, 200],
  [400, 200],
  [300, 400],
];

/** The colour of the board behind a scene with no gravity, in the light theme. */
export const BOARD = "#edf3ff";

/** Masses 1, 2 and 3 at A, B and C, with spring 4 at rest between the first two. No forces act. */
export const trio = (...more) =>
  xsp("mass 1 200 200 0 0 1 1", "mass 2 400 200 0 0 1 1", "mass 3 300 400 0 0 1 1", "spng 1 1 2 5 1 200", ...more);

/** The same, with lines for parts. */
export const trioWith = (...more) => trio("+format 1", ...more);

export const demoPath = (name) => fromRoot("demos/scenes", `${name}.xsp`);
export const demo = (name) => readFileSync(demoPath(name), "utf8");

/** A braced square sheet that hangs from its top row, with about four springs for each mass. */
export function sheet(side) {
  const gap = 400 / side;
  const lines = ["frce 0 1 10 0", "step 0.025"];
  let springs = 0;
  for (let i = 0; i < side * side; i++) {
    const [row, column] = [Math.floor(i / side), i % side];
    lines.push(`mass ${i + 1} ${120 + column * gap} ${520 - row * gap} ${row / 4} 0 ${row === 0 ? -1 : 1} 1`);
    for (const [up, across] of [
      [0, -1],
      [1, -1],
      [1, 0],
      [1, 1],
    ]) {
      if (row < up || column + across < 0 || column + across >= side) continue;
      lines.push(`spng ${++springs} ${i + 1} ${i + 1 - up * side + across} 400 0.1 ${gap * Math.hypot(up, across)}`);
    }
  }
  return xsp(lines.join("\n"));
}

/** A block on a spring, with no controls, for the graph and its fields: "period" hides the stiffness, "damping" does not. */
export const oscillator = (name) => readFileSync(fromRoot("tests/browser/support", `${name}.xsp`), "utf8");
