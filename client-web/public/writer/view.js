// Shows the list of pages and the page that is open, and keeps the focus where it was when they are built again.

import { byId } from "../ui/dom.js";
import { aboutForm } from "./about-form.js";
import { Form } from "./form.js";
import { pageForm } from "./page-form.js";
import { pageList } from "./page-list.js";

/** @param {string | undefined} name */
function elementAt(name) {
  return /** @type {HTMLElement | null} */ (document.querySelector(`[data-spot="${CSS.escape(name ?? "")}"]`));
}

/** @param {Element | null} element */
function selectionIn(element) {
  const isText = element instanceof HTMLTextAreaElement || element instanceof HTMLInputElement;
  return isText && element.selectionStart !== null ? element : undefined;
}

/** @param {import("./using.js").Session} session */
export function buildView({ writer, rooms }) {
  const [list, main] = [byId("pages"), byId("form")];
  let form = new Form(writer);
  /** @type {string | undefined} */
  let shownPage;

  /** @param {string} [focus] */
  function build(focus) {
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const { selectionStart = 0, selectionEnd = 0 } = selectionIn(focused) ?? {};
    const { page } = writer;
    const [scrolled, { scrollLeft, scrollTop }] = [shownPage === page?.id ? scrollY : 0, list];
    shownPage = page?.id;
    form = new Form(writer);
    list.replaceChildren(...pageList(form));
    main.replaceChildren(...(page ? pageForm(form, page, rooms) : aboutForm(form)));
    list.scrollTo(scrollLeft, scrollTop);
    list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    scrollTo(0, scrolled);

    if (!focus && focused?.isConnected) return;
    const target = elementAt(focus ?? focused?.dataset.spot) ?? elementAt(`${page?.id ?? ""}/link`);
    target?.focus({ preventScroll: true });
    if (!focus) selectionIn(target)?.setSelectionRange(selectionStart, selectionEnd);
    // Whatever was just added, moved or found wanting comes into view with its whole sheet, if that fits.
    if (focus) target?.closest(".sheet")?.scrollIntoView({ block: "nearest" });
    target?.scrollIntoView({ block: "nearest" });
  }

  writer.rebuilt.on(build);
  writer.changed.on(() => form.update());
  // A dialog gives the focus back to the button that opened it, which may have been replaced meanwhile.
  /** @type {string | undefined} */
  let lastSpot;
  main.addEventListener("focusin", ({ target }) => {
    lastSpot = /** @type {HTMLElement} */ (target).dataset.spot;
  });
  const refocus = () => document.activeElement?.closest("#writer, dialog[open]") || elementAt(lastSpot)?.focus();
  addEventListener("close", refocus, { capture: true });
  build();
}
