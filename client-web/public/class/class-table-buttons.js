// The class table from inside a room: the button that opens it, and the one that adds a measurement in one press.

import { measuredRow, measurement, OSCILLATION_RESULTS } from "../common/measurement.js";
import { openDialog } from "../ui/dialog.js";
import { button, byId, el } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tableView } from "./class-table.js";
import { quantityOf } from "./line-fit.js";

/** @import { Network, Notifier, RoomState, Ui } from "../editor/interfaces.js" */
/** @import { ClassRoutes } from "../protocol/classes.js" */
/** @import { ClassNews } from "../protocol/types.js" */

/**
 * @param {Ui<RoomState & Notifier & Network>} ui
 * @param {() => ClassNews} news
 * @param {ClassRoutes} routes
 */
export async function buildTableButtons(ui, news, routes) {
  const { editor } = ui;
  const view = await tableView({ routes, title: () => editor.scene.settings.title, room: news().home });
  /** @type {number | null} A lesson's scenes have tables of their own. */
  let page = null;
  const state = () => `${news().table_version} ${page}`;
  // A closed table is neither fetched nor told of each row, or a class's cost would grow as its size squared.
  const refresh = () => view.element.isConnected && view.refresh(state());
  const follow = () => editor.connection.send({ type: "follow_table", follow: view.element.isConnected });
  editor.room.applied.on((event) => {
    if (event.type === "welcome") follow();
    if (event.type !== "lesson") return;
    page = event.page;
    refresh();
  });
  follow();
  ui.watch(refresh);
  async function open() {
    const dialog = openDialog("Class table", view.element);
    dialog.classList.add("wide", "class-table-dialog");
    dialog.addEventListener("close", () => {
      dialog.querySelector("form")?.reset();
      follow();
    });
    follow();
    await view.reopen(state());
    view.prefill();
    view.showOwnRows();
  }
  const openButton = button(
    { class: "primary", title: "Class table", onclick: open },
    icon("table"),
    el("span", { class: "wide-only" }, "Table"),
  );
  byId("room-actions").append(openButton);

  async function addResult() {
    const table = await routes.table({ own: true });
    const { columns, quantities = [], conversions = [], rows } = table;
    const values = measuredRow(table);
    const missing = quantities.filter((_, index) => values[index] === null && conversions[index]?.factor);
    const awaited = OSCILLATION_RESULTS.find(({ quantity }) => missing.includes(quantity))?.name;
    if (awaited) return editor.notify(`There is no ${awaited.toLowerCase()} yet. Play, and wait until one is shown.`);
    // With a column that the instruments know nothing of, the pupil fills in the rest.
    if (values.length === 0 || values.includes(null)) return open();
    /** @param {(number | null)[]} row */
    const format = (row) =>
      columns
        .map((heading, index) => {
          const { name, unit } = quantityOf(heading, false);
          return `${name} ${Number(row[index]?.toPrecision(4))}\u00a0${unit}`.trim();
        })
        .join(", ");
    const isThere = rows.some((row) => format(row.values) === format(values));
    if (!isThere) await routes.addRow(values, { table: table.number, own: true });
    const words = `${isThere ? "Already there" : "Added"}: ${format(values)}.`;
    editor.notify(words, { action: { label: "See the table", run: open } });
  }
  let adding = false;
  const add = async () => {
    if (adding) return;
    adding = true;
    await addResult().catch((error) => editor.reportError(error));
    adding = false;
  };
  const addButton = button({ class: "text-button", onclick: add }, icon("plus"), "Add to class table");
  // What is measured in someone else's room, while it is on show, is not one's own result.
  measurement.slot.append(ui.when(() => !editor.isVisiting, addButton));
}
