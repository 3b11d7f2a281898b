// The end of a lesson with hidden values: pupils are told them, and the dashboard shows them large.

import { downloadScene } from "../protocol/http.js";
import { SceneMirror } from "../scene/scene.js";
import { formatSecrets, secretsOf } from "../scene/secrets.js";
import { ask } from "../ui/ask.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";

/** @import { HiddenValue } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/**
 * What the rooms hide, with units. Only a room knows a value that it drew for itself.
 * @param {Dashboard} dashboard
 * @returns {Promise<{ label: string, values: string[] }[]>} One with no label, if all rooms have the same.
 */
function valuesInRooms({ details: { rooms, hidden }, address: { key } }) {
  const differ = hidden.some(({ value }) => value === null);
  const answers = (differ ? rooms : rooms.slice(0, 1)).map(async ({ id, label }) => {
    const scene = SceneMirror.of(JSON.parse(await (await downloadScene({ id, key }, "json")).text()));
    return { label: differ ? label : "", values: formatSecrets(scene, secretsOf(scene)) };
  });
  return Promise.all(answers);
}

/** @param {{ last: number } | null} open */
function scopeOf(open) {
  if (open) return `That goes for the lesson up to page ${open.last + 1}. Later pages keep their values hidden.`;
  return "That goes for every value on the list. To keep a later page's hidden, first choose “Up to this page”.";
}

/**
 * @param {Dashboard} dashboard
 * @param {(hidden: HiddenValue) => string} format
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function reveal(dashboard, format) {
  const { lesson, hidden } = dashboard.details;
  const isInLesson = lesson && !lesson.set_aside;
  const run = async () => {
    // Fetch them first: once revealed, they look like values that were never hidden.
    const inRooms = await valuesInRooms(dashboard);
    // The list is in the order of the pages, and those that are not open yet stay on it.
    const left = (await dashboard.changeHidden({ type: "reveal" })).hidden.length;
    const told = hidden.slice(0, Math.max(0, hidden.length - left));
    // A room has only the scene of the page that it is on.
    if (isInLesson && inRooms.some(({ values }) => values.length < told.length)) {
      return told.map((it) => ({
        label: it.label,
        values: [it.value === null ? "Each room has its own" : format(it)],
      }));
    }
    return inRooms.filter(({ values }) => values.length > 0);
  };
  const warning = "The values will fill this screen. Every pupil will see their own, and can then download their room.";
  const scope = isInLesson && scopeOf(lesson.open);
  const answers = await ask("Reveal to the class?", [warning, scope], { label: "Reveal", run });
  if (!answers) return false;
  if (answers.length === 0) {
    const isAnyLeft = dashboard.details.hidden.length > 0;
    const text = isAnyLeft
      ? "The pages that are not open yet keep their values hidden."
      : "The class can now see the values.";
    dashboard.notices.emit({ text });
    return true;
  }
  const items = answers.map(({ label, values }) =>
    el("li", {}, label && el("bdi", {}, label), ...values.map((value) => el("strong", {}, value))),
  );
  openDialog("Revealed", el("ul", { class: "revealed" }, ...items)).classList.add("full", "projection");
  return true;
}
