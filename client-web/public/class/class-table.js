// The class table, as the dashboard and the rooms both show it: the rows, a form to add one, and the plot.

import { measuredRow } from "../common/measurement.js";
import { formatNumber, parseNumber, whyNoNumber } from "../common/numbers.js";
import { explain } from "../common/text.js";
import { hasStatus } from "../protocol/http.js";
import { ask, textField } from "../ui/ask.js";
import { csvExport } from "../ui/csv.js";
import { button, el, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { segments } from "../ui/segmented-control.js";
import { TableCopy } from "./class-table-copy.js";
import { scatterView } from "./scatter-plot.js";

/** @import { ClassRoutes } from "../protocol/classes.js" */
/** @import { TableRow, TableSummary } from "../protocol/types.js" */

const RETRY_MS = 2000;

/** @param {TableSummary} table */
const tableOption = ({ number, title, columns, in_use, page }) => {
  const place = page ? ` (from page ${page + 1})` : "";
  return el(
    "option",
    { value: number },
    `${in_use ? "Now" : `Table ${number}`}: ${title || columns.join(", ")}${place}`,
  );
};

/**
 * @param {object} context
 * @param {ClassRoutes} context.routes
 * @param {() => string} context.title Of the lesson, for the file's name.
 * @param {string | null} context.room A pupil's own room. Null for the teacher.
 */
export async function tableView({ routes, title, room }) {
  await Promise.all(["plot", "class-table"].map(loadStyle));
  const copy = new TableCopy(routes);
  let { table } = copy;
  /** @type {WeakMap<TableRow, HTMLElement>} */
  const rowViews = new WeakMap();
  const chooser = el("select", { "aria-label": "Lesson", onchange: choose });
  const unfilled = el("p", { class: "note" });
  const columnsButton = button({ class: "text-button", onclick: editColumns }, "Columns…");
  const lesson = () => (copy.isInUse ? title() : table.tables?.find(({ number }) => number === table.number)?.title);
  /** @type {number | undefined} The column that the rows are sorted by, or else they are in the order of arrival. */
  let ranking;
  const scatter = scatterView(room);
  const [head, body] = [el("tr"), el("tbody")];
  const grid = el("table", { "aria-label": "Results" }, el("thead", {}, head), body);
  const [problem, empty] = [el("p", { class: "warning", role: "alert", hidden: true }), el("p", { class: "note" })];
  const fields = el("div", { class: "fields" });
  const form = el(
    "form",
    { class: "new-row", hidden: true },
    fields,
    button({ type: "submit", class: "primary" }, "Add row"),
  );
  const inputs = () => [...fields.querySelectorAll("input")];
  const rowsForCsv = () => [["Group", ...table.columns], ...table.rows.map(({ group, values }) => [group, ...values])];
  const footer = el(
    "div",
    { class: "options" },
    csvExport(() => `${lesson() ?? ""} results`.trim(), rowsForCsv),
    !room && columnsButton,
  );
  const scroller = el("div", { class: "rows", tabindex: 0, role: "group", "aria-label": "Rows" }, grid);
  const list = el("section", { "aria-label": "Table" }, form, problem, scroller, empty, unfilled, footer);

  async function choose() {
    copy.choose(Number(chooser.value));
    if (await settle(copy.fetch())) return;
    copy.choose(table.number);
    show();
  }

  copy.changed.on(show);
  function show() {
    const newer = copy.table;
    const { columns, rows, tables = [], quantities = [], conversions = [] } = newer;
    if (tables !== table.tables) chooser.replaceChildren(...tables.map(tableOption).reverse());
    chooser.value = String(newer.number);
    chooser.hidden = tables.length < 2;
    const unknown = columns.filter((_, index) => quantities[index] && !conversions[index]?.factor);
    setText(unfilled, `Not a known measurement or unit, so pupils may have to type it: ${unknown.join(", ")}.`);
    unfilled.hidden = Boolean(room) || !copy.isInUse || unknown.length === 0;
    if (String(columns) !== String(table.columns)) {
      ranking = undefined;
      head.replaceChildren(el("th", { scope: "col" }, "Group"), ...columns.map(headingView), el("td"));
      const input = () => el("input", { type: "text", autocomplete: "off", enterkeyhint: "done" });
      fields.replaceChildren(...columns.map((heading) => el("label", {}, heading, input())));
    }
    table = newer;
    const focused = body.querySelector(":focus")?.id;
    body.replaceChildren(...ranked(rows).map((row) => rowViews.get(row) ?? rowView(row)));
    for (const [index, cell] of [...head.cells].entries()) cell.ariaSort = index - 1 === ranking ? "descending" : null;
    if (focused) (document.getElementById(focused) ?? scroller).focus();
    scroller.hidden = columns.length === 0;
    form.hidden = columnsButton.hidden = !copy.isInUse;
    const unset = room
      ? "Your teacher has not set up the table yet."
      : "Press Columns to say what the class is to note down.";
    setText(empty, columns.length === 0 ? unset : "No results yet.");
    empty.hidden = columns.length > 0 && rows.length > 0;
    scatter.show(table);
  }

  /** @param {TableRow[]} rows */
  function ranked(rows) {
    const column = ranking;
    if (column === undefined) return rows;
    return [...rows].sort((a, b) => (b.values[column] ?? -Infinity) - (a.values[column] ?? -Infinity) || 0);
  }

  /** @type {(heading: string, column: number) => HTMLElement} */
  const headingView = (heading, column) => {
    const onclick = () => {
      ranking = ranking === column ? undefined : column;
      show();
      scroller.scrollTop = 0;
    };
    return el("th", { scope: "col" }, button({ title: "Put the greatest first", onclick }, heading));
  };

  /** @param {TableRow} row */
  function rowView(row) {
    const { id, group, values, measured, room: source } = row;
    const texts = values.map((value) => (value === null ? "" : formatNumber(value)));
    const removeButton = button(
      {
        id: `row-${id}`,
        "aria-label": `Remove ${group}: ${texts.join(", ")}`,
        onclick: () => settle(copy.removeRow(id)),
      },
      icon("bin"),
    );
    const view = el(
      "tr",
      { class: room !== null && source === room && "own" },
      el("th", { scope: "row" }, el("bdi", {}, group), measured && el("small", {}, "measured")),
      ...texts.map((text) => el("td", {}, text)),
      el("td", {}, (!room || (source === room && !measured && copy.isInUse)) && removeButton),
    );
    rowViews.set(row, view);
    return view;
  }

  /** @param {unknown} error */
  function reportError(error) {
    problem.hidden = false;
    setText(problem, explain(error));
    return false;
  }

  /** @param {Promise<void>} answer */
  function settle(answer) {
    return answer.then(() => {
      problem.hidden = true;
      return true;
    }, reportError);
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const values = inputs().map(({ value }) => (value.trim() ? parseNumber(value) : null));
    const wrong = values.findIndex((value) => value !== null && !Number.isFinite(value));
    const why = wrong >= 0 && whyNoNumber(inputs()[wrong].value, "must be a number, with no unit after it");
    if (why) return reportError(`${table.columns[wrong]} ${why}`);
    if (values.every((value) => value === null)) return reportError("type a number first");
    if (form.classList.contains("busy")) return;
    form.classList.add("busy");
    if (await settle(copy.addRow(values))) {
      form.reset();
      scroller.scrollTop = scroller.scrollHeight;
      inputs()[0]?.focus();
    }
    form.classList.remove("busy");
  });

  function editColumns() {
    const { input, element } = textField("Columns", { value: table.columns.join("; ") });
    const advice =
      "Put semicolons between them, and units in brackets: Mass (kg); Period (s). Rows keep their values by position.";
    const columns = () => input.value.split(";").flatMap((heading) => heading.trim() || []);
    /** @param {number} column */
    const filledQuantity = (column) => (table.conversions?.[column] && table.quantities?.[column]) ?? null;
    /** @param {string[]} headings Reordered columns keep their quantities. With a new heading, the server infers them. */
    const knownQuantities = (headings) =>
      headings.every((heading) => table.columns.includes(heading))
        ? headings.map((heading) => filledQuantity(table.columns.indexOf(heading)))
        : undefined;
    ask("The table's columns", [element, advice], {
      label: "Save",
      run: () => copy.setColumns({ columns: columns(), quantities: knownQuantities(columns()) }),
    });
  }

  /** Fills in what the instruments have measured, unless that is in the table already or someone is typing. */
  function prefill() {
    /** @type {(value: number | null | undefined) => string} */
    const text = (value) => (typeof value === "number" ? formatNumber(value) : "");
    const texts = measuredRow(table).map(text);
    const isThere = table.rows.some((row) => row.room === room && String(row.values.map(text)) === String(texts));
    if (isThere || inputs().some(({ value }) => value)) return;
    for (const [index, input] of inputs().entries()) input.value = texts[index];
  }

  /** @type {unknown} */
  let wanted;
  let fetching = Promise.resolve();
  /** @param {unknown} state */
  async function fetchFor(state) {
    while (wanted === state) {
      const answer = copy.fetch();
      if (await settle(answer)) return;
      if (hasStatus(await answer.catch((error) => error), 401, 403, 404)) return;
      await new Promise((retry) => setTimeout(retry, RETRY_MS));
    }
  }

  /** @param {unknown} state Anything that differs whenever the table may. */
  function refresh(state) {
    if (state !== wanted) {
      wanted = state;
      fetching = fetchFor(state);
    }
    return fetching;
  }

  /** @param {unknown} state Shows the table in use as it is now, after a time in which changes were not followed. */
  function reopen(state) {
    copy.choose(undefined);
    wanted = undefined;
    return refresh(state);
  }
  scatter.element.hidden = chooser.hidden = unfilled.hidden = true;
  // Where the two do not fit side by side, the plot would be out of sight below the rows.
  const halves = segments(Object.entries({ rows: "Rows", plot: "Plot" }), showTab);
  const element = el("div", { class: "class-table" }, chooser, halves.element, list, scatter.element);
  /** @param {string} half */
  function showTab(half) {
    element.dataset.half = half;
    halves.show(half);
  }
  showTab("rows");
  const showOwnRows = () => [...body.querySelectorAll(".own")].at(-1)?.scrollIntoView({ block: "nearest" });
  return { element, refresh, reopen, prefill, showOwnRows };
}
