// The instruments' panel. Each tab is built when it is first shown, and records from then until the panel is closed.

import { byId, loadStyle } from "../ui/dom.js";
import { tabbed } from "../ui/tabs.js";
import { energyTab } from "./energy.js";
import { graphTab } from "./graph.js";
import { overlaysTab } from "./overlays.js";
import { ReadingsSource } from "./readings.js";

/** @import { InstrumentContext, Network, Ui } from "../editor/interfaces.js" */
/** @typedef {{ content: Node[], record?: (on: boolean) => void }} Tab */

/** @type {{ name: string, label: string, build: (ui: Ui<InstrumentContext>, source: ReadingsSource) => Tab }[]} */
const TABS = [
  { name: "graph", label: "Graph", build: graphTab },
  { name: "energy", label: "Energy", build: energyTab },
  { name: "overlays", label: "Ruler and more", build: overlaysTab },
];

/** @param {Ui<InstrumentContext & Network>} ui */
export async function buildInstruments(ui) {
  await Promise.all(["plot", "instruments", "overlays"].map(loadStyle));
  const panel = byId("instruments");
  const source = new ReadingsSource(ui.editor);
  const labels = { list: "Instruments", tabs: TABS.map(({ label }) => label), closeButton: "Close the instruments" };
  const { tabs: buttons, bodies, show: showTab } = tabbed(panel, labels, show, close);
  /** @type {(Tab | undefined)[]} */
  const tabs = [];
  let current = 0;

  /** @param {number} shown */
  function show(shown) {
    current = shown;
    panel.hidden = false;
    showTab(shown);
    if (!tabs[shown]) {
      tabs[shown] = TABS[shown].build(ui, source);
      bodies[shown].append(...tabs[shown].content);
    }
    tabs[shown].record?.(true);
    ui.updateNow();
  }

  function close() {
    panel.hidden = true;
    for (const tab of tabs) tab?.record?.(false);
    ui.updateNow();
    byId("canvas").focus();
  }

  /** @param {{ tab?: string, focus?: boolean }} how */
  function open({ tab = TABS[current].name, focus }) {
    show(TABS.findIndex(({ name }) => name === tab));
    if (focus) buttons[current].focus();
  }
  return { open, close };
}
