// Offers solid contacts to someone who builds something in a classic scene that needs them.

import { SETTINGS_PROPERTIES } from "../protocol/tables.js";
import { isLocked } from "../scene/locks.js";
import { idsOf } from "../scene/scene.js";
import { isSolid } from "../scene/solids.js";
import { button } from "../ui/dom.js";
import { banner } from "../ui/notices.js";

/** @import { FieldContext, Ui } from "../editor/interfaces.js" */
/** @import { Command } from "../protocol/types.js" */

const OFFER =
  "This scene has classic contacts: things pass through links, and motors do not turn. With solid contacts, masses hit " +
  "each other and every link, rods are rigid, and friction replaces wall grip. It will no longer move as in XSpringies.";
const LOCKED =
  "This scene has classic contacts: things pass through links, and motors do not turn. Only a host can change that.";

/** @param {import("../scene/scene.js").Spring} link */
const needsSolid = ({ parts }) => parts.solid || parts.kind === "rod";

/** @param {Ui<FieldContext>} ui */
export function offerSolid(ui) {
  const { editor } = ui;
  const { scene } = editor;
  let declined = false;
  const maySwitch = () => editor.may(isLocked(scene.settings, SETTINGS_PROPERTIES.contacts) ? "host" : "edit");
  async function accept() {
    const links = [...scene.springs.values()].filter(
      ({ parts }) => !parts.solid && parts.style !== "hidden" && (!parts.locked || editor.may("host")),
    );
    /** @type {Command[]} */
    const commands = [{ type: "change_settings", contacts: "solid", collisions: true }];
    if (links.length > 0) commands.push({ type: "change_springs", ids: idsOf(links), solid: true });
    if (await editor.runAll(commands)) editor.notifyUndoable("Contacts are solid.");
  }
  function decline() {
    declined = true;
    editor.refresh();
  }
  const hasUse = () =>
    scene.objects.hinge.size + scene.objects.skin.size > 0 || scene.having("spring", needsSolid).size > 0;
  const text = () => !declined && !isSolid(scene.settings) && hasUse() && (maySwitch() ? OFFER : LOCKED);
  const switchButton = ui.when(maySwitch, button({ onclick: accept }, "Switch to solid"));
  banner(ui, "advice", text, switchButton, button({ onclick: decline }, "Keep classic")).id = "solid-offer";
}
