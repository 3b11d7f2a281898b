// The Race panel: the standings, the ways to enter, the camera, and the course's settings.

import "../protocol/annotation-tables.js";
import { field } from "../panels/fields.js";
import { collapsibleSection, NARROW } from "../panels/sections.js";
import { propertiesOf, readProperty } from "../scene/kinds.js";
import { isLocked } from "../scene/locks.js";
import { colourOfEntrant, formatDistance, formatTime } from "../scene/race.js";
import { idsOf } from "../scene/scene.js";
import { button, byId, el, keyedList, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { segments } from "../ui/segmented-control.js";
import { isProjecting } from "./projector.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { Binding } from "../panels/bindings.js" */
/** @import { Machine } from "../scene/race.js" */
/** @import { RaceCamera, Shot } from "./camera.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */
/** @typedef {RaceState["order"][number] & { id: number, place: number }} Row */

const SETTINGS = ["start", "finish", "time_limit", "countdown", "contact", "closed"];

/** @type {(editor: RaceContext, use: (module: typeof import("./entering.js")) => unknown) => unknown} */
const withEntering = (editor, use) => editor.load(import("./entering.js"), use);

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 * @param {RaceCamera} camera
 */
function standings(ui, race, camera) {
  const { editor } = ui;
  const list = el("ol", { class: "standings", "aria-label": "Standings" });
  const show = keyedList(list, (/** @type {Row} */ first) => {
    let row = first;
    const [place, name, driver, figure] = [el("b"), el("span"), el("small"), el("span", { class: "figure" })];
    const who = el("span", { class: "who" }, name, driver);
    const follow = button({ class: "entrant", onclick: () => camera.choose(row.id) }, place, who, figure);
    const take = () => editor.run({ type: "take", id: row.body[0].id });
    const drive = button({ class: "text-button", onclick: take }, "Drive");
    const change = () => withEntering(editor, ({ changeEntrant }) => changeEntrant(editor, row.entrant));
    const more = button({ onclick: change }, icon("sliders"));
    const element = el("li", {}, follow, drive, more);
    /** @param {Row} next */
    function update(next) {
      row = next;
      const { entrant, time, distance, hasKeys } = row;
      const member = race.driverOf(row.id);
      const owner = editor.room.members.get(member ?? entrant.member);
      element.style.setProperty("--entrant", colourOfEntrant(entrant));
      // Rows are ordered by style, since moving an element would take its focus and any press on it.
      element.style.order = String(row.place);
      setText(place, race.isLinedUp ? "" : String(row.place));
      setText(name, entrant.name);
      setText(driver, owner && owner.name !== entrant.name ? owner.name : "");
      const progress = time === null ? formatDistance(editor.scene.settings, distance) : formatTime(time);
      setText(figure, race.isLinedUp ? "" : progress);
      figure.classList.toggle("finished", time !== null);
      follow.title = `Follow ${entrant.name}`;
      follow.ariaPressed = String(camera.shot === row.id);
      const isFree = !member && (!owner || owner.id === editor.room.myId);
      drive.hidden = !isFree || race.phase === "running" || !editor.may("play") || !hasKeys;
      drive.ariaLabel = `Drive ${entrant.name}`;
      more.hidden = race.isOn || !race.mayChange(entrant);
      more.ariaLabel = more.title = `Change or withdraw ${entrant.name}`;
    }
    return { element, update };
  });
  ui.watch(() => {
    // On the line all are level, and rounding must not shuffle them.
    const order = race.isLinedUp ? race.order.sort((a, b) => a.entrant.id - b.entrant.id) : race.order;
    show(order.map((machine, index) => ({ ...machine, id: machine.entrant.id, place: index + 1 })));
  });
  return list;
}

/**
 * @param {RaceContext} editor
 * @param {RaceState} race
 * @param {string} name
 * @returns {Binding}
 */
function courseBinding(editor, race, name) {
  const property = propertiesOf("course")[name];
  const courses = () => (race.course ? [race.course] : []);
  return {
    property,
    values: () => courses().map((course) => readProperty(course, name)),
    locked: () => isLocked(editor.scene.settings, property, courses()),
    write: (value, gesture) => editor.run({ type: "set_course", [name]: value }, gesture),
  };
}

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 */
function courseSettings(ui, race) {
  const { editor } = ui;
  const fields = SETTINGS.map((name) => {
    const binding = courseBinding(editor, race, name);
    return ui.when(() => !binding.property.host_only || editor.may("host"), field(ui, binding));
  });
  async function remove() {
    const ids = [...editor.scene.objects.course.keys(), ...editor.scene.objects.entrant.keys()];
    if (await editor.run({ type: "delete", ids })) editor.notifyUndoable("The race is gone. Its machines stay.");
  }
  const commands = el(
    "div",
    { class: "commands" },
    button({ class: "text-button", onclick: remove }, "Remove the race"),
  );
  return ui.when(() => editor.canEdit && !race.isOn, collapsibleSection(ui, "Course", ...fields, commands));
}

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 * @param {RaceCamera} camera
 * @param {HTMLElement[]} commands More buttons, for the results and the projector.
 * @returns {HTMLElement} The button that shows and hides it.
 */
export function buildPanel(ui, race, camera, ...commands) {
  const { editor } = ui;
  const { entrant: entrants } = editor.scene.objects;
  /** @type {boolean | undefined} */
  let chosen;
  // With nobody entered, the panel is the way on. In a closed course, as a building challenge has, it is not.
  const isOpen = () =>
    isProjecting() || (chosen ?? (entrants.size === 0 || (!race.course?.closed && !matchMedia(NARROW).matches)));
  const toggle = () => {
    chosen = !isOpen();
    ui.updateNow();
  };
  const opener = button({ "aria-label": "Race panel", title: "Race panel", onclick: toggle }, icon("people"));
  ui.pressed(opener, isOpen);
  // On a small screen it would hide the race, and then the results.
  let wasOn = race.isOn;
  editor.room.applied.on(() => {
    if (race.isOn !== wasOn && matchMedia(NARROW).matches) chosen = undefined;
    wasOn = race.isOn;
  });

  const shots = segments(
    /** @type {[Shot, string][]} */ ([
      ["leader", "Leader"],
      ["own", "Mine"],
      ["track", "Whole track"],
    ]),
    (shot) => camera.choose(shot),
    el("div", { class: "segments", role: "group", "aria-label": "Camera" }),
  );
  ui.watch(() => {
    shots.show(camera.shot);
    shots.element.children[1].toggleAttribute("hidden", !race.own);
  });

  const choose = () => withEntering(editor, ({ chooseEntrant }) => chooseEntrant(editor));
  const enter = button({ class: "text-button", onclick: choose }, icon("plus"), "Enter a machine");
  const advice = el("p", { class: "note" });
  ui.text(advice, () => `Nobody has entered yet.${editor.canEdit ? " Select a machine here, or bring one in." : ""}`);
  const body = el(
    "div",
    { class: "panel-body" },
    ui.when(() => entrants.size === 0, advice),
    standings(ui, race, camera),
    ui.when(() => entrants.size > 0, shots.element),
    el(
      "div",
      { class: "commands" },
      ui.when(() => race.mayEnter && !race.isOn, enter),
      ...commands,
    ),
    courseSettings(ui, race),
  );
  const panel = el("section", { id: "race-panel", class: "floating panel passing", "aria-label": "Race panel" }, body);
  byId("side-panels").prepend(ui.when(() => race.course && isOpen(), panel));
  return ui.when(() => !isProjecting(), opener);
}

/**
 * A button that is there while the selection has a free mass that is in no entrant.
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 */
export function enterSelectionButton(ui, race) {
  const { editor } = ui;
  const onclick = async () => {
    const ids = idsOf(editor.involvedMasses.filter(({ fixed }) => !fixed));
    if (await editor.run({ type: "enter", ids })) editor.select([]);
  };
  const isOffered = () => {
    if (!editor.canEdit || !race.mayEnter || race.isOn || editor.selection.size === 0) return false;
    const entered = new Set(race.order.flatMap((/** @type {Machine} */ { masses }) => masses));
    return editor.involvedMasses.some((mass) => !mass.fixed && !entered.has(mass));
  };
  return ui.when(isOffered, button({ class: "text-button", onclick }, "Enter the selection"));
}
