// Says what a property means. The words are fetched when a pointer or the focus first comes to any field.

/** @import { Property } from "../protocol/types.js" */

/** @type {Map<Property, string> | undefined} */
let help;
/** @type {(() => void)[]} */
const waiting = [];

async function fetchHelp() {
  if (help || !navigator.onLine) return;
  help = (await import("../protocol/help.js").catch(() => null))?.HELP;
  if (help) for (const show of waiting.splice(0)) show();
}

/**
 * @param {Property} property
 * @param {HTMLElement} element
 */
export function withTooltip(property, element) {
  const show = () => element.setAttribute("title", help?.get(property) ?? property.help);
  if (help || property.help) show();
  else waiting.push(show);
  for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, fetchHelp);
  return element;
}
