// A row of links to the groups of cards on a page or in a dialog. It stays at the top, and marks the group below it.

import { el } from "./dom.js";

/**
 * The sections that have a link, which `data-link` labels.
 * @param {Element} within
 * @returns {HTMLElement[]}
 */
export function linkedSections(within) {
  return [...within.querySelectorAll("[data-link]:not([hidden])")].filter((it) => it instanceof HTMLElement);
}

/**
 * @param {HTMLElement} within Holds the sections. The row goes first in it.
 * @param {string} label
 */
export function addSectionLinks(within, label) {
  const nav = el("nav", { class: "section-links", "aria-label": label });
  within.prepend(nav);
  const dialogBody = within.closest(".dialog-body");
  const scroller = dialogBody ?? document.documentElement;
  /** @type {Map<HTMLElement, HTMLElement>} By section. */
  let links = new Map();
  /** @type {{ section: HTMLElement, scroll: number } | undefined} One near the end cannot reach the top. */
  let chosen;

  /** @param {HTMLElement} section */
  function linkTo(section) {
    /** @param {Event} event */
    const onclick = (event) => {
      // Back should leave the page, and not step through its groups.
      event.preventDefault();
      section.scrollIntoView();
      section.tabIndex = -1;
      section.focus({ preventScroll: true });
      chosen = { section, scroll: scroller.scrollTop };
      mark();
    };
    // In a room, the address's fragment is the key, so a dialog has buttons.
    const { link } = section.dataset;
    return dialogBody
      ? el("button", { type: "button", onclick }, link)
      : el("a", { href: `#${section.id}`, onclick }, link);
  }

  function sectionInView() {
    const sections = [...links.keys()];
    const { scrollTop, scrollHeight, clientHeight } = scroller;
    if (chosen?.scroll === scrollTop && links.has(chosen.section)) return chosen.section;
    if (scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 1) return sections.at(-1);
    const line = (dialogBody?.getBoundingClientRect().top ?? 0) + clientHeight / 4;
    return sections.filter((section) => section.getBoundingClientRect().top <= line).at(-1) ?? sections[0];
  }

  function mark() {
    const section = sectionInView();
    const link = section && links.get(section);
    if (!link || link.hasAttribute("aria-current")) return;
    for (const other of links.values()) other.removeAttribute("aria-current");
    link.setAttribute("aria-current", "location");
    nav.scrollTo({ left: link.offsetLeft - (nav.clientWidth - link.offsetWidth) / 2 });
  }

  function update() {
    // Of two sections with one label, the later has the link.
    const all = linkedSections(within);
    const last = new Map(all.map((section) => [section.dataset.link, section]));
    const sections = all.filter((section) => last.get(section.dataset.link) === section);
    if (sections.length !== links.size || sections.some((section) => !links.has(section))) {
      links = new Map(sections.map((section) => [section, links.get(section) ?? linkTo(section)]));
      nav.replaceChildren(...links.values());
    }
    mark();
  }

  // Groups come and go with what the server lists, and with a search.
  new MutationObserver(update).observe(within, { subtree: true, childList: true, attributeFilter: ["hidden"] });
  new ResizeObserver(mark).observe(within);
  (dialogBody ?? window).addEventListener("scroll", mark, { passive: true });
  update();
}
