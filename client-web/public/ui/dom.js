// Elements are built, never parsed from strings, so whatever people type stays text.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: never) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function under "onclick" listens to clicks, and so on.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.flatMap((child) => child || []));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function button(attributes, ...children) {
  return el("button", { type: "button", ...attributes }, ...children);
}

/** @type {Map<string, string>} The bundle puts each stylesheet's text here, by name. It is emptied once it applies. */
export const bundledStyles = new Map();

/**
 * Adds the stylesheet of a part that is loaded late, unless the page has it.
 * @param {string} name Of a file in `styles/`.
 * @returns {Promise<unknown>} Settles once it applies, or has failed to load.
 */
export async function loadStyle(name) {
  const text = bundledStyles.get(name);
  if (text) {
    // The content security policy forbids a <style> element.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    document.adoptedStyleSheets.push(sheet);
    bundledStyles.set(name, "");
  }
  if (text !== undefined) return;
  const href = `/assets/styles/${name}.css`;
  const present = /** @type {HTMLLinkElement | null} */ (document.querySelector(`link[href="${href}"]`));
  const link = present ?? document.head.appendChild(el("link", { rel: "stylesheet", href }));
  if (link.sheet) return;
  return new Promise((settle) => {
    for (const type of ["load", "error"]) link.addEventListener(type, settle);
    link.addEventListener("error", () => link.remove());
  });
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Leaves the same text alone, which a screen reader would otherwise read out again.
 * @param {Node} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Whether keys pressed here are text rather than shortcuts.
 * @param {EventTarget | null} target
 */
export function isTyping(target) {
  return target instanceof Element && target.matches("textarea, select, input[type=text], input[type=search]");
}

/**
 * Puts text on the clipboard. `navigator.clipboard` does not exist on a classroom's plain http.
 * @param {string} text
 */
export function copyText(text) {
  const focused = document.activeElement;
  const area = el("textarea", { class: "visually-hidden", readonly: true }, text);
  // Everything outside an open dialog is inert, and cannot be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(area);
  area.focus({ preventScroll: true });
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/**
 * Keeps one element in `parent` for each item. Elements last, and so do the focus and a press that has begun.
 * @template {{ id: string | number }} T
 * @param {HTMLElement} parent
 * @param {(item: T) => { element: HTMLElement, update: (item: T) => void }} make
 * @returns {(items: T[]) => void} New items go at the end.
 */
export function keyedList(parent, make) {
  /** @type {Map<T["id"], ReturnType<typeof make>>} */
  const views = new Map();
  return (items) => {
    const gone = new Map(views);
    for (const item of items) {
      const view = views.get(item.id) ?? make(item);
      if (!gone.delete(item.id)) parent.append(view.element);
      views.set(item.id, view);
      view.update(item);
    }
    for (const [id, { element }] of gone) {
      element.remove();
      views.delete(id);
    }
  };
}
