// The home page's lists of the classes and rooms that this device has keys to.

import { addToGroup } from "../common/group-by.js";
import { taught } from "../common/stored-classes.js";
import { count, dateOf } from "../common/text.js";
import { byUse, forgetRoom, visits } from "../room/recent-rooms.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Visit } from "../room/recent-rooms.js" */
/** @typedef {{ href: string, name: string, note: string, visited: number, forget: () => void }} Place */

const ROLES = { host: "Host", edit: "Can edit", play: "Can play", view: "Can watch" };
/** So many of a list are shown until all are asked for. */
const FIRST_FEW = 12;
/** @type {Set<string>} */
const expanded = new Set();

/** @param {Place} place */
function itemOf({ href, name, note, visited, forget }) {
  const onclick = () => {
    // With no accounts, this may be the only copy of the key.
    if (confirm(`Forget “${name}” on this device? You will need its link to open it again.`)) forget();
    showPlaces();
  };
  return el(
    "li",
    {},
    el("a", { href }, el("strong", {}, name), el("span", {}, `${note} · ${dateOf(visited)}`)),
    button({ "aria-label": `Forget ${name}`, title: "Forget on this device", onclick }, icon("close")),
  );
}

/**
 * @param {string} id The list's.
 * @param {Place[]} places
 */
function showList(id, places) {
  const list = byId(id);
  const shown = expanded.has(id) ? places : places.slice(0, FIRST_FEW);
  const expand = () => {
    expanded.add(id);
    showList(id, places);
    list.children[FIRST_FEW].querySelector("a")?.focus();
  };
  list.replaceChildren(...shown.map(itemOf));
  list.nextElementSibling?.remove();
  if (shown !== places && places.length > FIRST_FEW) {
    list.after(button({ class: "text-button show-all", onclick: expand }, `Show all ${places.length}`));
  }
  byId(`${id}-section`).hidden = places.length === 0;
}

/** @param {Visit[]} keys Those to one room, the latest first. */
function placeOf(keys) {
  const [{ id, title, visited }] = keys;
  const [{ key, role, refused }] = [...keys].sort(byUse);
  const note = refused ? "Did not open" : ROLES[role];
  return { href: `/r/${id}#${key}`, name: title || "Untitled room", note, visited, forget: () => forgetRoom(id) };
}

/** @param {Record<string, number>} [counts] How many items each list showed before, by its id. */
export function showPlaces(counts = {}) {
  for (const [id, shown] of Object.entries(counts)) if (shown > FIRST_FEW) expanded.add(id);
  const classes = taught.all().map(({ id, key, code, name, title, visited }) => {
    const note = name && title && name !== title ? `${code} · ${title}` : code;
    return {
      href: `/c/${id}`,
      name: name || title || "Untitled class",
      note,
      visited,
      forget: () => taught.forget(key),
    };
  });
  showList("classes", classes);

  /** @type {Map<string, Visit[]>} */
  const byRoom = new Map();
  for (const visit of visits.all()) addToGroup(byRoom, visit.id, visit);
  const rooms = [...byRoom.values()];
  const isUntouched = (/** @type {Visit[]} */ keys) => keys.every(({ untouched }) => untouched);
  showList("recent", rooms.filter((keys) => !isUntouched(keys)).map(placeOf));
  const untouched = rooms.filter(isUntouched);
  showList("untouched", untouched.map(placeOf));
  setText(byId("untouched-title"), `${count(untouched.length, "gallery scene")} that you opened and did not change`);

  // A newcomer has no keys to lose, and comes to the scenes first.
  const keys = byId("own-keys");
  const home = byId(classes.length + rooms.length > 0 ? "own" : "footer");
  if (keys.parentElement !== home) home.append(keys);
}
