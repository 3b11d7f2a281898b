// What the teacher lays down for the whole class.

import { taught } from "../common/classes.js";
import { count } from "../common/words.js";
import { ask } from "../ui/ask.js";
import { button, byId, copyText, el, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { segments } from "../ui/segments.js";

/** @import { Role } from "../protocol/types.js" */
/** @import { Lesson } from "./dashboard.js" */

/** @type {[Role, string, string][]} */
const RIGHTS = [
  ["view", "Watch", "They see their room, and measure."],
  ["play", "Play", "They drag masses and run the scene."],
  ["edit", "Build", "They change whatever is not locked."],
];
const GROUP_SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 0];

/** @param {Lesson} lesson */
export function buildRules(lesson) {
  const { routes } = lesson;
  const download = () =>
    routes.work().then(
      (zip) => saveFile(lesson.details.title || "class", "zip", zip),
      (error) => lesson.complain(error),
    );
  const copy = () => {
    const link = `${new URL(lesson.details.join_url).origin}/c/${lesson.address.id}#${lesson.address.key}`;
    lesson.notices.emit({ text: copyText(link) ? "Copied. Whoever has this link is the teacher." : link });
  };
  const remove = async () => {
    await routes.remove();
    taught.forget(lesson.address.key);
    location.replace("/");
  };
  const confirm = () => {
    const warning = `The class, its table and the work in its ${count(lesson.details.rooms.length, "room")} will be gone. This cannot be undone.`;
    ask("Delete this class?", [warning], { label: "Delete the class", danger: true, run: remove });
  };
  byId("rules").append(
    rights(lesson),
    groups(lesson),
    el("div", {}, flag(lesson, "open", "Joining is open"), flag(lesson, "hide_names", "Hide names")),
    button({ class: "text-button", onclick: download }, "Download all work"),
    button({ class: "text-button", onclick: confirm }, "Delete the class…"),
    el("p", { class: "note" }, "This browser keeps your key to the class. For another device, or for safe keeping:"),
    button({ class: "text-button", onclick: copy }, "Copy the teacher's link"),
  );
}

/** @param {Lesson} lesson */
function rights(lesson) {
  const note = el("p", { class: "note" });
  const choices = segments(
    RIGHTS.map(([role, label]) => [role, label]),
    (/** @type {Role} */ role) => lesson.setRules({ rights: role }),
  );
  lesson.watch(({ rules }) => {
    choices.show(rules.rights);
    setText(note, RIGHTS.find(([role]) => role === rules.rights)?.[2] ?? "");
  });
  return el("fieldset", {}, el("legend", {}, "Pupils may"), choices.element, note);
}

/** @param {Lesson} lesson */
function groups(lesson) {
  /** @param {number} size */
  const option = (size) =>
    el("option", { value: size }, ["Everyone in one room", "A room each"][size] ?? `Groups of ${size}`);
  const select = el("select", { "aria-label": "Groups" }, ...GROUP_SIZES.map(option));
  select.addEventListener("change", () => lesson.setRules({ group_size: Number(select.value) }));
  const note = el("p", { class: "note" }, "For those who join from now on. To move a pupil, press their name.");
  lesson.watch(({ rules: { group_size }, pupils }) => {
    note.hidden = pupils.length === 0;
    const value = String(group_size);
    if (![...select.options].some((known) => known.value === value)) select.append(option(group_size));
    if (!lesson.busy && select.value !== value) select.value = value;
  });
  return el("fieldset", {}, el("legend", {}, "Rooms"), select, note);
}

/**
 * @param {Lesson} lesson
 * @param {"open" | "hide_names"} name
 * @param {string} label
 */
function flag(lesson, name, label) {
  const input = el("input", { type: "checkbox", class: "switch" });
  input.addEventListener("change", () => lesson.setRules({ [name]: input.checked }));
  lesson.watch(({ rules }) => {
    if (!lesson.busy) input.checked = rules[name];
  });
  return el("label", { class: "field" }, el("span", {}, label), input);
}
