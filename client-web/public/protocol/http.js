// The HTTP routes that the pages use. Each rejects with an Error whose message is fit to show.

/** @import { Demo, NewRoom, Outcome, Problem, Sharing } from "./types.js" */
/** @typedef {{ id: string, key: string }} Address A room, and a key to it. */

export const API = "/api/v1";

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function request(path, options) {
  const response = await fetch(API + path, options).catch(() => {
    throw new Error("The server could not be reached. Check the connection and try again.");
  });
  if (response.ok) return response;
  /** @type {Partial<Problem>} */
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

/** @param {Address} address */
function authorised({ key }) {
  return { Authorization: `Bearer ${key}` };
}

/** @returns {Promise<Demo[]>} */
export async function listDemos() {
  return (await request("/demos")).json();
}

/** @param {Demo} demo */
export function thumbnailUrl({ name }) {
  return `${API}/demos/${encodeURIComponent(name)}/thumbnail.svg`;
}

/**
 * @param {{ demo?: string, file?: Blob }} source With neither, the room is empty.
 * @returns {Promise<NewRoom>}
 */
export async function createRoom({ demo, file }) {
  const query = demo ? `?demo=${encodeURIComponent(demo)}` : "";
  return (await request(`/rooms${query}`, { method: "POST", body: file })).json();
}

/** @param {Address} address */
export async function downloadScene(address) {
  return (await request(`/rooms/${address.id}/scene.xsp`, { headers: authorised(address), cache: "no-store" })).blob();
}

/**
 * Sends a file's bytes as they are: only the server knows every encoding that people save.
 * @param {Address} address
 * @param {string} token Makes it this member's edit, which they can undo.
 * @param {"replace" | "insert"} how
 * @param {Blob} file
 * @returns {Promise<Outcome>}
 */
export async function uploadScene(address, token, how, file) {
  const headers = { ...authorised(address), "Springroom-Member": token };
  const method = how === "replace" ? "PUT" : "POST";
  return (await request(`/rooms/${address.id}/scene.xsp`, { method, headers, body: file })).json();
}

/**
 * @param {Address} address
 * @returns {Promise<Sharing>}
 */
export async function fetchSharing(address) {
  const path = `/rooms/${address.id}/share?origin=${encodeURIComponent(location.origin)}`;
  return (await request(path, { headers: authorised(address) })).json();
}

/** @param {Address} address */
export function socketUrl({ id }) {
  return `${location.origin.replace(/^http/, "ws")}${API}/rooms/${id}/ws`;
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
