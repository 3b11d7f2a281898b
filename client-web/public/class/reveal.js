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
 * @param {(hidden: HiddenValue) => string} format
 * @returns {Promise<{ label: string, values: string[] }[]>} One with no label, if all rooms have the same.
 */
async function answersOf({ details: { rooms, hidden, lesson }, address: { key } }, format) {
  const differ = hidden.some(({ value }) => value === null);
  const answers = (differ ? rooms : rooms.slice(0, 1)).map(async ({ id, label }) => {
    const scene = SceneMirror.of(JSON.parse(await (await downloadScene({ id, key }, "json")).text()));
    return { label: differ ? label : "", values: formatSecrets(scene, secretsOf(scene)) };
  });
  const inRooms = await Promise.all(answers);
  // A room has only the scene of the page that it is on.
  if (lesson && !lesson.set_aside && inRooms.some(({ values }) => values.length < hidden.length)) {
    return hidden.map((it) => ({
      label: it.label,
      values: [it.value === null ? "Each room has its own" : format(it)],
    }));
  }
  return inRooms.filter(({ values }) => values.length > 0);
}

/**
 * @param {Dashboard} dashboard
 * @param {(hidden: HiddenValue) => string} format
 * @returns {Promise<boolean>} False if it was called off.
 */
export async function reveal(dashboard, format) {
  const run = async () => {
    // Fetch them first: once revealed, they look like values that were never hidden.
    const answers = await answersOf(dashboard, format);
    await dashboard.changeHidden({ type: "reveal" });
    return answers;
  };
  const warning = "The values will fill this screen. Every pupil will see their own, and can then download their room.";
  const { lesson } = dashboard.details;
  const scope = lesson && !lesson.set_aside && "That goes for every page of the lesson, even those still to come.";
  const answers = await ask("Reveal to the class?", [warning, scope], { label: "Reveal", run });
  if (!answers) return false;
  if (answers.length === 0) {
    dashboard.notices.emit({ text: "The class can now see the values." });
    return true;
  }
  const items = answers.map(({ label, values }) =>
    el("li", {}, label && el("bdi", {}, label), ...values.map((value) => el("strong", {}, value))),
  );
  openDialog("Revealed", el("ul", { class: "revealed" }, ...items)).classList.add("full", "projection");
  return true;
}
