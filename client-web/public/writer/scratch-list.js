// The rooms that the lesson editor has opened for its own ends. They are listed nowhere, and it deletes them when it has
// done with them. `room.js` looks a room up here by the name of its item.

import { keyList } from "../common/key-list.js";

/**
 * @typedef {object} Scratch
 * @property {string} id The room's.
 * @property {string} key Its host's, or for a trial the teacher's.
 * @property {string} draft
 * @property {string} page The id of the page that it was opened from. Empty once the room is unwanted.
 * @property {number} number That page's, from 1.
 * @property {string} [trial] The id of its class, if it is for trying the lesson. Otherwise it is for building a scene.
 * @property {boolean} [entered] Whether its page has loaded.
 * @property {number} visited
 */

export const scratchRooms = keyList("scratch", (/** @type {Scratch} */ { id }) => id);
