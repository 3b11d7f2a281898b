import { button, el } from "./dom.js";
import { icon } from "./icons.js";

/**
 * Fills a panel with tabs, an empty body for each, and a button that closes it, as Escape does.
 * @param {HTMLElement} panel
 * @param {{ list: string, tabs: string[], closeButton: string }} labels
 * @param {(index: number) => void} choose
 * @param {() => void} close
 */
export function tabbed(panel, labels, choose, close) {
  const tabs = labels.tabs.map((label, index) => button({ role: "tab", onclick: () => choose(index) }, label));
  const bodies = labels.tabs.map((label) =>
    el("div", { class: "panel-body", role: "tabpanel", "aria-label": label, hidden: true }),
  );
  const list = el("div", { class: "segments", role: "tablist", "aria-label": labels.list }, ...tabs);
  list.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
    if (!step) return;
    let next = bodies.findIndex(({ hidden }) => !hidden);
    do next = (next + step) % tabs.length;
    while (tabs[next].hidden && bodies[next].hidden);
    choose(next);
    tabs[next].focus();
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    close();
  });
  const closeButton = button({ "aria-label": labels.closeButton, onclick: close }, icon("close"));
  panel.append(el("div", { class: "heading" }, list, closeButton), ...bodies);

  /** @param {number | null} shown */
  function show(shown) {
    for (const [index, tab] of tabs.entries()) {
      bodies[index].hidden = index !== shown;
      tab.setAttribute("aria-selected", String(index === shown));
      tab.tabIndex = index === shown ? 0 : -1;
    }
  }
  return { tabs, bodies, show };
}
