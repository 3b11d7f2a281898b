// The routes for a room's past.

import { adminHeader, call, queryOf, request } from "./http.js";

/** @import { Address } from "./http.js" */
/** @import { NewRoom, Outcome, RoomHistory, Scene, Version, When } from "./types.js" */

/** @type {(address: Address) => Promise<RoomHistory>} */
export const fetchTimeline = ({ id, key }) => call("GET", `/rooms/${id}/history`, { key });

/** @type {(address: Address, when: When) => Promise<Scene>} */
export const fetchScene = ({ id, key }, when) => call("GET", `/rooms/${id}/scene.json${queryOf(when)}`, { key });

/** @type {(address: Address, token: string, when: When) => Promise<Outcome>} The token's member can undo it. */
export const restore = ({ id, key }, token, when) =>
  call("POST", `/rooms/${id}/restore${queryOf(when)}`, { key, headers: { "Springroom-Member": token } });

/** @type {(address: Address, when: When, adminKey: string) => Promise<NewRoom>} */
export const fork = ({ id, key }, when, admin) =>
  call("POST", `/rooms/${id}/fork${queryOf(when)}`, { key, headers: adminHeader(admin) });

/** @type {(address: Address, when: When, name: string) => Promise<Version>} */
export const nameVersion = ({ id, key }, when, name) =>
  call("POST", `/rooms/${id}/versions${queryOf(when)}`, { key, body: { name } });

/** @type {(address: Address, number: number) => Promise<unknown>} */
export const deleteVersion = ({ id, key }, number) => request("DELETE", `/rooms/${id}/versions/${number}`, { key });
