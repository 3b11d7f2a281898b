// The panel that is opened on purpose. Each tab is fetched and built the first time that it is shown.

import { button, byId, el, isTyping, loadStyle } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { Canvas, ToolContext, Ui } from "../editor/interfaces.js" */

/** @typedef {{ open: (tab: string) => Promise<void> }} Drawer */
/** @typedef {(ui: Ui<ToolContext & Canvas>, drawer: Drawer) => HTMLElement[]} Build */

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
    id: "controls",
    name: "Controls",
    label: "Controls and readouts",
    key: "Shift+C",
    load: async () => (await import("./controls-tab.js")).controlsPanel,
  },
  {
    id: "view",
    name: "View",
    label: "View settings",
    key: "Shift+W",
    load: async () => (await import("./view-settings.js")).viewPanel,
  },
];

/** @param {Ui<ToolContext & Canvas>} ui */
export function buildDrawer(ui) {
  const drawer = byId("drawer");
  const labels = { list: "Panels", tabs: TABS.map(({ name }) => name), closeButton: "Close the panel" };
  /** @type {ReturnType<typeof import("../ui/tabs.js").tabbed> | undefined} */
  let built;
  const openButton = button(
    { title: "World settings (W)", "aria-expanded": "false", onclick: () => show(current === null ? 0 : null) },
    icon("sliders"),
    el("span", { class: "wide-only" }, "World"),
  );
  /** @type {number | null} The tab that was last asked for. */
  let current = null;
  /** @type {number | null} */
  let visible = null;

  /** @param {number | null} shown */
  async function show(shown) {
    current = shown;
    const focused = document.activeElement;
    if (shown !== null && !built?.bodies[shown].firstChild && !(await fill(shown))) current = visible;
    if (current !== shown) return;
    visible = shown;
    drawer.hidden = shown === null;
    drawer.dataset.tab = shown === null ? "" : TABS[shown].id;
    openButton.setAttribute("aria-expanded", String(shown !== null));
    built?.show(shown);
    ui.updateNow();
    // Someone may have gone on to type elsewhere while the tab was being fetched.
    if (document.activeElement !== focused && isTyping(document.activeElement)) return;
    (shown === null ? byId("canvas") : built?.tabs[shown])?.focus();
  }

  /** @param {string} tab */
  const open = (tab) => show(TABS.findIndex(({ id }) => id === tab));

  /** @param {number} index */
  function fill(index) {
    const loading = Promise.all([import("../ui/tabs.js"), TABS[index].load(), loadStyle("authoring")]);
    return ui.editor.load(loading, ([{ tabbed }, build]) => {
      built ??= tabbed(drawer, labels, show, () => show(null));
      const body = built.bodies[index];
      // With nothing in it that takes the focus, the keyboard could not scroll it.
      body.tabIndex = 0;
      if (!body.firstChild) body.append(...build(ui, { open }));
      return true;
    });
  }

  const offered = () => !ui.editor.isPlaying;
  ui.when(offered, openButton);
  /** @type {Action[]} */
  const actions = TABS.map(({ label, key }, index) => {
    return { label, keys: [key], needs: "view", offered, run: () => show(current === index ? null : index) };
  });
  return { openButton, actions, open, close: () => current !== null && show(null) };
}
