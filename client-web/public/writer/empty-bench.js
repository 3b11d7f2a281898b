// The world in which a lesson's scene is built from nothing.

import { XSP_HEADER } from "../protocol/tables.js";

/**
 * An empty bench, 1.2 m by 1 m, with the Earth's gravity in real time. A new mass of 200 g stretches a new spring by
 * 10 cm, and bounces for long enough to be timed.
 */
export const EMPTY_BENCH = [
  XSP_HEADER,
  ...["frce 0 1 4905 0", "frce 4 1 0 0", "wall 0 0 0 1", "cmas 0.2", "elas 0.4", "kspr 20", "kdmp 0.01"],
  ...["+format 3", "+scene backdrop lab", "+scene width 600", "+scene height 500", "+scene scale 500"],
  ...["+scene speed 1", "+scene auto_step 1", "+scene contacts solid", "+scene wall_friction 1"],
  ...["+scene new_radius 12", ""],
].join("\n");
