// The bar over a race: its clock, a dot for each entrant on its way to the flag, and the button that starts it.

import { colourOfEntrant, formatTime, lengthOfCourse } from "../scene/race.js";
import { button, byId, el, keyedList, setText } from "../ui/dom.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */

/** The clock turns red for this last share of the time limit. */
const HURRY = 0.15;
/** "Go!" stays for this long, in milliseconds. */
const GO_MS = 800;

/** @param {number} place */
function ordinal(place) {
  const endings = /** @type {Record<string, string>} */ ({ one: "st", two: "nd", few: "rd", other: "th" });
  return place + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];
}

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 * @param {HTMLElement[]} buttons They go at its end.
 */
export function buildBar(ui, race, ...buttons) {
  const { editor } = ui;
  const clock = el("span", { class: "race-clock", role: "timer", "aria-label": "Race time" });
  const place = el("strong", { class: "race-place" });
  const rail = el("div", { class: "race-rail", "aria-hidden": "true" });
  const showDots = keyedList(rail, () => {
    const element = el("i");
    /** @param {{ id: number, colour: string, share: number, isOwn: boolean }} dot */
    const update = ({ colour, share, isOwn }) => {
      Object.assign(element.style, { background: colour, left: `${(100 * share).toFixed(1)}%` });
      element.classList.toggle("own", isOwn);
    };
    return { element, update };
  });

  function update() {
    const { course, order, own } = race;
    if (!course) return;
    setText(clock, formatTime(race.clock, 1));
    clock.classList.toggle("hurry", race.phase === "running" && race.clock > (1 - HURRY) * course.time_limit);
    const index = order.findIndex(({ entrant }) => entrant === own?.entrant);
    setText(place, index >= 0 && order.length > 1 && !race.isLinedUp ? ordinal(index + 1) : "");
    showDots(
      order.map(({ entrant, time, distance }) => ({
        id: entrant.id,
        colour: colourOfEntrant(entrant),
        share: time === null ? Math.max(distance, 0) / (lengthOfCourse(course) || 1) : 1,
        isOwn: entrant === own?.entrant,
      })),
    );
  }
  ui.watch(update);
  editor.drawn.on(() => race.phase === "running" && update());

  const start = button({ onclick: () => editor.run({ type: race.isOn ? "stop_race" : "start_race" }) });
  ui.watch(() => {
    start.hidden = !editor.may("play") || editor.scene.objects.entrant.size === 0;
    start.className = race.isOn ? "text-button" : "primary";
    setText(start, race.isOn ? "Stop race" : "Start race");
  });
  const bar = el("div", { class: "banner race-bar", role: "group", "aria-label": "Race" });
  bar.append(clock, rail, place, start, ...buttons);
  byId("banners").prepend(ui.when(() => race.course, bar));
  return bar;
}

/**
 * Shows 3, 2, 1 and Go! over the scene.
 * @param {RaceContext} editor
 * @param {RaceState} race
 */
export function buildCountdown(editor, race) {
  const element = el("div", { id: "countdown", role: "status", "aria-live": "assertive" });
  byId("stage").append(element);
  let timer = 0;
  let wasCounting = false;

  /** @param {string} text A new element starts the animation again. */
  function show(text) {
    if (element.textContent !== text) element.replaceChildren(text && el("span", {}, text));
  }

  function update() {
    clearTimeout(timer);
    const isCounting = race.phase === "countdown";
    if (isCounting) {
      const left = race.countdown;
      // Only the server says Go, so a slow connection holds at 1.
      show(String(Math.max(Math.ceil(left), 1)));
      if (left > 1) timer = setTimeout(update, 1000 * (left % 1) + 10);
    } else if (wasCounting && race.phase === "running") {
      show("Go!");
      timer = setTimeout(update, GO_MS);
    } else {
      show("");
    }
    wasCounting = isCounting;
  }
  editor.room.applied.on(({ type }) => type === "race" && update());
  update();
}
