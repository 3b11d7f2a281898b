// The rooms that this device has keys to, as cards from which to take a scene.

import { plain, termsOf } from "../common/search.js";
import { count, dateOf } from "../common/text.js";
import { request } from "../protocol/http.js";
import { byUse, visits } from "../room/recent-rooms.js";
import { card } from "../ui/cards.js";
import { el, setText } from "../ui/dom.js";

/** @import { Visit } from "../room/recent-rooms.js" */

/** A picture makes the server load its room. */
const MOST_SHOWN = 24;

/** Each room once, the latest first, with the key that allows most. */
export function ownRooms() {
  const known = visits.all().filter(({ refused, untouched }) => !refused && !untouched);
  const best = new Map([...known].sort((a, b) => byUse(b, a)).map((visit) => [visit.id, visit]));
  return known.filter((visit) => best.get(visit.id) === visit);
}

/**
 * @param {{ list: HTMLElement, search: HTMLInputElement, found: HTMLElement }} elements Its parts of the page.
 * @param {(room: Visit) => void} open
 */
export function buildRoomList({ list, search, found }, open) {
  const rooms = ownRooms();
  /** @type {Map<Visit, HTMLElement>} */
  const built = new Map();
  /** @type {Promise<unknown>} */
  let fetching = Promise.resolve();

  /** @param {Visit} room */
  function cardOf(room) {
    const element = card("/assets/icon.svg", room.title || "Untitled room", dateOf(room.visited), () => open(room));
    // An image cannot send a key by itself.
    const fetchPicture = async () => {
      if (!list.isConnected) return;
      const picture = await (await request("GET", `/rooms/${room.id}/scene.png?width=360`, { key: room.key })).blob();
      element.querySelector("img")?.setAttribute("src", URL.createObjectURL(picture));
    };
    fetching = fetching.then(fetchPicture).catch(() => {});
    built.set(room, element);
    return element;
  }

  function show() {
    const terms = termsOf(search.value);
    const matches = rooms.filter(({ title }) => terms.every((term) => plain(title).includes(term)));
    const shown = matches.slice(0, MOST_SHOWN);
    list.replaceChildren(el("ul", { class: "cards" }, ...shown.map((room) => built.get(room) ?? cardOf(room))));
    const some = `${shown.length < matches.length ? "The latest " : ""}${count(shown.length, "room")}`;
    setText(found, shown.length > 0 ? some : "No room has all those words. Try fewer.");
  }
  search.addEventListener("input", show);
  show();
}
