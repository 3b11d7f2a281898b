// The dashboard's panel of class rules: pupils' rights, groups, joining, and deletion.

import { taught } from "../common/stored-classes.js";
import { count } from "../common/text.js";
import { ask } from "../ui/ask.js";
import { preferredDialect } from "../ui/csv.js";
import { button, byId, copyText, el, setText } from "../ui/dom.js";
import { saveFile } from "../ui/files.js";
import { segments } from "../ui/segmented-control.js";

/** @import { Role } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/** @type {[Role, string, string][]} */
const RIGHTS = [
  ["view", "Watch", "They see their room, and measure."],
  ["play", "Play", "They drag masses and run the scene."],
  ["edit", "Build", "They change whatever is not locked."],
];
const GROUP_SIZES = [1, 2, 3, 4, 5, 6, 8, 10, 0];

/** @param {Dashboard} dashboard */
export function buildRules(dashboard) {
  const { routes } = dashboard;
  const download = () =>
    routes.work(preferredDialect()).then(
      (zip) => saveFile(`${dashboard.details.name} ${dashboard.details.title}`.trim() || "class", "zip", zip),
      (error) => dashboard.reportError(error),
    );
  const copy = () => {
    const link = `${new URL(dashboard.details.join_url).origin}/c/${dashboard.address.id}#${dashboard.address.key}`;
    dashboard.notices.emit({ text: copyText(link) ? "Copied. Whoever has this link is the teacher." : link });
  };
  const remove = async () => {
    await routes.remove();
    taught.forget(dashboard.address.key);
    location.replace("/");
  };
  const confirm = () => {
    const warning = `The class, its table and the work in its ${count(dashboard.details.rooms.length, "room")} will be gone. This cannot be undone.`;
    ask("Delete this class?", [warning], { label: "Delete the class", danger: true, run: remove });
  };
  byId("rules").append(
    rights(dashboard),
    groups(dashboard),
    el("div", {}, flag(dashboard, "open", "Joining is open"), flag(dashboard, "hide_names", "Hide names")),
    button({ class: "text-button", onclick: download }, "Download all work"),
    button({ class: "text-button", onclick: confirm }, "Delete the class…"),
    el("p", { class: "note" }, "This browser keeps your key to the class. For another device, or for safe keeping:"),
    button({ class: "text-button", onclick: copy }, "Copy the teacher's link"),
  );
}

/** @param {Dashboard} dashboard */
function rights(dashboard) {
  const note = el("p", { class: "note" });
  const choices = segments(
    RIGHTS.map(([role, label]) => [role, label]),
    (/** @type {Role} */ role) => dashboard.setRules({ rights: role }),
  );
  dashboard.watch(({ rules }) => {
    choices.show(rules.rights);
    setText(note, RIGHTS.find(([role]) => role === rules.rights)?.[2] ?? "");
  });
  return el("fieldset", {}, el("legend", {}, "Pupils may"), choices.element, note);
}

/** @param {Dashboard} dashboard */
function groups(dashboard) {
  /** @param {number} size */
  const option = (size) =>
    el("option", { value: size }, ["Everyone in one room", "A room each"][size] ?? `Groups of ${size}`);
  const select = el("select", { "aria-label": "Groups" }, ...GROUP_SIZES.map(option));
  select.addEventListener("change", () => dashboard.setRules({ group_size: Number(select.value) }));
  const note = el("p", { class: "note" }, "For those who join from now on. To move a pupil, press their name.");
  dashboard.watch(({ rules: { group_size }, pupils }) => {
    note.hidden = pupils.length === 0;
    const value = String(group_size);
    if (![...select.options].some((known) => known.value === value)) select.append(option(group_size));
    if (!dashboard.busy && select.value !== value) select.value = value;
  });
  return el("fieldset", {}, el("legend", {}, "Rooms"), select, note);
}

/**
 * @param {Dashboard} dashboard
 * @param {"open" | "hide_names"} name
 * @param {string} label
 */
function flag(dashboard, name, label) {
  const input = el("input", { type: "checkbox", class: "switch" });
  input.addEventListener("change", () => dashboard.setRules({ [name]: input.checked }));
  dashboard.watch(({ rules }) => {
    if (!dashboard.busy) input.checked = rules[name];
  });
  return el("label", { class: "field" }, el("span", {}, label), input);
}
