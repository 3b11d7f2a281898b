// Asks what someone is called, once on a device. The room goes on behind it, and it does not take the focus.

import { deviceStore } from "../common/storage.js";
import { button, byId, el, loadStyle } from "../ui/dom.js";

/** @import { Network, RoomState, Ui } from "../editor/interfaces.js" */

/** @param {Ui<RoomState & Network>} ui */
export async function askName(ui) {
  const { room, connection } = ui.editor;
  // Whoever has sent a link is usually in another app when their friend arrives.
  if (document.hidden) await new Promise((seen) => document.addEventListener("visibilitychange", seen, { once: true }));
  // In a class the teacher has the names, and in a copy to play with there is nobody to tell.
  const isNeeded = () =>
    !deviceStore.get("name", "") && !room.class && !room.isPupil && location.pathname.startsWith("/r/");
  if (!isNeeded() || deviceStore.get("name-asked", false)) return;
  deviceStore.set("name-asked", true);
  await loadStyle("ask-name");

  const guest = room.nameOf(room.myId);
  const input = el("input", {
    type: "text",
    placeholder: guest,
    maxlength: room.limits.name_length,
    autocomplete: "nickname",
    enterkeyhint: "done",
    dir: "auto",
  });
  /** @type {() => void} */
  const close = () => form.remove();
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const name = input.value.trim();
    if (name) {
      // If the connection is down, the next one joins under it.
      deviceStore.set("name", name);
      connection.send({ type: "rename", name });
    }
    close();
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => event.key === "Escape" && close();
  const form = el(
    "form",
    { id: "ask-name", class: "floating", "aria-label": "Your name in this room", onsubmit, onkeydown },
    el("label", {}, el("span", {}, "You have company! What should they call you?"), input),
    el("button", { class: "primary" }, "OK"),
    button({ class: "text-button", onclick: close }, "Skip"),
  );
  // A screen reader announces only what is added to a live region that is there already.
  const region = el("div", { class: "asking", "aria-live": "polite" });
  byId("notices").before(region);
  region.append(form);
  // The list of members has a field for the name too.
  ui.watch(() => (isNeeded() && room.nameOf(room.myId) === guest) || close());
}
