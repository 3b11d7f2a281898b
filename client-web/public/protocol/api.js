// Where the API is. A room's page needs only this, and not `http.js`, until it makes a request.

/** @import { Address } from "./http.js" */

export const API = "/api/v1";

/** @param {Address} address */
export function socketUrl({ id }) {
  return `${location.origin.replace(/^http/, "ws")}${API}/rooms/${id}/ws`;
}
