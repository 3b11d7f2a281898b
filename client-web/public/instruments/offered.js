// Which instruments a scene offers to its players, and which start on.

/** @import { RoomState } from "../editor/interfaces.js" */

/** @param {string} setting Words with spaces between them. */
export function wordsOf(setting) {
  return setting.split(/\s/).filter(Boolean);
}

/**
 * Whoever has the editor has every instrument.
 * @param {RoomState} editor
 * @param {string} word As in the setting `instruments`.
 */
export function isOffered({ isPlaying, scene }, word) {
  const chosen = wordsOf(scene.settings.instruments);
  return !isPlaying || chosen.length === 0 || chosen.includes(word);
}
