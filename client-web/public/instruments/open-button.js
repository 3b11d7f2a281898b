// The button that opens the instruments. They are fetched only then.

import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/** @import { Action } from "../editor/actions.js" */
/** @import { InstrumentContext, Network, Ui } from "../editor/interfaces.js" */

/**
 * @param {Ui<InstrumentContext & Network>} ui
 * @param {() => void} closeDrawer The drawer has the same place on the page, and covers them.
 */
export function instrumentsButton(ui, closeDrawer) {
  const { editor } = ui;
  /** @param {(panel: Awaited<ReturnType<typeof import("./panel.js").instrumentsOf>>) => void} use */
  const withPanel = (use) => editor.load(import("./panel.js"), ({ instrumentsOf }) => instrumentsOf(ui).then(use));
  const close = () => withPanel((panel) => panel.close());
  const inSight = () => !byId("instruments").hidden && byId("drawer").hidden;

  function toggle() {
    if (inSight()) return close();
    closeDrawer();
    withPanel((panel) => panel.open({ focus: true }));
  }

  const openButton = button(
    { id: "measure", title: "Measure (I)", "aria-label": "Measure", onclick: toggle },
    icon("graph"),
    el("span", {}, "Measure"),
  );
  let starting = "none";
  ui.watch(() => {
    openButton.setAttribute("aria-expanded", String(inSight()));
    const { instrument } = editor.scene.settings;
    if (instrument === starting) return;
    starting = instrument;
    if (instrument !== "none") withPanel((panel) => panel.open({ tab: instrument }));
    // On a phone, the last task's instruments would cover half of a scene that has no use for them.
    else if (inSight()) close();
  });
  const { scene } = editor;
  const offered = () => !editor.isPlaying || scene.settings.instruments !== "none" || scene.settings.overlays;
  /** @type {Action} */
  const action = { label: "Measure", keys: ["I"], needs: "view", offered, run: toggle };
  return { openButton: ui.when(offered, openButton), action };
}
