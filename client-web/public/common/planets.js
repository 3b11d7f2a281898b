/** Gravity in m/s². */
export const PLANETS = { Earth: 9.81, Moon: 1.62 };
