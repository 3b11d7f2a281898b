import { isDark, preferences } from "../common/preferences.js";

/** @import { Backdrop, Member } from "../protocol/types.js" */

/** Shades of a spring on each side of its rest length. */
export const STRAIN_STEPS = 5;

// Blue against orange, which every common kind of colour blindness tells apart.
const LIGHT = {
  isDark: false,
  outside: "#c5d3f2",
  board: "#edf3ff",
  frame: "#dfa764",
  paper: "#ffffff",
  wall: "#4a5169",
  mass: "#232842",
  spring: "#6f7896",
  pushing: "#0a6cd6",
  pulling: "#e5600b",
  accent: "#5746e3",
  alarm: "#d1242f",
  muscle: "#d6336c",
  food: "#2b8a3e",
  grass: "#4caf50",
  earth: "#e3c9a0",
  skin: "#74c0fc",
  hinge: "#0c8599",
};

/** @type {typeof LIGHT} */
const DARK = {
  isDark: true,
  outside: "#101219",
  board: "#1d2240",
  frame: "#8a6a4c",
  paper: "#1a1d29",
  wall: "#8a92ad",
  mass: "#eef0f8",
  spring: "#939cbb",
  pushing: "#4db2ff",
  pulling: "#ff9a3d",
  accent: "#a99fff",
  alarm: "#ff6b72",
  muscle: "#ff7aa8",
  food: "#b6f36b",
  grass: "#5cbf60",
  earth: "#54422f",
  skin: "#3f8fd6",
  hinge: "#3bc9db",
};

/** @type {Record<Backdrop, typeof LIGHT | null>} A backdrop is the same in both themes, and has its own colours that show on it. */
const ON_BACKDROP = {
  none: null,
  lab: null,
  night: { ...DARK, paper: "#0c1230", spring: "#7f89b3" },
  paper: { ...LIGHT, paper: "#fbf6e9", spring: "#8d8877", wall: "#6b6350" },
  garden: {
    ...DARK,
    paper: "#483225",
    spring: "#c9b6a3",
    wall: "#2f6b2c",
    earth: "#2e1f16",
    accent: "#cfc8ff",
  },
};

/** Each carries white text, and shows on both papers. */
const MEMBER_COLOURS = "#c8326f #0b8068 #b35a00 #1f6fd6 #9343d1 #55801a #cc3a2b #0d7c94 #8a6d00 #6a6f9c".split(" ");

/** @param {Pick<Member, "colour">} member */
export function colourOf(member) {
  return MEMBER_COLOURS[member.colour % MEMBER_COLOURS.length];
}

/**
 * @param {string} from
 * @param {string} to
 * @param {number} share
 */
export function blend(from, to, share) {
  const channels = [1, 3, 5].map((at) => {
    const [a, b] = [from, to].map((colour) => Number.parseInt(colour.slice(at, at + 2), 16));
    return Math.round(a + (b - a) * share);
  });
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * The canvas's colours, from the theme, the view settings and the scene's backdrop.
 * @param {Backdrop} backdrop
 */
export function currentPalette(backdrop = "none") {
  const theme = isDark() === preferences.reverse ? LIGHT : DARK;
  const inks = ON_BACKDROP[backdrop] ?? {
    ...theme,
    paper: preferences.paper || theme.paper,
    mass: preferences.mass || theme.mass,
    spring: preferences.spring || theme.spring,
  };
  /** @type {(colour: string, shade: number) => string} Tints a colour for one of the shades of strain. */
  const shift = (colour, shade) => {
    const strain = shade / STRAIN_STEPS - 1;
    return blend(colour, strain < 0 ? inks.pushing : inks.pulling, Math.abs(strain));
  };
  return {
    ...inks,
    backdrop,
    board: backdrop === "none" && !preferences.paper ? theme.board : inks.paper,
    outside: theme.outside,
    shift,
    /** From the hardest push, through rest, to the hardest pull. */
    strains: Array.from({ length: 2 * STRAIN_STEPS + 1 }, (_, shade) => shift(inks.spring, shade)),
  };
}

/** @typedef {ReturnType<typeof currentPalette>} Palette */
