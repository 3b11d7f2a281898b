import { svg } from "./dom.js";

/** @type {(x: number, y: number, r: number) => string} */
const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

/** On a square of 24: the path to stroke, and perhaps one to fill as well. */
const ICONS = {
  pointer: ["M6 3.5v15l4.2-3.8 2.6 5.8 2.6-1.2-2.6-5.7 5.7-.4z"],
  mass: ["", ring(12, 12, 5)],
  nail: [ring(12, 12, 6.5), ring(12, 12, 1.5)],
  spring: ["M2 12h3l2-5 3.3 10 3.4-10 3.3 10 2-5h3"],
  chain: [
    "M4.5 17l5-10 5.5 10 4.5-10",
    ring(4.5, 17, 1.5) + ring(9.5, 7, 1.5) + ring(15, 17, 1.5) + ring(19.5, 7, 1.5),
  ],
  construct: ["M5 18L12 5l7 13zM19 3v5M16.5 5.5h5", ring(5, 18, 1.5) + ring(12, 5, 1.5) + ring(19, 18, 1.5)],
  food: ["M7 3c0 9 10 9 10 18M17 3c0 9-10 9-10 18M7.5 5h9M9 8.5h6M9 15.5h6M7.5 19h9"],
  pull: ["M7 17l1-4 4 1-.5-4.5 4 .5 4.5-6M15.5 4H20v4.5", ring(5.5, 18.5, 2.2)],
  hand: [
    "M8 13V6a1.5 1.5 0 0 1 3 0v5V4.5a1.5 1.5 0 0 1 3 0V11V6a1.5 1.5 0 0 1 3 0v6V9a1.5 1.5 0 0 1 3 0v6a6 6 0 0 1-6 6h-1.5a6 6 0 0 1-5-2.7l-3.3-5a1.5 1.5 0 0 1 2.3-1.9z",
  ],
  rope: ["M5 5c0 10 5 14 14 13", ring(5, 5, 1.5) + ring(19, 18, 1.5)],
  cloth: ["M4 4q8 4 16 0v14q-8 4-16 0zM4 11q8 4 16 0M9.3 6v13.5M14.7 6v13.5"],
  wheel: [`${ring(12, 12, 8.5)}M12 3.5v17M4.7 7.7l14.6 8.6M4.7 16.3l14.6-8.6`],
  jelly: ["M5 5h14v14H5zM5 5l14 14M19 5L5 19"],
  truss: ["M2 17h20L17 7H7zM7 7l5 10 5-10"],
  rod: ["M5.2 16.7L16.7 5.2M7.3 18.8L18.8 7.3", ring(5, 19, 2) + ring(19, 5, 2)],
  ground: ["M2 15c4 0 4-8 8.5-8s5 6 11.5 6v7H2zM7 17h1M12 13h1M16 17h1"],
  balloon: [`${ring(12, 10, 7)}M12 17l-1.5 3h3zM8.5 9a4 4 0 0 1 2.5-2.5`],
  box: ["M4 7h16v10H4zM4 7l16 10"],
  motor: [`${ring(12, 12, 9)}M13 6.5L9 13h6l-4 4.5`],
  play: ["", "M8 5.5v13l10.5-6.5z"],
  pause: ["", "M7 5.5h2.5v13H7zM14.5 5.5H17v13h-2.5z"],
  step: ["M6 6v12l8.5-6zM18 6v12"],
  start: ["M6 6v12M18 6v12l-8.5-6z"],
  speed: ["M5 18a8.5 8.5 0 1 1 14 0M12 13.5l4-4.5", ring(12, 13.5, 0.8)],
  undo: ["M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11"],
  redo: ["M15.5 5L20 9.5 15.5 14M20 9.5H9.5a5 5 0 0 0 0 10H13"],
  plus: ["M12 6v12M6 12h12"],
  minus: ["M6 12h12"],
  fit: ["M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5"],
  menu: ["M4 7h16M4 12h16M4 17h16"],
  close: ["M6 6l12 12M18 6L6 18"],
  chevron: ["M6 15l6-6 6 6"],
  duplicate: ["M9 9h11v11H9zM15 5.5V4H4v11h1.5"],
  bin: ["M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5"],
  rotateLeft: ["M4.5 4v5h5M4.8 9A8 8 0 1 1 4.5 14"],
  rotateRight: ["M19.5 4v5h-5M19.2 9a8 8 0 1 0 .3 5"],
  mirrorAcross: ["M12 3v18M8.5 7v10H3zM15.5 7v10H21z"],
  mirrorDown: ["M3 12h18M7 8.5h10V3zM7 15.5h10V21z"],
  shrink: ["M20 4l-6 6M14 5v5h5M4 20l6-6M5 14h5v5"],
  grow: ["M14 10l6-6M15 4h5v5M10 14l-6 6M4 15v5h5"],
  sliders: [`M4 7h8M17 7h3M4 17h3M12 17h8${ring(14.5, 7, 2.5)}${ring(9.5, 17, 2.5)}`],
  clip: ["M3 7h12v10H3zM15 11l6-3v8l-6-3"],
  share: ["M12 15V4M8 7.5l4-4 4 4M5 12v8h14v-8"],
  file: ["M6 3h8l5 5v13H6zM14 3v5h5"],
  history: ["M4.5 5v4.5H9M4.8 9.5A8 8 0 1 1 4.5 14M12 8v4.5l3 2"],
  people: [`M3 19.5a6 5.5 0 0 1 12 0M16 5.2a3 3 0 0 1 0 5.6M18 14.7a6 5.5 0 0 1 3 4.8${ring(9, 8, 3)}`],
  table: ["M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14"],
  screen: ["M3 5h18v11H3zM8 20h8M12 16v4"],
  back: ["M19 12H5M11 6l-6 6 6 6"],
  next: ["M9 6l6 6-6 6"],
  previous: ["M15 6l-6 6 6 6"],
  saved: ["M5 12.5l4.5 4.5L19 7.5"],
  saving: ["M12 4a8 8 0 1 0 8 8"],
  alert: ["M12 4L2.5 20h19zM12 10v4.5M12 17.3v.1"],
  lock: ["M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3"],
  graph: ["M4 4v16h16M7.5 13q2.5-11 5-1.5T20 9"],
  cursors: ["M7 4v16M17 4v16M10 12h4", ring(7, 5, 1.3) + ring(17, 5, 1.3)],
  eye: [`M2.5 12Q12 0 21.5 12 12 24 2.5 12${ring(12, 12, 2.5)}`],
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const [stroked, filled] = ICONS[name];
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    stroked && svg("path", { d: stroked }),
    filled && svg("path", { d: filled, fill: "currentColor" }),
  );
}
