// The HTTP routes that the pages use. Each rejects with an Error whose message is fit to show.

/** @import { Demo, Keys, NewRoom, Outcome, Place, Problem, Role, Sharing, When } from "./types.js" */
/** @typedef {{ id: string, key: string }} Address A room, and a key to it. */
/** @typedef {{ demo?: string, file?: Blob }} Source Where a scene comes from. With neither, it is empty. */

export const API = "/api/v1";

/** A request that failed. With no answer at all, its status is 0. */
class HttpError extends Error {
  /**
   * @param {number} status
   * @param {Partial<Problem>} problem
   */
  constructor(status, { detail }) {
    super(detail ?? `The server answered with status ${status}.`);
    this.status = status;
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {{ key?: string, body?: object, headers?: Record<string, string>, signal?: AbortSignal }} [options] A body
 * that is not a file goes as JSON.
 */
export async function request(method, path, { key, body, headers, signal } = {}) {
  const isJson = body && !(body instanceof Blob);
  const response = await fetch(API + path, {
    method,
    headers: {
      ...(key && { Authorization: `Bearer ${key}` }),
      ...(isJson && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: isJson ? JSON.stringify(body) : /** @type {Blob | undefined} */ (body),
    cache: "no-store",
    signal,
  }).catch(() => {
    throw new HttpError(0, { detail: "The server could not be reached. Check the connection and try again." });
  });
  if (response.ok) return response;
  throw new HttpError(response.status, await response.json().catch(() => ({})));
}

/**
 * A request whose answer is JSON. Its type is whatever the caller declares.
 * @param {Parameters<typeof request>} parameters
 */
export async function call(...parameters) {
  return (await request(...parameters)).json();
}

/** @param {string} [key] */
export function adminHeader(key) {
  return key ? { "Springroom-Admin": key } : undefined;
}

/** @param {object} values Those that are undefined are left out. */
export function queryOf(values) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value !== undefined)));
  return query && `?${query}`;
}

/** @returns {Promise<Demo[]>} */
export function listDemos() {
  return call("GET", "/demos");
}

/** @param {Demo} demo */
export function thumbnailUrl({ name }) {
  return `${API}/demos/${encodeURIComponent(name)}/thumbnail.svg`;
}

/**
 * @param {Source} source
 * @param {string} [admin] The admin key, where the server asks for one.
 * @returns {Promise<NewRoom>}
 */
export function createRoom({ demo, file }, admin) {
  return call("POST", `/rooms${queryOf({ demo })}`, { headers: adminHeader(admin), body: file });
}

/**
 * @param {Address} address
 * @param {"xsp" | "json"} [format]
 * @param {When} [when] Now, unless given.
 */
export async function downloadScene({ id, key }, format = "xsp", when = {}) {
  return (await request("GET", `/rooms/${id}/scene.${format}${queryOf(when)}`, { key })).blob();
}

/**
 * Sends a file's bytes as they are: only the server knows every encoding that people save.
 * @param {Address} address
 * @param {string} token Makes it this member's edit, which they can undo.
 * @param {"replace" | "insert"} how
 * @param {Blob} file
 * @returns {Promise<Outcome>}
 */
export function uploadScene({ id, key }, token, how, file) {
  const headers = { "Springroom-Member": token };
  return call(how === "replace" ? "PUT" : "POST", `/rooms/${id}/scene.xsp`, { key, headers, body: file });
}

/**
 * @param {Address} address
 * @returns {Promise<Sharing>}
 */
export function fetchSharing({ id, key }) {
  return call("GET", `/rooms/${id}/share${queryOf({ origin: location.origin })}`, { key });
}

/**
 * Where the pupil with this key belongs now.
 * @param {Address} address
 * @returns {Promise<Place>}
 */
export function fetchPlace({ id, key }) {
  return call("GET", `/rooms/${id}/place`, { key });
}

/** @type {(address: Address, roles: Role[]) => Promise<Keys>} */
export const replaceKeys = ({ id, key }, roles) => call("POST", `/rooms/${id}/keys`, { key, body: { roles } });

/** @type {(address: Address) => Promise<unknown>} */
export const deleteRoom = ({ id, key }) => request("DELETE", `/rooms/${id}`, { key });

/** @param {Address} address */
export function socketUrl({ id }) {
  return `${location.origin.replace(/^http/, "ws")}${API}/rooms/${id}/ws`;
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 */
export function hasStatus(error, ...statuses) {
  return error instanceof HttpError && statuses.includes(error.status);
}
