import { ACTIONS, allows, applies } from "../editor/actions.js";
import { isTyping } from "../ui/dom.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Editor } from "../editor/editor.js" */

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
 * @param {Editor} editor
 * @param {Action[]} actions
 */
export function listenToShortcuts(editor, actions) {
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
    if (!action || !allows(editor, action)) return;
    event.preventDefault();
    if ((action.eager || applies(editor, action)) && (!event.repeat || action.repeats)) action.run(editor);
  });

  /** @param {boolean} tapped */
  function releaseSpace(tapped) {
    if (tools.panKey && tapped && !panned && applies(editor, ACTIONS.play)) ACTIONS.play.run(editor);
    tools.panKey = false;
    editor.changed.emit();
  }

  document.addEventListener("keyup", (event) => event.key === " " && releaseSpace(true));
  addEventListener("blur", () => releaseSpace(false));
  document.addEventListener("pointerdown", () => {
    panned = true;
  });
}
