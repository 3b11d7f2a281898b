// The class table as a scatter plot, with a choice of axes and a fitted line.

import { formatSignificant } from "../common/numbers.js";
import { openDialog } from "../ui/dialog.js";
import { button, el, loadStyle, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { Plot } from "../ui/plot.js";
import { fitLine, quantityOf, slopeUnit } from "./line-fit.js";

/** @import { ClassTable, TableRow } from "../protocol/types.js" */
/** @import { Series } from "../ui/plot.js" */

/** Stands for a column where there is only one to plot. */
const ROW_NUMBER = "Row";
/** An intercept below this share of the largest value is beyond the digits that the table shows. */
const NOISE = 1e-5;

/**
 * @param {string} label
 * @param {string} [name] For a screen reader, where the label alone is not enough.
 */
function checkbox(label, name) {
  const input = el("input", { type: "checkbox", "aria-label": name });
  return { input, element: el("label", { class: "option" }, input, label) };
}

/** @param {"x" | "y"} letter */
function axisChoice(letter) {
  const select = el("select", { "aria-label": `${letter} axis` });
  const squared = checkbox("Squared", `Squared ${letter}`);
  const element = el(
    "div",
    { class: "axis-choice" },
    el("i", { "aria-hidden": "true" }, letter),
    select,
    squared.element,
  );
  return {
    element,
    /** @type {(columns: string[], usual: number) => void} */
    offer(columns, usual) {
      select.replaceChildren(...[...columns, ROW_NUMBER].map((heading) => el("option", {}, heading)));
      select.selectedIndex = usual;
    },
    quantity: () => quantityOf(select.selectedOptions[0]?.text ?? "", squared.input.checked),
    /** @type {(row: TableRow, index: number) => number} */
    valueOf({ values }, index) {
      const value = select.selectedIndex === select.length - 1 ? index + 1 : values[select.selectedIndex];
      return (value ?? Number.NaN) ** (squared.input.checked ? 2 : 1);
    },
  };
}

/** @param {string | null} room Whose points stand out. */
export function scatterView(room) {
  const plot = new Plot("The class's results");
  const [x, y] = [axisChoice("x"), axisChoice("y")];
  const [named, fitted, origin] = [checkbox("Names"), checkbox("Fit a line"), checkbox("Through the origin")];
  const [slope, rest] = [el("strong"), el("span")];
  const result = el("p", { class: "fit", role: "status" }, slope, rest);
  const legend = el("p", { class: "note" }, "Your own results are orange.");
  const enlargeButton =
    !room && button({ class: "text-button enlarge", onclick: project }, icon("screen"), "Show large");
  const checkboxes = el("div", {}, named.element, fitted.element, origin.element);
  const options = el("div", { class: "options" }, y.element, x.element, checkboxes, enlargeButton);
  const element = el("section", { class: "scatter", "aria-label": "Plot" }, options, plot.element, result, legend);
  /** @type {ClassTable} */
  let table = { columns: [], rows: [], version: 0 };

  function draw() {
    const all = table.rows
      .map((row, index) => ({
        own: room && row.room === room,
        text: row.group,
        point: [x.valueOf(row, index), y.valueOf(row, index)],
      }))
      .filter(({ point }) => point.every(Number.isFinite));
    const points = all.map(({ point }) => point);
    const own = all.filter(({ own }) => own).map(({ point }) => point);
    const [across, up] = [x.quantity(), y.quantity()];
    const line = fitted.input.checked && fitLine(points, origin.input.checked);
    /** @type {Series[]} */
    const series = [
      { points, look: "dots" },
      { points: own, look: "dots", colour: 1 },
    ];
    if (line) {
      const ends = [Math.min(0, ...points.map(([x]) => x)), Math.max(0, ...points.map(([x]) => x))];
      series.unshift({ points: ends.map((x) => [x, line.slope * x + line.intercept]), colour: 6, aside: true });
    }
    plot.draw({
      x: { label: across.label, zero: true },
      y: { label: up.label, zero: true },
      series,
      notes: named.input.checked ? all : [],
    });

    const quality = line && Number.isFinite(line.r2) && points.length > 2 && `r² ${line.r2.toFixed(4)}`;
    const noise = NOISE * Math.max(...points.map(([, y]) => Math.abs(y)));
    const crossing = line && Math.abs(line.intercept) > noise ? line.intercept : 0;
    const intercept = line && !origin.input.checked && `Intercept ${formatSignificant(crossing)} ${up.unit}`.trim();
    setText(slope, line ? `Slope ${formatSignificant(line.slope)} ${slopeUnit(up.unit, across.unit)}`.trim() : "");
    setText(
      rest,
      line ? [intercept, quality].filter(Boolean).join(" · ") : "A line needs two points with different x.",
    );
    result.hidden = origin.element.hidden = !fitted.input.checked;
    legend.hidden = own.length === 0;
  }
  options.addEventListener("change", draw);

  async function project() {
    await loadStyle("invitation");
    const home = element.parentElement;
    const dialog = openDialog("The class's results", element);
    dialog.classList.add("full", "projection");
    dialog.addEventListener("close", () => {
      home?.append(element);
      if (enlargeButton) enlargeButton.focus();
    });
  }

  /** @param {ClassTable} newer */
  function show(newer) {
    const { columns } = newer;
    if (String(columns) !== String(table.columns)) {
      x.offer(columns, columns.length > 1 ? 0 : columns.length);
      y.offer(columns, columns.length > 1 ? 1 : 0);
    }
    table = newer;
    element.hidden = columns.length === 0;
    draw();
  }
  return { element, show };
}
