// Drives with the arrows, WASD and Space. The editor has uses for most of these, so this decides whose each press is.

import { isTyping } from "../ui/dom.js";

/** @import { RoomState, Selecting, ToolState } from "../editor/interfaces.js" */
/** @import { Driving } from "./driving.js" */
/** @import { Key } from "../scene/machines.js" */

/** @type {Record<string, Key | undefined>} By their places, so that WASD is the same cluster on every layout. */
const KEYS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  KeyA: "left",
  KeyD: "right",
  KeyW: "up",
  KeyS: "down",
  Space: "action",
};
/** Where the arrows already move something, or scroll. */
const USES_ARROWS = "input:not([type=checkbox]), [role=tab], [role=slider], [tabindex]:not(canvas, button), .popover *";
const USES_SPACE = "button, input:not([type=range]), summary, a";

/**
 * @param {RoomState & Selecting & ToolState} editor
 * @param {Driving} driving
 */
export function listenToDriveKeys(editor, driving) {
  const { room, tools } = editor;
  /** Once someone has given a machine up, Space is theirs to pause with. */
  let hasDriven = false;

  /** @param {KeyboardEvent} event */
  function keyOf({ code, target, ctrlKey, metaKey, altKey, shiftKey }) {
    if (ctrlKey || metaKey || altKey || (shiftKey && !driving.mine) || !editor.may("play")) return undefined;
    if (isTyping(target) || document.querySelector("dialog[open]")) return undefined;
    const others = code === "Space" ? USES_SPACE : code.startsWith("Arrow") && USES_ARROWS;
    if (others && target instanceof Element && target.matches(others)) return undefined;
    const isBuilding = editor.canEdit && !editor.isPlaying && (tools.name !== "select" || editor.selection.size > 0);
    if (!room.status.running && (isBuilding || code === "Space")) return undefined;
    // Whoever works the crosshair needs the arrows for that.
    if (editor.crosshair && code.startsWith("Arrow") && !driving.mine) return undefined;
    return KEYS[code];
  }

  /** @param {Key} key */
  const isOnOffer = (key) => driving.free.some(({ keys }) => keys.has(key));

  /**
   * @param {KeyboardEvent} event
   * @param {Key} key
   */
  function press(event, key) {
    event.preventDefault();
    event.stopPropagation();
    editor.crosshair = null;
    if (!event.repeat) driving.press(event.code, key);
  }

  // Before the crosshair and the shortcuts.
  addEventListener(
    "keydown",
    (event) => {
      // macOS sends no keyup for a key that comes up while Command is down.
      if (event.metaKey) driving.releaseAll();
      const [key, { mine }] = [keyOf(event), driving];
      hasDriven ||= Boolean(mine);
      if (!key) return;
      if (key === "action") {
        if (mine ? mine.keys.has(key) : !hasDriven && isOnOffer(key)) press(event, key);
      } else if (mine || (event.code.startsWith("Arrow") && isOnOffer(key))) {
        press(event, key);
      }
    },
    { capture: true },
  );
  // After them: a letter takes a machine only if it is no shortcut.
  addEventListener("keydown", (event) => {
    const key = !event.defaultPrevented && event.code.startsWith("Key") && keyOf(event);
    if (key && isOnOffer(key)) press(event, key);
  });
  addEventListener("keyup", (event) => driving.release(event.code) && event.preventDefault(), { capture: true });

  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape" || !driving.mine || tools.gesture || isTyping(event.target)) return;
      if (
        !document.querySelector("dialog[open]") &&
        event.target instanceof Element &&
        !event.target.closest(".popover, .panel")
      )
        driving.giveUp();
    },
    { capture: true },
  );
}
