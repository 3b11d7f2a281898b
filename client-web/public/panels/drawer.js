// The panel that is opened on purpose. Each tab is built the first time that it is shown.

import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { objectsPanel } from "./objects.js";
import { viewPanel } from "./view.js";
import { worldPanel } from "./world.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Controls } from "../page/controls.js" */

const TABS = [
  { name: "World", label: "World settings", key: "W", build: worldPanel },
  { name: "Objects", label: "Table of objects", key: "T", build: objectsPanel },
  { name: "View", label: "View settings", key: "Shift+W", build: viewPanel },
];

/** @param {Controls} controls */
export function buildDrawer(controls) {
  const drawer = byId("drawer");
  const tabs = TABS.map(({ name }, index) => button({ role: "tab", onclick: () => show(index) }, name));
  const panels = TABS.map(({ name }) =>
    el("div", { class: "panel-body", role: "tabpanel", "aria-label": name, tabindex: 0, hidden: true }),
  );
  const opener = button(
    { title: "World settings (W)", "aria-expanded": "false", onclick: () => show(current === null ? 0 : null) },
    icon("sliders"),
    el("span", { class: "wide-only" }, "World"),
  );
  /** @type {number | null} */
  let current = null;

  /** @param {number | null} shown */
  function show(shown) {
    current = shown;
    drawer.hidden = shown === null;
    drawer.dataset.tab = shown === null ? "" : TABS[shown].name;
    opener.setAttribute("aria-expanded", String(shown !== null));
    for (const [index, panel] of panels.entries()) {
      panel.hidden = index !== shown;
      tabs[index].setAttribute("aria-selected", String(index === shown));
      tabs[index].tabIndex = index === shown ? 0 : -1;
      if (index === shown && !panel.firstChild) panel.append(...TABS[index].build(controls));
    }
    controls.updateNow();
    (shown === null ? byId("canvas") : tabs[shown]).focus();
  }

  const tablist = el("div", { class: "segments", role: "tablist", "aria-label": "Panels" }, ...tabs);
  tablist.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
    if (step) show(((current ?? 0) + step) % TABS.length);
  });
  drawer.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    show(null);
  });
  const close = button({ "aria-label": "Close the panel", onclick: () => show(null) }, icon("close"));
  drawer.append(el("div", { class: "heading" }, tablist, close), ...panels);

  /** @type {Action[]} */
  const actions = TABS.map(({ label, key }, index) => {
    return { label, keys: [key], needs: "view", run: () => show(current === index ? null : index) };
  });
  return { opener, actions, close: () => current !== null && show(null) };
}
