// How this device shows rooms. Nobody else sees any of it, and no scene stores it.

import { Signal } from "./signal.js";
import { deviceStore } from "./storage.js";

export const DEFAULT_PREFERENCES = {
  theme: /** @type {"system" | "light" | "dark"} */ ("system"),
  tension: true,
  cursors: true,
  thickness: 2,
  /** Swaps the light and dark colours on the canvas alone. */
  reverse: false,
  // An empty colour leaves it to the theme.
  paper: "",
  mass: "",
  spring: "",
};

/** @typedef {typeof DEFAULT_PREFERENCES} Preferences */

/** @type {Preferences} */
export const preferences = { ...DEFAULT_PREFERENCES, ...deviceStore.get("preferences", {}) };
export const preferencesChanged = new Signal();

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  return preferences.theme === "system" ? systemIsDark.matches : preferences.theme === "dark";
}

/** @param {Partial<Preferences>} patch */
export function prefer(patch) {
  deviceStore.set("preferences", Object.assign(preferences, patch));
  applyTheme();
}

export function applyTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  preferencesChanged.emit();
}

systemIsDark.addEventListener("change", applyTheme);
