import { ACTIONS } from "../editor/actions.js";
import { byId, isTyping } from "../ui/dom.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { RoomState, ToolState, Ui } from "../editor/interfaces.js" */

const APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
/** Controls that Space would activate, except those that have opened a popover or are inside a popover or dialog. */
const PRESSED = ":is(button, summary, .switch):not([aria-expanded=true]:not(.collapse-toggle), .popover *, dialog *)";

/**
 * A shortcut as this platform writes it.
 * @param {string} shortcut
 */
export function formatShortcut(shortcut) {
  return APPLE ? shortcut.replace("Ctrl+", "⌘") : shortcut;
}

/**
 * Spells a key press as the table of actions does: "Ctrl+Shift+Z", "R", "?". Command counts as Ctrl.
 * @param {KeyboardEvent} event
 */
function shortcutOf(event) {
  // On a layout with no Latin letters, use the letter of the key's physical position.
  const key = /^\p{L}$/u.test(event.key) && !/[a-z]/i.test(event.key) ? event.code.replace("Key", "") : event.key;
  const letter = /^[a-z]$/i.test(key);
  const modifiers = [
    (event.ctrlKey || event.metaKey) && "Ctrl",
    event.altKey && "Alt",
    letter && event.shiftKey && "Shift",
  ];
  return [...modifiers.filter(Boolean), letter ? key.toUpperCase() : key].join("+");
}

/**
 * @param {Ui<RoomState & ToolState>} ui
 * @param {Action[]} actions
 */
export function listenToShortcuts(ui, actions) {
  const { editor } = ui;
  const { tools } = editor;
  /** Space plays or pauses when it comes up, unless it was held to pan. */
  let panned = false;

  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isTyping(event.target) || document.querySelector("dialog[open]")) return;
    if (event.key === "Escape") return tools.escape();
    if (event.key === " ") {
      if (event.target instanceof Element && event.target.matches("button, input:not([type=range]), summary, a"))
        return;
      event.preventDefault();
      if (!event.repeat) panned = false;
      tools.panKey = true;
      return editor.changed.emit();
    }
    const shortcut = shortcutOf(event);
    const action = actions.find(({ keys, native }) => !native && keys?.includes(shortcut));
    if (!action || !ui.allows(action)) return;
    event.preventDefault();
    if ((action.eager || ui.applies(action)) && (!event.repeat || action.repeats)) ui.perform(action);
  });

  /** @param {boolean} tapped */
  function releaseSpace(tapped) {
    if (tools.panKey && tapped && !panned && ui.applies(ACTIONS.play)) ui.perform(ACTIONS.play);
    tools.panKey = false;
    editor.changed.emit();
  }

  document.addEventListener("keyup", (event) => event.key === " " && releaseSpace(true));
  addEventListener("blur", () => releaseSpace(false));
  document.addEventListener("pointerdown", () => {
    panned = true;
  });
}

/**
 * A button or a list that was clicked would keep the focus, and then Space would press it again rather than play.
 * @param {HTMLCanvasElement} canvas
 */
export function keepKeysOnCanvas(canvas) {
  /** @type {EventTarget | null | undefined} */
  let pointed;
  byId("chrome").addEventListener("pointerdown", ({ target }) => {
    pointed = target instanceof Element ? target.closest("select") : null;
  });
  byId("chrome").addEventListener("change", ({ target }) => {
    if (target !== pointed) return;
    pointed = null;
    canvas.focus();
  });
  byId("chrome").addEventListener("click", (event) => {
    const focused = document.activeElement;
    const byKeyboard = event.detail === 0;
    if (focused === document.body || (!byKeyboard && focused?.matches(PRESSED))) {
      canvas.focus();
    }
  });
}
