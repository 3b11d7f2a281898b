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
  /** @type {ReturnType<typeof import("./panel.js").buildInstruments> | undefined} */
  let building;
  /** @type {Awaited<typeof building>} */
  let panel;
  /** @param {(opened: NonNullable<typeof panel>) => void} use */
  const withPanel = (use) =>
    editor.load(import("./panel.js"), async ({ buildInstruments }) => {
      building ??= buildInstruments(ui);
      panel = await building;
      use(panel);
    });
  const inSight = () => !byId("instruments").hidden && byId("drawer").hidden;

  function toggle() {
    if (inSight()) return panel?.close();
    closeDrawer();
    withPanel((opened) => opened.open({ focus: true }));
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
    if (instrument !== "none") withPanel((opened) => opened.open({ tab: instrument }));
    // On a phone, the last task's instruments would cover half of a scene that has no use for them.
    else if (inSight()) panel?.close();
  });
  /** @type {Action} */
  const action = { label: "Measure", keys: ["I"], needs: "view", run: toggle };
  return { openButton, action };
}
