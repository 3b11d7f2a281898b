// Which library scene a room's scene is a later state of. A room never gives an id twice, so a scene is known by its
// masses' ids. That follows it through undo, a restore and whatever anyone opens in the room.

import { deviceStore } from "../common/storage.js";
import { fileOf } from "../editor/file-name.js";

/** @import { RoomState } from "../editor/interfaces.js" */
/** @import { Id } from "../protocol/types.js" */
/** @typedef {{ room: string, name: string, etag?: string, ids?: Id[] }} Base */

const MAX_BASES = 100;
/** So many of a scene's masses stand for it. */
const SAMPLE = 50;

/** @returns {Base[]} */
const stored = () => deviceStore.get("scene-bases", []);

/** @param {RoomState} editor */
export function sampleIds({ scene }) {
  const stride = Math.ceil(scene.masses.size / SAMPLE);
  return [...scene.masses.keys()].filter((_, index) => index % stride === 0);
}

/**
 * Keeps the newest version that was known when the room's scene was opened from the library, or saved to it.
 * @param {RoomState} editor
 * @param {{ name: string, etag: string }} origin
 */
export function keepBase(editor, { name, etag }, ids = sampleIds(editor)) {
  const room = editor.address.id;
  const others = stored().filter((base) => base.room !== room || base.name !== name);
  deviceStore.set("scene-bases", [{ room, name, etag, ids }, ...others].slice(0, MAX_BASES));
}

/**
 * The library scene that the room's scene comes from. With no `etag`, that is only a guess.
 * @param {RoomState} editor
 * @returns {Base | undefined}
 */
export function baseOf(editor) {
  const bases = stored().filter(({ room }) => room === editor.address.id);
  // The first release kept no ids.
  const old = bases.find(({ ids, name }) => !ids && (fileOf(editor)?.stem ?? name) === name);
  return bases.find(({ ids }) => ids?.some((id) => editor.scene.has(id))) ?? (old && { ...old, etag: undefined });
}
