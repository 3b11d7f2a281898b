// The panel that is opened on purpose. Each tab is built the first time that it is shown.

import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tabbed } from "../ui/segmented-control.js";
import { objectsPanel } from "./object-tables.js";
import { viewPanel } from "./view-settings.js";
import { worldPanel } from "./world-settings.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

const TABS = [
  { id: "world", name: "World", label: "World settings", key: "W", build: worldPanel },
  { id: "objects", name: "Objects", label: "Table of objects", key: "T", build: objectsPanel },
  { id: "view", name: "View", label: "View settings", key: "Shift+W", build: viewPanel },
];

/** @param {Ui<FieldContext & Selecting & ToolState>} ui */
export function buildDrawer(ui) {
  const drawer = byId("drawer");
  const labels = { list: "Panels", tabs: TABS.map(({ name }) => name), closeButton: "Close the panel" };
  const { tabs, bodies, show: showTab } = tabbed(drawer, labels, show, () => show(null));
  // With nothing in it that takes the focus, the keyboard could not scroll it.
  for (const body of bodies) body.tabIndex = 0;
  const openButton = button(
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
    drawer.dataset.tab = shown === null ? "" : TABS[shown].id;
    openButton.setAttribute("aria-expanded", String(shown !== null));
    showTab(shown);
    if (shown !== null && !bodies[shown].firstChild) bodies[shown].append(...TABS[shown].build(ui));
    ui.updateNow();
    (shown === null ? byId("canvas") : tabs[shown]).focus();
  }

  /** @type {Action[]} */
  const actions = TABS.map(({ label, key }, index) => {
    return { label, keys: [key], needs: "view", run: () => show(current === index ? null : index) };
  });
  return { openButton, actions, close: () => current !== null && show(null) };
}
