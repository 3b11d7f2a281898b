// The panel that is opened on purpose. Each tab is fetched and built the first time that it is shown.

import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tabbed } from "../ui/segmented-control.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { FieldContext, Selecting, ToolState, Ui } from "../editor/interfaces.js" */

/** @typedef {(ui: Ui<FieldContext & Selecting & ToolState>) => HTMLElement[]} Build */

/** @type {{ id: string, name: string, label: string, key: string, load: () => Promise<Build> }[]} */
const TABS = [
  {
    id: "world",
    name: "World",
    label: "World settings",
    key: "W",
    load: async () => (await import("./world-settings.js")).worldPanel,
  },
  {
    id: "objects",
    name: "Objects",
    label: "Table of objects",
    key: "T",
    load: async () => (await import("./object-tables.js")).objectsPanel,
  },
  {
    id: "view",
    name: "View",
    label: "View settings",
    key: "Shift+W",
    load: async () => (await import("./view-settings.js")).viewPanel,
  },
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
    if (shown !== null) {
      ui.editor.load(TABS[shown].load(), (build) => {
        if (!bodies[shown].firstChild) bodies[shown].append(...build(ui));
        ui.updateNow();
      });
    }
    ui.updateNow();
    (shown === null ? byId("canvas") : tabs[shown]).focus();
  }

  /** @type {Action[]} */
  const actions = TABS.map(({ label, key }, index) => {
    return { label, keys: [key], needs: "view", run: () => show(current === index ? null : index) };
  });
  return { openButton, actions, close: () => current !== null && show(null) };
}
