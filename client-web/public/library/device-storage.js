// What this device stores about the library: the keys of its own scenes and lessons.

import { deviceStore } from "../common/storage.js";

/** @param {string} name */
export function keyOf(name) {
  return deviceStore.get(`scene-key.${name}`, "");
}

export const ownScenes = () => deviceStore.names("scene-key.").map((item) => item.slice("scene-key.".length));

/** @type {(name: string, key: string) => boolean} Gives whether the browser stored it. */
export const keepKey = (name, key) => deviceStore.keep(`scene-key.${name}`, key);

/** @param {string} name */
export const forgetKey = (name) => deviceStore.set(`scene-key.${name}`, null);

/** @param {string} name */
export const lessonKeyOf = (name) => deviceStore.get(`lesson-key.${name}`, "");

export const ownLessons = () => deviceStore.names("lesson-key.").map((item) => item.slice("lesson-key.".length));

/** @type {(name: string, key: string) => boolean} Gives whether the browser stored it. */
export const keepLessonKey = (name, key) => deviceStore.keep(`lesson-key.${name}`, key);

/** @param {string} name */
export const forgetLessonKey = (name) => deviceStore.set(`lesson-key.${name}`, null);
