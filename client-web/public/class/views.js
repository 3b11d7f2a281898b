// The dashboard's views, of which one shows at a time. All but the rooms are loaded when they are first shown.

import { byId, el, setText } from "../ui/dom.js";
import { segments } from "../ui/segmented-control.js";

/** @import { ClassReport } from "../protocol/types.js" */
/** @import { Dashboard } from "./dashboard.js" */

/**
 * @typedef {object} View
 * @property {string} id Of its element, which is made unless the page has it.
 * @property {string} label
 * @property {(details: ClassReport) => unknown} [isOffered] Without it, the view always is.
 * @property {(details: ClassReport) => unknown} [isFirst] Whether the page opens on it.
 * @property {boolean} [isEager] It is loaded as soon as it is offered, since it has news for its button.
 * @property {(dashboard: Dashboard, tab: HTMLElement) => Promise<HTMLElement>} [load]
 */

/** @type {View[]} */
const VIEWS = [
  { id: "rooms", label: "Rooms" },
  {
    id: "answers",
    label: "Answers",
    isOffered: ({ lesson }) => lesson,
    isFirst: ({ lesson, pupils }) => lesson && pupils.length > 0,
    isEager: true,
    load: async (dashboard, tab) => (await import("./answers/view.js")).answersView(dashboard, tab),
  },
  { id: "results", label: "Class table", load: loadTable },
];

/** @param {Dashboard} dashboard */
async function loadTable(dashboard) {
  const { tableView } = await import("./class-table.js");
  const table = await tableView({ routes: dashboard.routes, title: () => dashboard.details.title, room: null });
  dashboard.watch(({ table_version, rooms }) => table.refresh(JSON.stringify([table_version, rooms])));
  return table.element;
}

/** @param {Dashboard} dashboard */
export function buildViews(dashboard) {
  const bar = byId("views");
  for (const { id } of VIEWS) if (!document.getElementById(id)) bar.after(el("div", { id, class: "box" }));
  const choices = segments(
    VIEWS.map((view) => [view, view.label]),
    show,
    bar,
  );

  /** @param {View} view */
  function show(view) {
    choices.show(view);
    for (const { id } of VIEWS) byId(id).hidden = id !== view.id;
    load(view);
  }

  /** @param {View} view */
  async function load(view) {
    const element = byId(view.id);
    if (!view.load || element.firstChild) return;
    element.append("Loading…");
    // A browser does not ask twice for a module that it failed to get.
    await view.load(dashboard, /** @type {HTMLElement} */ (bar.children[VIEWS.indexOf(view)])).then(
      (content) => element.replaceChildren(content),
      () => setText(element, "This could not be loaded. Once the connection is back, reload the page."),
    );
  }

  dashboard.watch((details) => {
    for (const [index, view] of VIEWS.entries()) {
      const isHidden = view.isOffered !== undefined && !view.isOffered(details);
      bar.children[index].toggleAttribute("hidden", isHidden);
      if (view.isEager && !isHidden) load(view);
    }
  });
  show(VIEWS.find(({ isFirst }) => isFirst?.(dashboard.details)) ?? VIEWS[0]);
}
