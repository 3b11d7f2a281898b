// The instruments' panel. Each tab is built when it is first shown, and records from then until the panel is closed.

import { button, byId, el, loadStyle } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { aidsTab } from "./aids.js";
import { energyTab } from "./energy.js";
import { graphTab } from "./graph.js";
import { Feed } from "./readings.js";

/** @import { Controls } from "../page/controls.js" */
/** @typedef {{ content: Node[], record?: (on: boolean) => void }} Tab */

/** @type {{ name: string, label: string, build: (controls: Controls, feed: Feed) => Tab }[]} */
const TABS = [
  { name: "graph", label: "Graph", build: graphTab },
  { name: "energy", label: "Energy", build: energyTab },
  { name: "aids", label: "Ruler and more", build: aidsTab },
];

await Promise.all(["instruments", "aids"].map(loadStyle));

/** @param {Controls} controls */
export function buildInstruments(controls) {
  const panel = byId("instruments");
  const feed = new Feed(controls.editor);
  const buttons = TABS.map(({ label }, index) => button({ role: "tab", onclick: () => show(index) }, label));
  const bodies = TABS.map(({ label }) => el("div", { class: "panel-body", role: "tabpanel", "aria-label": label }));
  /** @type {(Tab | undefined)[]} */
  const tabs = [];
  let current = 0;

  /** @param {number} shown */
  function show(shown) {
    current = shown;
    panel.hidden = false;
    for (const [index, body] of bodies.entries()) {
      body.hidden = index !== shown;
      buttons[index].setAttribute("aria-selected", String(index === shown));
      buttons[index].tabIndex = index === shown ? 0 : -1;
    }
    if (!tabs[shown]) {
      tabs[shown] = TABS[shown].build(controls, feed);
      bodies[shown].append(...tabs[shown].content);
    }
    tabs[shown].record?.(true);
    controls.updateNow();
  }

  function close() {
    panel.hidden = true;
    for (const tab of tabs) tab?.record?.(false);
    controls.updateNow();
    byId("canvas").focus();
  }

  const tablist = el("div", { class: "segments", role: "tablist", "aria-label": "Instruments" }, ...buttons);
  tablist.addEventListener("keydown", ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: TABS.length - 1 }[key];
    if (!step) return;
    show((current + step) % TABS.length);
    buttons[current].focus();
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.preventDefault();
    close();
  });
  const closer = button({ "aria-label": "Close the instruments", onclick: close }, icon("close"));
  panel.append(el("div", { class: "heading" }, tablist, closer), ...bodies);

  /** @param {{ tab?: string, focus?: boolean }} how */
  function open({ tab = TABS[current].name, focus }) {
    show(TABS.findIndex(({ name }) => name === tab));
    if (focus) buttons[current].focus();
  }
  return { open, close };
}
