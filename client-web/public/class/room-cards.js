// The dashboard's rooms, each a live picture with its pupils under it.

import { teachersKey } from "../common/stored-classes.js";
import { ask, textField } from "../ui/ask.js";
import { button, byId, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { ClassRoom, PupilDetails } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/** @param {Dashboard} dashboard */
export function buildRooms(dashboard) {
  const list = el("ul", { class: "rooms", "aria-label": "Rooms" });
  const waiting = el(
    "div",
    { class: "waiting" },
    icon("people"),
    el("h2", {}, "Waiting for pupils"),
    el("p", {}, "Put the code on the board. Each room appears here, live, as its first pupil joins."),
  );
  const show = keyedList(list, (/** @type {ClassRoom} */ room) => roomView(dashboard, room.id));
  dashboard.watch(({ rooms }) => {
    show(rooms);
    waiting.hidden = rooms.length > 0;
  });
  byId("rooms").append(list, waiting);
}

/**
 * @param {Dashboard} dashboard
 * @param {string} id
 */
function roomView(dashboard, id) {
  const picture = el("img", { alt: "" });
  const [state, page] = ["state", "on-page"].map((name) => el("span", { class: name }));
  const { id: classId, key } = dashboard.address;
  const href = teachersKey(classId) ? `/r/${id}?class=${classId}` : `/r/${id}#${key}`;
  const roomLink = el("a", { href, title: "Enter this room" }, picture, state, page);
  const isShown = () => dashboard.details.rules.showing === id;
  const toggle = () => dashboard.setRules({ showing: isShown() ? null : id });
  const show = button({ title: "Show to everyone", onclick: toggle }, icon("screen"));
  const [pupils, empty] = [el("ul", { class: "pupils" }), el("p", { class: "note" })];
  const showPupils = keyedList(pupils, (/** @type {PupilDetails} */ pupil) => pupilView(dashboard, pupil.id));
  const element = el("li", { class: "room" }, roomLink, el("div", { class: "occupants" }, pupils, empty, show));
  /** @type {string | null | undefined} */
  let drawn;

  /** @param {ClassRoom} room */
  function update({ label }) {
    const glance = dashboard.glances.get(id);
    if (glance?.thumbnail && glance.thumbnail !== drawn) {
      drawn = glance.thumbnail;
      picture.src = `data:image/svg+xml,${encodeURIComponent(drawn)}`;
    }
    const broken = glance?.thumbnail === null && "Cannot be loaded";
    const late = glance?.busy
      ? "Overloaded"
      : dashboard.details.waiting.some((room) => room.id === id) && "Catching up";
    setText(state, broken || late || (isShown() ? "On show" : glance?.running ? "Running" : ""));
    const number = typeof glance?.page === "number" && glance.page + 1;
    setText(page, number ? `Page ${number}` : "");
    roomLink.setAttribute("aria-label", `Enter the room of ${label}${number ? `, on page ${number}` : ""}`);
    show.setAttribute("aria-label", `Show ${label} to everyone`);
    show.setAttribute("aria-pressed", String(isShown()));
    element.classList.toggle("shown", isShown());
    const own = dashboard.details.pupils.filter(({ room }) => room === id);
    showPupils(own);
    setText(empty, own.length > 0 ? "" : `${label}, empty`);
  }
  return { element, update };
}

/**
 * @param {Dashboard} dashboard
 * @param {number} id
 */
function pupilView(dashboard, id) {
  const [name, presence] = [el("bdi"), el("span", { class: "visually-hidden" })];
  const hand = el("span", { class: "hand" }, icon("hand"));
  const openButton = button({ onclick: () => managePupil(dashboard, id) }, name, hand, presence);
  /** @param {PupilDetails} pupil */
  const update = (pupil) => {
    const here = dashboard.isHere(pupil);
    setText(name, pupil.name);
    const why = dashboard.stuck.get(id);
    hand.hidden = why === undefined;
    hand.title = why ?? "";
    setText(presence, `${here ? ", online" : ", offline"}${why ? `, ${why}` : ""}`);
    openButton.className = here ? "pupil here" : "pupil";
    openButton.title = `${here ? "Online" : "Offline"}. Rename, move or remove`;
  };
  return { element: el("li", {}, openButton), update };
}

/**
 * @param {Dashboard} dashboard
 * @param {number} id
 */
function managePupil(dashboard, id) {
  const { routes, details } = dashboard;
  const pupil = details.pupils.find((pupil) => pupil.id === id);
  if (!pupil) return;
  const name = textField("Name", { value: pupil.name });
  const rooms = el(
    "select",
    {},
    ...details.rooms.map(({ id, label }) => el("option", { value: id, selected: id === pupil.room }, label)),
    el("option", { value: "" }, "A new room"),
  );
  const save = () => {
    // While names are hidden the field holds a stand-in, which must not replace the real name.
    const renamed = name.input.value !== pupil.name && { name: name.input.value };
    const moved = rooms.value !== pupil.room && { room: rooms.value || null };
    return dashboard.apply(routes.changePupil(id, { ...renamed, ...moved }));
  };
  const remove = () => dashboard.apply(routes.removePupil(id));
  const warning = "They are put out at once. Their room's work is kept. While joining is open, they can join afresh.";
  const confirm = () => void ask(`Remove ${pupil.name}?`, [warning], { label: "Remove", danger: true, run: remove });
  /** @type {import("../ui/ask.js").Choice<unknown>[]} */
  const choices = [
    { label: "Remove…", run: confirm },
    { label: "Save", run: save },
  ];
  ask(pupil.name, [name.element, el("label", {}, "Room", rooms)], ...choices);
}
