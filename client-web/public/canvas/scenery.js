// Loading this module adds the landscape and the backdrops to the drawing of every scene. Until then each is flat colour.

import "./still-background.js";
import { garden, night, paper } from "./backdrops.js";
import { BACKDROPS, lateLooks } from "./draw-scene.js";
import { drawLandscape } from "./landscape.js";

Object.assign(BACKDROPS, { night, paper, garden });
lateLooks.landscape = drawLandscape;
