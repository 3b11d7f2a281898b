// What a play page shows a copy of, as its address says.

import { keysTo } from "../../room/recent-rooms.js";

/**
 * @typedef {object} Original
 * @property {import("../../protocol/http.js").Address} address
 * @property {{ scene: string } | { demo: string } | null} source How the API names it. Nothing for a room.
 * @property {string} page The play page's own address.
 */

export const IS_FRAMED = top !== self;

/**
 * @param {Location} location
 * @returns {Original}
 */
export function originalOf({ pathname, search, hash }) {
  const [, first, name] = pathname.split("/");
  if (first === "r") {
    const key = hash.slice(1) || (keysTo(name)[0]?.key ?? "");
    return { address: { id: name, key, copy: "copy=true" }, source: null, page: pathname + hash };
  }
  const demo = new URLSearchParams(search).get("demo") ?? "";
  const source = name ? { scene: decodeURIComponent(name) } : { demo };
  const copy = String(new URLSearchParams(Object.entries(source)));
  return { address: { id: "", key: "", copy }, source, page: name ? pathname : `${pathname}?${copy}` };
}
