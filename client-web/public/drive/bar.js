// The bar with a machine's keys. Each is a button that a finger holds down, and lights up with the keyboard too.

import { colourOf } from "../canvas/palette.js";
import { button, byId, el, setText, svg } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Canvas, RoomState, ToolState, Ui } from "../editor/interfaces.js" */
/** @import { MachineCamera } from "./camera.js" */
/** @import { Driving } from "./driving.js" */
/** @import { Key } from "../scene/machines.js" */

/** @type {Record<Key, { label: string, keys: string, path: string }>} */
const BUTTONS = {
  left: { label: "Left", keys: "← or A", path: "M16 5v14L5.5 12z" },
  right: { label: "Right", keys: "→ or D", path: "M8 5v14l10.5-7z" },
  up: { label: "Up", keys: "↑ or W", path: "M5 16h14L12 5.5z" },
  down: { label: "Down", keys: "↓ or S", path: "M5 8h14l-7 10.5z" },
  action: { label: "Action", keys: "Space", path: "M13.5 3L6 13.5h5L10.5 21 18 10.5h-5z" },
};
const STEERING_WHEEL = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M3.5 10.5q8.5-3 17 0M12 21v-7l-3-4.5M12 14l3-4.5";
const CAMERA = "M3 7h12v10H3zM15 11l6-3.5v9L15 13";
/** As in drive.css. There the bar is small enough to lie over the world, which elsewhere makes way for it. */
const IN_CORNER = "(min-width: 1000px) and (pointer: fine)";
/** How long a click that has no duration holds its key, as from Enter or a screen reader. */
const CLICK_MS = 400;

/** @param {string} d */
const glyph = (d) => svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));

/**
 * @param {Ui<Canvas & RoomState & ToolState>} ui
 * @param {Driving} driving
 * @param {MachineCamera} camera
 */
export function buildDriveBar(ui, driving, camera) {
  const { editor } = ui;
  const { room } = editor;
  const bar = byId("drive");
  const refit = () => {
    bar.classList.toggle("docked", !matchMedia(IN_CORNER).matches);
    if (!editor.tools.gesture) editor.viewpoint.refresh();
  };
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(bar);
  bar.setAttribute("role", "group");
  bar.setAttribute("aria-label", "Driving");
  /** The machine that the buttons drive, or would take. */
  let machine = driving.mine;
  let free = driving.free;
  ui.watch(() => {
    free = driving.free;
    machine = driving.mine ?? free[0];
    const isBuilding = !room.status.running && editor.tools.name !== "select";
    // It changes the size of the world, which must not move under a drag.
    if (!editor.tools.gesture) bar.hidden = isBuilding || !(machine || camera.canFollow);
    bar.classList.toggle("driving", Boolean(driving.mine));
    const me = room.members.get(room.myId);
    if (me) bar.style.setProperty("--member", colourOf(me));
  });

  /** @param {Key[]} keys */
  const cluster = (...keys) =>
    el(
      "div",
      { class: "drive-keys" },
      ...keys.map((key) => ui.when(() => machine?.keys.has(key), keyButton(ui, driving, key))),
    );

  const word = el("span");
  const toggle = button(
    {
      class: "drive-toggle",
      onclick() {
        if (driving.mine) return driving.giveUp();
        driving.take(driving.free);
        driving.start();
        // Space on a button would press that.
        byId("canvas").focus();
      },
    },
    glyph(STEERING_WHEEL),
    word,
  );
  ui.watch(() => {
    const { mine } = driving;
    setText(word, mine ? "Get out" : "Drive");
    toggle.title = mine ? "Let someone else drive (Esc)" : "Drive it, or just press one of its keys";
    toggle.classList.toggle("primary", !mine);
  });
  const another = button(
    { "aria-label": "Drive another machine", title: "Drive another machine", onclick: () => driving.takeAnother() },
    icon("next"),
  );
  const follow = button(
    { "aria-label": "Follow the machine", title: "Follow the machine", onclick: () => camera.toggle() },
    glyph(CAMERA),
  );
  ui.pressed(follow, () => camera.isFollowing);

  bar.append(
    cluster("left", "right"),
    el(
      "div",
      { class: "floating" },
      ui.when(() => machine, toggle),
      ui.when(() => driving.mine && free.length > 0, another),
      ui.when(() => camera.canFollow, follow),
    ),
    cluster("up", "down", "action"),
  );

  let said = false;
  ui.watch(() => {
    const { mine } = driving;
    if (Boolean(mine) === said) return;
    said = Boolean(mine);
    const keys = [...(mine?.keys ?? [])].map((key) => BUTTONS[key].label).join(", ");
    const text = `You are driving ${mine?.name || "a machine"}. Its keys are ${keys}. Escape lets go.`;
    setText(byId("announcer"), mine ? text : "You are no longer driving.");
  });
}

/**
 * @param {Ui} ui
 * @param {Driving} driving
 * @param {Key} key
 */
function keyButton(ui, driving, key) {
  const { label, keys, path } = BUTTONS[key];
  const element = button(
    { class: "drive-key", "data-key": key, "aria-label": label, title: `${label} (${keys})` },
    glyph(path),
    key === "action" && el("kbd", {}, keys),
  );
  ui.watch(() => element.classList.toggle("held", driving.isHeld(key)));
  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    driving.press(event.pointerId, key);
  });
  // On the window, as the button may be hidden by the time that the finger lifts.
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    addEventListener(type, (event) => driving.release(event.pointerId), { capture: true });
  }
  // A thumb slides from one button to the next without lifting.
  element.addEventListener("pointermove", (event) => {
    if (!element.hasPointerCapture(event.pointerId)) return;
    const under = document.elementFromPoint(event.clientX, event.clientY)?.closest(".drive-key");
    if (!(under instanceof HTMLElement) || under === element) return;
    under.setPointerCapture(event.pointerId);
    driving.press(event.pointerId, /** @type {Key} */ (under.dataset.key));
  });
  // A long press would open a menu, which cancels the pointer.
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  let timer = 0;
  element.addEventListener("click", ({ detail }) => {
    if (detail > 0) return;
    driving.press(key, key);
    clearTimeout(timer);
    timer = setTimeout(() => driving.release(key), CLICK_MS);
  });
  return element;
}
