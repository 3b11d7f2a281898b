// The table of results, which comes up over the scene when a race ends.

import { sentence } from "../common/text.js";
import { queryOf, request } from "../protocol/http.js";
import { colourOfEntrant, formatDistance, formatTime } from "../scene/race.js";
import { preferredDialect } from "../ui/csv.js";
import { button, byId, el, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { icon } from "../ui/icons.js";
import { recordRaces } from "./recorder.js";

/** @import { Ui } from "../editor/interfaces.js" */
/** @import { Race, Settings } from "../protocol/types.js" */
/** @import { RaceContext } from "./race.js" */
/** @import { RaceState } from "./state.js" */

/** @param {Race} race */
function headline({ phase, standings }) {
  const winners = standings.filter(({ place, time }) => place === 1 && time !== null);
  if (winners.length === 0 && phase === "stopped") return "The race was stopped";
  if (standings.length === 1) return `${standings[0].name} ${winners.length > 0 ? "made it!" : "did not make it"}`;
  if (winners.length === 0) return "Nobody reached the finish";
  return winners.length > 1 ? "A dead heat!" : `${winners[0].driver ?? winners[0].name} wins!`;
}

/**
 * @param {Race} race
 * @param {Settings} settings
 */
function rowsOf({ standings, length }, settings) {
  const best = standings[0]?.time ?? 0;
  return standings.map((standing) => {
    const { place, name, driver, time, distance, retired } = standing;
    const result = time === null ? formatDistance(settings, distance) : formatTime(time);
    const gap =
      time === null ? `of ${formatDistance(settings, length)}` : time > best && `+${(time - best).toFixed(2)}`;
    const medal = time !== null && place !== null && place <= 3 && `medal-${place}`;
    const row = el(
      "tr",
      {},
      el("td", {}, el("b", { class: medal }, place === null ? "–" : String(place))),
      el(
        "th",
        { scope: "row" },
        el("span", { class: "who" }, el("span", {}, name), driver !== name && el("small", {}, driver)),
      ),
      el("td", { class: "figure" }, retired ? "Retired" : result),
      el("td", { class: "note" }, !retired && gap),
    );
    row.style.setProperty("--entrant", colourOfEntrant(standing));
    return row;
  });
}

/** @param {RaceContext} editor */
async function download(editor) {
  const { id, key } = editor.address;
  try {
    const response = await request("GET", `/rooms/${id}/race.csv${queryOf({ dialect: preferredDialect() })}`, { key });
    saveFile(`${editor.scene.settings.title} results`, "csv", await response.blob());
  } catch (error) {
    editor.reportError(error);
  }
}

/**
 * @param {Ui<RaceContext>} ui
 * @param {RaceState} race
 * @returns {HTMLElement} A button that brings the table back.
 */
export function buildResults(ui, race) {
  const { editor } = ui;
  /** @type {boolean | undefined} Unless someone has said, it shows until the room goes back to the start. */
  let chosen;
  /** @param {boolean} isShown */
  const show = (isShown) => {
    chosen = isShown;
    editor.refresh();
  };
  /** @param {"start_race" | "back_to_start"} type */
  const leave = (type) => () => {
    chosen = undefined;
    editor.run({ type });
  };
  const recorded = recordRaces(editor);
  const span = () => (!editor.address.copy && race.results?.replay) || undefined;
  const replay = () => editor.load(import("./replay.js"), ({ openReplay }) => openReplay(editor, recorded(), span()));
  /** @type {(label: string, onclick: () => unknown, wanted: () => unknown, look?: string) => HTMLElement} */
  const command = (label, onclick, wanted, look = "text-button") =>
    ui.when(wanted, button({ class: look, onclick }, label));
  // A lone machine that nobody drove would only fail again in the same way.
  const isChallenge = () => {
    const [only, other] = race.results?.standings ?? [];
    return (editor.canEdit || editor.address.copy) && only && !other && only.time === null && !only.driver;
  };

  const [title, rows] = [el("h2"), el("tbody")];
  const headings = ["Place", "Entrant", "Result", "Behind"].map((text) => el("th", { scope: "col" }, text));
  const card = el(
    "section",
    { id: "race-results", class: "floating", "aria-label": "Results" },
    el(
      "div",
      { class: "heading" },
      title,
      button({ "aria-label": "Close", onclick: () => show(false) }, icon("close")),
    ),
    el(
      "div",
      { class: "rows", tabindex: 0 },
      el("table", {}, el("thead", { class: "visually-hidden" }, el("tr", {}, ...headings)), rows),
    ),
    el(
      "div",
      { class: "commands" },
      editor.address.copy
        ? command("Remix and build", () => byId("remix").click(), isChallenge, "primary")
        : command("Keep building", leave("back_to_start"), isChallenge, "primary"),
      command("Race again", leave("start_race"), () => editor.may("play") && !isChallenge(), "primary"),
      command("Replay", replay, () => recorded() ?? span()),
      command("Line up", leave("back_to_start"), () => editor.may("play") && !race.isLinedUp && !isChallenge()),
      command(
        "CSV",
        () => download(editor),
        () => !editor.address.copy,
      ),
    ),
  );
  byId("notices").after(card);

  let told = "";
  ui.watch(() => {
    const { results } = race;
    const news = JSON.stringify(results);
    if (news !== told) {
      told = news;
      chosen = undefined;
      if (results) {
        setText(title, headline(results));
        setText(byId("announcer"), headline(results));
        rows.replaceChildren(...rowsOf(results, editor.scene.settings));
      }
    }
    card.hidden = !results || !race.course || !(chosen ?? !(race.isLinedUp || editor.room.status.running));
  });

  let notice = editor.room.race?.notice;
  editor.room.applied.on(({ type }) => {
    if (type !== "race" || editor.room.race?.notice === notice) return;
    notice = editor.room.race?.notice;
    if (notice) editor.notify(sentence(notice), { alarm: true });
  });
  return command(
    "Results",
    () => show(true),
    () => race.results && card.hidden,
  );
}
