// Races every pupil's machine on a track that the teacher chooses.

import { count, sentence } from "../common/text.js";
import { chooseScene } from "../library/scene-chooser.js";
import { rememberRoom } from "../room/recent-rooms.js";
import { withAdminKey } from "../ui/admin-key.js";
import { openDialog } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { ClassRace } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/** @param {ClassRace} made */
function report({ id, keys, entered, left_out }) {
  const href = `/r/${id}?projector#${keys.host}`;
  const open = el("a", { class: "text-button", href, target: "_blank" }, icon("screen"), "Open the race");
  const reasons = left_out.map(({ name, reason }) => el("li", {}, `${name}: ${sentence(reason)}`));
  openDialog(
    "The race is ready",
    el("p", {}, `${count(entered.length, "machine")} entered. They are copies, so pupils keep their own work.`),
    open,
    reasons.length > 0 && el("p", {}, "Left out:"),
    reasons.length > 0 && el("ul", { class: "report" }, ...reasons),
  );
  open.focus();
}

/** @param {Dashboard} dashboard */
export async function raceClass(dashboard) {
  const dialog = await chooseScene(
    "Race the class's machines",
    "Choose a track: one of the gallery's Races, or any scene with a start and a finish. Each pupil's creature or cart is copied to its start line.",
    async (source, title) => {
      const made = await withAdminKey((admin) => dashboard.routes.race(source, admin));
      if (!made) return false;
      rememberRoom({ id: made.id, key: made.keys.host, role: "host", title });
      report(made);
      return true;
    },
  );
  dialog.querySelector(".empty-world")?.remove();
  // Few scenes are tracks, so the gallery opens with a search for their group, which the teacher can clear.
  const search = /** @type {HTMLInputElement} */ (dialog.querySelector("input[type=search]"));
  search.value = "Races";
}
